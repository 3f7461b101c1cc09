import type { Context } from '../base/context.ts';
import { createStatCache } from '../base/files/stat-cache.ts';
import { type Catalog, readCatalog } from '../install/catalog.ts';
import { withEditedSkill } from '../install/edited-catalog.ts';
import { findProject } from '../load/find-project.ts';

/** Above this many edited skills, a full scan is faster than updating each in the catalog. */
const MAX_INCREMENTAL_EDITS = 8;

/**
 * Returns the catalog as it is on disk. With `'prompt'`, the token counts of references may be
 * stale.
 */
export type ReadCatalog = (purpose?: 'prompt') => Catalog;

/** The reader returns the same object while nothing has changed, and rereads only changed skills. */
export function createCatalogReader(context: Context, isGlobal = false): ReadCatalog {
  const readCachedCatalog = createStatCache(
    (stat) => readCatalog(context, { global: isGlobal, stat }),
    (cachedCatalog, directories) => {
      const canUpdate =
        directories.length <= MAX_INCREMENTAL_EDITS &&
        (isGlobal || findProject(context)?.root === cachedCatalog.project?.root);
      let catalog = canUpdate ? cachedCatalog : undefined;
      for (const directory of directories) catalog &&= withEditedSkill(catalog, directory);
      return catalog;
    },
  );
  return (purpose) => readCachedCatalog(purpose === 'prompt');
}

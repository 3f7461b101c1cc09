import { basename, dirname } from 'node:path';
import { memoizeByObject } from '../base/collections.ts';
import { isInside } from '../base/files/paths.ts';
import type { Catalog } from '../install/catalog.ts';
import type { SkillItem } from '../model/item.ts';
import { createNameMatcher } from '../model/name-patterns.ts';
import { isSkillFile, normalizeName } from '../model/skill-name.ts';
import { NO_COMPONENT_NAMES } from '../plan/components/names.ts';
import type { ReadCatalog } from './catalog-reader.ts';
import { findEntry, matchEntry } from './load.ts';
import type { Snapshot } from './snapshot.ts';
import { readCatalogSnapshot } from './snapshot.ts';

/**
 * Returns a reader of only the skills that match `selectors` (names, titles or patterns), each of
 * which must match now. A skill that is invalid or later removed is omitted until its name resolves
 * again.
 */
export async function createSubsetReader(
  readCatalog: ReadCatalog,
  selectors: readonly string[],
): Promise<ReadCatalog> {
  const snapshot = await readCatalogSnapshot(readCatalog());
  const members = selectors.flatMap((selector) => findSubsetMembers(snapshot, selector));
  const subset = new Set(members.map(({ name }) => name).sort());
  const initialDirectories = members.map(({ directory }) => directory);

  const filterCatalog = memoizeByObject((completeCatalog: Catalog): Catalog => {
    const retainedResolutions = [...subset].flatMap(
      (name) => completeCatalog.resolutions.get(name) ?? [],
    );
    const peers = retainedResolutions.map(({ winner }) => winner.directory);
    // A skill that has become invalid has no name, and is identified by its initial directory.
    const directories = [...new Set([...initialDirectories, ...peers])];
    return {
      ...completeCatalog,
      subset,
      resolutions: new Map(
        retainedResolutions.map((resolution) => [
          resolution.name,
          { ...resolution, winner: withPeers(resolution.winner, peers) },
        ]),
      ),
      excluded: [],
      components: NO_COMPONENT_NAMES,
      skillDiagnostics: completeCatalog.skillDiagnostics.filter(
        ({ path }) => path && directories.some((directory) => isInside(directory, path)),
      ),
    };
  });
  return (purpose) => filterCatalog(readCatalog(purpose));
}

function findSubsetMembers(
  snapshot: Snapshot,
  selector: string,
): Array<Pick<SkillItem, 'name' | 'directory'>> {
  const { entries, catalog } = snapshot;
  const entry = matchEntry(entries, selector);
  if (entry) return [entry.item];
  const invalidSkills = catalog.skillDiagnostics.flatMap(({ severity, path = '' }) =>
    severity === 'error' && isSkillFile(basename(path))
      ? { name: normalizeName(basename(dirname(path))), directory: dirname(path) }
      : [],
  );
  const isMatch = createNameMatcher(selector);
  const matches = [...entries.map(({ item }) => item), ...invalidSkills].filter(({ name }) =>
    isMatch(name),
  );
  return matches.length > 0 ? matches : [findEntry(snapshot, selector).item];
}

/** Only an extension's skill can read outside its directory. */
function withPeers(skill: SkillItem, peers: readonly string[]): SkillItem {
  return skill.boundaryDirectory === skill.directory ? skill : { ...skill, peerDirectories: peers };
}

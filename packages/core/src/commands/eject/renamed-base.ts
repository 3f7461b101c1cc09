import { getOwnProperty } from '../../base/collections.ts';
import { withManifestEntry } from '../../model/manifest.ts';
import type { Manifest } from '../../model/manifest-schema.ts';

/** Moves the base version of an ejected skill, which the manifest records under the skill's name. */
export function withEjectedRenamed(manifest: Manifest, oldName: string, name: string): Manifest {
  const base = getOwnProperty(manifest.ejected, oldName);
  return base
    ? withManifestEntry(
        withManifestEntry(manifest, 'ejected', oldName, undefined),
        'ejected',
        name,
        base,
      )
    : manifest;
}

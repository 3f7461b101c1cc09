import { sortBy } from '../base/collections.ts';
import type { Catalog } from '../install/catalog.ts';
import type { RecordedResolution } from '../model/api/conflicts.ts';
import { isGlobal } from '../model/layer.ts';
import { listManifestLayers } from '../model/snapshot/layer.ts';

/** Lists each manifest's resolutions sorted by name, the highest-priority manifest first. */
export function listRecordedResolutions({ layers }: Catalog): RecordedResolution[] {
  return layers.flatMap(listManifestLayers).flatMap(({ layer, manifest, files }) =>
    sortBy(Object.entries(manifest.resolutions ?? {}), ([name]) => name).map(
      ([name, resolution]) => ({
        name,
        ...(resolution.use !== undefined && { use: resolution.use }),
        ...(resolution.rename && { rename: { ...resolution.rename } }),
        ...(resolution.exclude && { exclude: [...resolution.exclude] }),
        manifest: files.manifest.path,
        isGlobal: isGlobal(layer),
        isLocal: !!layer.isLocal,
      }),
    ),
  );
}

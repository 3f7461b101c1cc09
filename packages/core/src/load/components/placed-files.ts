import { getPrefixedName } from '../../agents/components/reserved-names.ts';
import { listFileRows } from '../../agents/components/rows.ts';
import type { Context } from '../../base/context.ts';
import { tryStat } from '../../base/files/disk.ts';
import { joinPath } from '../../base/files/paths.ts';
import { COMPONENTS_DIRECTORY, getComponentFilePath } from '../../model/component.ts';
import type { ComponentItem } from '../../model/item.ts';
import { formatItemId } from '../../model/kind.ts';
import type { ComponentScan } from '../../model/snapshot/components.ts';
import type { LayerSnapshot } from '../../model/snapshot/layer.ts';
import { resolveRowPaths } from './row-paths.ts';

/** Finds the agents' files for a component, each with its path in the installed copy. */
export function findPlacedFiles(
  context: Context,
  { layer, vendored, scan }: LayerSnapshot,
  components: {
    scans: ReadonlyMap<string, ComponentScan>;
    resolutions: ReadonlyMap<string, unknown>;
  },
  { kind, name, installed }: ComponentItem,
) {
  const entries = components.scans.get(layer.root)?.entries;
  // Claude Code gets a command under the prefixed name if a skill has the unprefixed name.
  const prefixedItemName = getPrefixedName(installed?.plugin ?? '', name);
  const names = components.resolutions.has(formatItemId({ kind, name: prefixedItemName }))
    ? [name]
    : [name, prefixedItemName];
  const isPlaced = (path: string) =>
    (vendored?.paths.has(path) || (entries?.get(path)?.type ?? 'other') !== 'other') &&
    tryStat(path);
  return listFileRows(scan.declaredRows)
    .filter((row) => row.kind === kind && !row.isFormer)
    .flatMap((row) => {
      const [directory = ''] = resolveRowPaths(row, layer, context);
      const path = names
        .map((candidateName) => joinPath(directory, candidateName + row.suffix))
        .find(isPlaced);
      return path
        ? { path, pathInCopy: `${COMPONENTS_DIRECTORY}/${getComponentFilePath(row, name)}` }
        : [];
    });
}

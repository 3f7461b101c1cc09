import { dirname } from 'node:path';
import type { Diagnostic } from '../base/diagnostic.ts';
import { joinPath } from '../base/files/paths.ts';
import type { LayerPlan } from '../model/plan.ts';
import { resolveTargetPath } from '../model/state.ts';

/**
 * Returns a function that maps a `needs-packages` diagnostic to each directory in which agents run
 * the skill's scripts.
 */
export function createPackageHintMapper({
  layer,
  placements: { targets, directories },
}: LayerPlan) {
  let namesByTarget: Map<string, string> | undefined;
  return (diagnostic: Diagnostic): Diagnostic[] => {
    if (diagnostic.code !== 'needs-packages') return [diagnostic];
    namesByTarget ??= new Map(
      Object.entries(targets).map(([name, target]) => [resolveTargetPath(layer, target), name]),
    );
    const name = namesByTarget.get(dirname(diagnostic.path ?? '')) ?? '';
    // All symlinks resolve to one directory, and each copy is a separate directory.
    const locations = [
      ...directories.filter(({ links }) => links.includes(name)).slice(0, 1),
      ...directories.filter(({ copies }) => copies.includes(name)),
    ];
    return locations.map(({ directory }) => ({ ...diagnostic, path: joinPath(directory, name) }));
  };
}

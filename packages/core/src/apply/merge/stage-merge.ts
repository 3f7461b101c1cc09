import { readDirectoryTree } from '../../base/files/directory.ts';
import { joinPath } from '../../base/files/paths.ts';
import type { FileTree } from '../../base/files/tree.ts';
import { listOrphanedFilesInDirectory } from '../../load/ownership.ts';
import type { LayerSnapshot } from '../../model/snapshot/layer.ts';
import { type StageTarget, stageFile } from '../user-paths.ts';
import { mergeTrees } from './merge-files.ts';
import type { MergeOptions } from './merge-text.ts';

/** Stages the changes between `base` and `theirs` for the unmanaged skill in `directory`. */
export function stageMerge(
  target: LayerSnapshot & StageTarget,
  directory: string,
  base: FileTree,
  theirs: FileTree,
  options: MergeOptions,
) {
  const ours = readDirectoryTree(directory);
  for (const path of listOrphanedFilesInDirectory(target.ownership, directory)) ours.delete(path);
  const { changes, conflicts } = mergeTrees({ base, ours, theirs }, options);
  return {
    paths: [...changes].map(([path, file]) => ({
      ...stageFile(target, joinPath(directory, path), file),
      // If the new base were recorded first, a killed run could leave changes that no later merge
      // applies.
      precedesManifest: true,
    })),
    merged: [...changes.keys()].map((path) => joinPath(directory, path)),
    conflicts: [...conflicts].map(([path, reason]) => ({
      path: joinPath(directory, path),
      reason,
    })),
  };
}

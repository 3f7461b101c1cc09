import { createMemoryBlob } from '../../base/files/blob.ts';
import { isSameFile } from '../../base/files/diff.ts';
import type { FileTree, TreeFile } from '../../base/files/tree.ts';
import { UPSTREAM_SUFFIX } from '../../kinds/skill/unfinished-merge.ts';
import type { MergeSides } from '../../model/syntax/merge-entries.ts';
import { isSameText, type MergeOptions, mergeText } from './merge-text.ts';

export interface TreeMerge {
  /** The files to write, by path. An undefined value deletes the file. */
  changes: Map<string, TreeFile | undefined>;
  /** The reason for each path that needs manual resolution. */
  conflicts: Map<string, string>;
}

/** Applies the changes between `base` and `theirs` to `ours`. */
export function mergeTrees(
  { base = new Map(), ours, theirs }: MergeSides<FileTree>,
  options: MergeOptions,
): TreeMerge {
  const merge: TreeMerge = { changes: new Map(), conflicts: new Map() };
  for (const path of [...new Set([...base.keys(), ...theirs.keys()])].sort()) {
    const [baseFile, ourFile, theirFile] = [base.get(path), ours.get(path), theirs.get(path)];
    const executable =
      (baseFile?.executable === theirFile?.executable ? ourFile : theirFile)?.executable ?? false;
    if (isSameFile(baseFile, theirFile) || isSameFile(ourFile, theirFile)) {
      if (ourFile && theirFile && ourFile.executable !== executable)
        merge.changes.set(path, { ...ourFile, executable });
    } else if (isSameFile(baseFile, ourFile) || (!theirFile && isSameText(baseFile, ourFile)))
      merge.changes.set(
        path,
        theirFile && { ...theirFile, executable: ourFile ? executable : theirFile.executable },
      );
    else if (!theirFile)
      merge.conflicts.set(path, 'you changed it and upstream removed it; yours is kept');
    else if (!ourFile) {
      merge.changes.set(path, theirFile);
      merge.conflicts.set(path, "you removed it and upstream changed it; upstream's is restored");
    } else {
      const merged = mergeText([baseFile, ourFile, theirFile], options);
      if (merged) merge.changes.set(path, { ...createMemoryBlob(merged.bytes), executable });
      else merge.changes.set(path + UPSTREAM_SUFFIX, theirFile);
      if (!merged)
        merge.conflicts.set(
          path,
          `both changed it and it is binary or too large to merge; upstream's is in ${path}${UPSTREAM_SUFFIX}`,
        );
      else if (merged.hasConflict)
        merge.conflicts.set(path, 'both changed the same lines; see the conflict markers');
    }
  }
  return merge;
}

import { dirname, posix, resolve } from 'node:path';
import { isSameFile } from '../../base/files/diff.ts';
import { createDiskFile, readDirectoryTree } from '../../base/files/directory.ts';
import { resolveRealPath, tryLstat } from '../../base/files/disk.ts';
import { isInside, isUnder } from '../../base/files/paths.ts';
import type { TreeFile } from '../../base/files/tree.ts';
import { listParentReferencedFiles } from '../../bundle/references/parent-references.ts';
import type { ExtensionSkill } from '../../model/extension.ts';
import type { StagedPath } from '../../model/staged-path.ts';
import { type StageTarget, stageFile } from '../user-paths.ts';

export interface SharedFiles {
  /** The files to write, by absolute path. */
  files: Map<string, TreeFile>;
  /** The relative paths that will no longer resolve to the same file. */
  brokenPaths: string[];
}

/**
 * Preserves the relative paths of the files that a skill references through `../` when it moves
 * from its directory in `copy` to `destination`. Overwrites nothing, and writes nothing outside the
 * agent's directory. Other skills are still reached through their symlinks. `brokenPaths` lists the
 * relative paths that will no longer resolve to the same file.
 */
export function stageSharedFiles(
  target: StageTarget,
  copy: string,
  directory: string,
  skills: readonly ExtensionSkill[],
  destination: string,
) {
  const tree = readDirectoryTree(copy, { confinedTo: copy });
  const referencedPaths = listParentReferencedFiles(
    tree,
    [...tree.keys()].filter((path) => isUnder(directory, path)),
  );
  const paths: StagedPath[] = [];
  const brokenPaths: string[] = [];
  for (const source of referencedPaths.filter(
    (path) => !skills.some((skill) => isUnder(skill.directory, path)),
  )) {
    const relativePath = posix.relative(directory, source);
    const path = resolve(destination, relativePath);
    const [file, stats] = [tree.get(source), tryLstat(path)];
    const isAvailable =
      !stats && resolveRealPath(path) === path && isInside(dirname(dirname(destination)), path);
    if (file && isAvailable) paths.push(stageFile(target, path, file));
    else if (!stats?.isFile() || !isSameFile(createDiskFile(path, stats), file))
      brokenPaths.push(relativePath);
  }
  return { paths, brokenPaths };
}

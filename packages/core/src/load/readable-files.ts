import { dirname } from 'node:path';
import { sortBy } from '../base/collections.ts';
import { readDirectoryTree } from '../base/files/directory.ts';
import { listDirectoryNames, resolveRealPath, tryStat } from '../base/files/disk.ts';
import { isIgnoredFileName } from '../base/files/ignored-names.ts';
import { isInside, toPortablePath } from '../base/files/paths.ts';
import type { TreeFile } from '../base/files/tree.ts';
import type { SkillItem } from '../model/item.ts';
import { pickSkillFile } from '../model/skill-name.ts';
import { resolveRealSkillDirectory, resolvesOutsideCopy } from './skill-directory.ts';

/** An installed extension contains only published files. Any other directory may contain a `.env`. */
function isPrivate({ installed }: SkillItem, name: string): boolean {
  return isIgnoredFileName(name) || (!installed && name.startsWith('.'));
}

/** Whether `realPath` is in a skill of the same extension that the subset excludes. */
function isOutsidePeers(
  { peerDirectories }: SkillItem,
  realDirectory: string,
  realPath: string,
): boolean {
  if (!peerDirectories) return false;
  for (
    let directory = dirname(realPath);
    !isInside(directory, realDirectory);
    directory = dirname(directory)
  ) {
    if (pickSkillFile(listDirectoryNames(directory)))
      return !peerDirectories.some((peer) => resolveRealPath(peer) === directory);
  }
  return false;
}

/** Returns a predicate: whether a path, after resolving symlinks, belongs to the skill. */
export function createSkillPathMatcher(item: SkillItem): (path: string) => boolean {
  const { boundaryDirectory, directory, file } = item;
  if (resolvesOutsideCopy(item)) return () => false;
  const [realBounds, realDirectory] = [
    resolveRealPath(boundaryDirectory),
    resolveRealSkillDirectory(directory, file),
  ];
  return (path) => {
    if (path === file) return true;
    const realPath = resolveRealPath(path);
    const isPublicUnder = (root: string) =>
      isInside(root, realPath) &&
      !toPortablePath(root, realPath)
        .split('/')
        .some((name) => isPrivate(item, name));
    return (
      isPublicUnder(realDirectory) ||
      (isPublicUnder(realBounds) && !isOutsidePeers(item, realDirectory, realPath))
    );
  };
}

/** Lists the readable files in a skill's directory, sorted by path. */
export function listReadableFiles(item: SkillItem): Array<[path: string, file: TreeFile]> {
  const isSkillPath = createSkillPathMatcher(item);
  const tree = readDirectoryTree(item.directory, {
    skip: (name) => isPrivate(item, name),
    stat: (path) => (isSkillPath(path) ? tryStat(path) : undefined),
  });
  return sortBy(tree, ([path]) => path).filter(([, file]) => !file.violation);
}

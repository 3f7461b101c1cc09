import type { Dirent } from 'node:fs';
import { resolveRealPath } from '../base/files/disk.ts';
import { isIgnoredFileName } from '../base/files/ignored-names.ts';
import { isInside, joinPath, toPortablePath } from '../base/files/paths.ts';
import type { Stat } from '../base/files/stat-cache.ts';
import { enforceLimit, limits } from '../base/limits.ts';
import { isResourceDirectory, mayContainDocuments } from '../kinds/skill/resources.ts';
import { ignorePermissionDenied, readDirectoryEntries } from './read-entries.ts';

/** A skill's directory and its top-level entries. */
export interface SkillDirectoryListing {
  directory: string;
  entries: readonly Dirent[];
  /** The name of its SKILL.md. */
  fileName: string;
}

/**
 * Lists the files that may be a skill's scripts or references. It stats only directories and
 * symlinks. A symlink is followed if its target is inside one of the real directories from
 * `getAllowedRoots` and is not hidden.
 */
export function listResourceCandidates(
  { directory, entries, fileName }: SkillDirectoryListing,
  getAllowedRoots: () => readonly string[],
  stat: Stat,
): string[] {
  const paths: string[] = [];
  let visitCount = 0;

  /** `ancestorPaths` runs from the skill's directory to the parent of `directoryEntries`. */
  function walkEntries(
    directoryEntries: readonly Dirent[],
    prefix: string,
    ancestorPaths: string[],
    isInResourceDirectory: boolean,
  ): void {
    enforceLimit(limits.depth, ancestorPaths.length - 1, directory);
    for (const entry of directoryEntries) {
      const { name } = entry;
      if ((name === fileName && !prefix) || name.startsWith('.') || isIgnoredFileName(name))
        continue;
      if (isInResourceDirectory) enforceLimit(limits.unpackedFiles, ++visitCount, directory);
      const path = joinPath(directory, prefix + name);
      const isLink = entry.isSymbolicLink();
      const resolvedEntry = isLink ? followSymlink(path, ancestorPaths) : entry;
      if (resolvedEntry?.isFile()) paths.push(prefix + name);
      if (!resolvedEntry?.isDirectory()) continue;
      const isResourceSubtree = prefix ? isInResourceDirectory : isResourceDirectory(name);
      if (isResourceSubtree || (!isLink && mayContainDocuments(name, ancestorPaths.length)))
        walkEntries(
          readEntries(path),
          `${prefix}${name}/`,
          [...ancestorPaths, path],
          isResourceSubtree,
        );
    }
  }

  function followSymlink(link: string, ancestorPaths: readonly string[]) {
    const stats = ignorePermissionDenied(() => stat(link));
    if (!stats) return undefined;
    const realPath = resolveRealPath(link);
    const isLoop =
      stats.isDirectory() &&
      ancestorPaths.some((ancestor) => resolveRealPath(ancestor) === realPath);
    const isVisibleInRoot = (allowedRoot: string) =>
      isInside(allowedRoot, realPath) && !/(?:^|\/)\./.test(toPortablePath(allowedRoot, realPath));
    return !isLoop && getAllowedRoots().some(isVisibleInRoot) ? stats : undefined;
  }

  function readEntries(path: string): Dirent[] {
    return ignorePermissionDenied(() => stat(path) && readDirectoryEntries(path)) ?? [];
  }

  walkEntries(entries, '', [directory], false);
  return paths;
}

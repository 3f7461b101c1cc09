import { lstatSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { readDirectoryTree } from '../base/files/directory.ts';
import { removeRecursive, resolveRealPath, tryLstat } from '../base/files/disk.ts';
import { isNeverPinned } from '../base/files/ignored-names.ts';
import { isInside, joinPath, listAncestorPaths, toPortablePath } from '../base/files/paths.ts';
import { IGNORE_FILE } from '../base/git/ignore-rules.ts';
import type { GitIgnore } from '../base/git/ignored-files.ts';
import { findDrift, listIndexedPaths, locateInstalledCopy } from '../load/file-index.ts';
import { locateIndexedDirectory } from '../load/inspect.ts';
import { appendPatterns, toIgnorePattern } from '../model/ignore-file.ts';
import { listAgentCopies } from '../model/placement.ts';
import { isSkillFile } from '../model/skill-name.ts';
import type { LayerSnapshot } from '../model/snapshot/layer.ts';
import { copyVerbatim } from './user-paths.ts';

/** Lists the portable paths of the git-ignored files in an unmanaged skill. */
export function listIgnoredFiles(gitIgnore: GitIgnore, directory: string): string[] {
  const isIgnored = gitIgnore.matchOrigin(directory, { scope: dirname(directory) });
  const paths: string[] = [];
  readDirectoryTree(directory, {
    confinedTo: directory,
    skip: isNeverPinned,
    exclude(path, isDirectory) {
      const isSymlink = lstatSync(joinPath(directory, path)).isSymbolicLink();
      // Git lists no empty directory, so only files are tested. A symlink has no content.
      if (!isDirectory && !isSymlink && !isSkillFile(path) && isIgnored(path, false))
        paths.push(path);
      return isSymlink;
    },
  });
  return paths;
}

/** Copies the `paths` that do not exist in `staged` from `source`. Returns the copied paths. */
export function copyAbsentFiles(
  source: string,
  staged: string,
  paths: readonly string[],
): string[] {
  const isBlocked = (path: string) =>
    tryLstat(joinPath(staged, path)) ||
    [...listAncestorPaths(path)].some(
      (parent) => tryLstat(join(staged, parent))?.isDirectory() === false,
    );
  const absentPaths = paths.filter((path) => !isBlocked(path));
  for (const path of absentPaths) copyVerbatim(joinPath(source, path), joinPath(staged, path));
  return absentPaths;
}

/** Filters `paths` to the files that no rule would ignore once `staged` is moved to `destination`. */
export function findExposedFiles(
  gitIgnore: GitIgnore,
  staged: string,
  destination: string,
  paths: readonly string[],
  isSelfContained = false,
): string[] {
  if (paths.length === 0) return [];
  const isIgnored = gitIgnore.matchRules(destination, {
    contentDirectory: staged,
    isSelfContained,
  });
  return paths.filter((path) => !isIgnored(path, false));
}

/**
 * Adds to the `.gitignore` in `staged` the `paths` that git would not ignore at `destination`. If
 * `isPackage` is true, only the skill's rules apply, since npm may not read the others.
 */
export function keepFilesIgnored(
  gitIgnore: GitIgnore,
  staged: string,
  destination: string,
  paths: readonly string[],
  isPackage = false,
): void {
  const patterns = findExposedFiles(gitIgnore, staged, destination, paths, isPackage).map(
    toIgnorePattern,
  );
  appendIgnorePatterns(join(staged, IGNORE_FILE), patterns);
}

/** Replaces the staged `file`, so that a symlink or a read-only file is not written through. */
export function appendIgnorePatterns(file: string, patterns: readonly string[]): void {
  if (patterns.length === 0) return;
  const content = tryLstat(file)?.isFile() ? readFileSync(file) : Buffer.alloc(0);
  removeRecursive(file);
  writeFileSync(file, appendPatterns(content, patterns));
}

/**
 * Copies to `staged` the git-ignored files that the user added to any copy of the skill that is
 * ejected to `destination`, and keeps them ignored there. `source` is the copy that `staged` was
 * created from. Returns whether any such file exists.
 */
export function copyIgnoredFiles(
  snapshot: LayerSnapshot,
  source: string,
  staged: string,
  destination: string,
  sourceIgnoredFiles: readonly string[],
): boolean {
  const { gitIgnore, vendored, scan } = snapshot;
  const name = basename(destination);
  // The copy at `destination` is replaced, so its files take precedence. The other copies keep
  // their files.
  const vendoredCopyFiles = [...(vendored?.paths.keys() ?? [])]
    .filter((path) => basename(path) === name)
    .toSorted((a, b) => Number(b === destination) - Number(a === destination))
    .flatMap((copy) => {
      const paths = vendored?.getContent(copy)?.ignoredFiles ?? [];
      if (copy === destination) for (const path of paths) removeRecursive(joinPath(staged, path));
      copyAbsentFiles(copy, staged, paths);
      return paths;
    });

  const addedFiles = listAddedFiles(snapshot, resolveRealPath(source));
  // Git ignores the entire store, so apply the rules at the paths where agents read the skill.
  const matchers = (addedFiles.length > 0 ? [...scan.entries.keys()] : []).map((directory) =>
    gitIgnore.matchRules(joinPath(directory, name), { contentDirectory: source }),
  );
  const installedCopyFiles = addedFiles.filter((path) =>
    matchers.some((isIgnored) => isIgnored(path, false)),
  );
  const paths = [...new Set([...vendoredCopyFiles, ...installedCopyFiles, ...sourceIgnoredFiles])];
  const isPackage = !!tryLstat(joinPath(snapshot.layer.root, 'package.json'));
  keepFilesIgnored(gitIgnore, staged, destination, paths, isPackage);
  return paths.length > 0;
}

/**
 * Lists the files under `directory`, in an installed copy or an agent copy, that are not in the
 * copy's index.
 */
function listAddedFiles({ layer, state, scan }: LayerSnapshot, directory: string): string[] {
  const copy = [
    ...(state?.extensions ?? []).map((extension) => locateInstalledCopy(layer, extension.copy)),
    ...listAgentCopies(scan.entries).map(({ path }) => locateIndexedDirectory(layer, path)),
  ].find(({ directory: skillDirectory }) => isInside(skillDirectory, directory));
  if (!copy) return [];
  const indexedPaths = new Set(listIndexedPaths(copy));
  return [...findDrift(copy).edited.keys()]
    .filter((path) => !indexedPaths.has(path))
    .map((path) => joinPath(copy.directory, path))
    .filter((path) => isInside(directory, path))
    .map((path) => toPortablePath(directory, path));
}

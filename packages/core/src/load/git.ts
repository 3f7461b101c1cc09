import { dirname, resolve } from 'node:path';
import { memoize } from '../base/collections.ts';
import type { Context } from '../base/context.ts';
import { SkillyardError } from '../base/errors.ts';
import {
  getParentPath,
  joinPath,
  listAncestorDirectories,
  listAncestorPaths,
  toPortablePath,
} from '../base/files/paths.ts';
import { findGitRoot, queryGit, queryGitPaths } from '../base/git/repository.ts';

/** Git matches each file against each pathspec, and the length of a command line is limited. */
export const MAX_PATHSPECS = 100;

function listFilesInGit(context: Context, paths: readonly string[], flags: string[]): string[] {
  const getGitRoot = memoize(findGitRoot);
  return [...Map.groupBy(paths, (path) => getGitRoot(dirname(path)))].flatMap(([root, group]) => {
    if (!root) return [];
    const requestedPaths = new Set(group.map((path) => toPortablePath(root, path)));
    let pathspecs = [...requestedPaths];
    while (pathspecs.length > MAX_PATHSPECS) pathspecs = [...new Set(pathspecs.map(getParentPath))];
    const files =
      queryGitPaths(context, root, [
        'ls-files',
        '-z',
        ...flags,
        '--',
        ...pathspecs.map((path) => path || '.'),
      ]) ?? [];
    const isRequested = (file: string) =>
      [file, ...listAncestorPaths(file)].some((candidate) => requestedPaths.has(candidate));
    return (pathspecs.length < requestedPaths.size ? files.filter(isRequested) : files).map(
      (file) => joinPath(root, file),
    );
  });
}

/** Lists the tracked files at or under `paths`. Each path is queried in its innermost repository. */
export function listTrackedFiles(context: Context, paths: readonly string[]): string[] {
  return listFilesInGit(context, paths, ['--cached']);
}

/** Lists the untracked files at or under `paths` that `git add` would add. */
export function listUntrackedFiles(context: Context, paths: readonly string[]): string[] {
  return listFilesInGit(context, paths, ['--others', '--exclude-standard']);
}

/**
 * Lists the portable paths under `directory` that match `globs` and that git does not ignore.
 * Untracked files that match `excludedPatterns` are skipped.
 */
export function listFilesMatchingGlobs(
  context: Context,
  directory: string,
  globs: readonly string[],
  excludedPatterns: readonly string[],
) {
  const excludeFlags = excludedPatterns.map((pattern) => `--exclude=${pattern}`);
  const args = [
    '--no-literal-pathspecs',
    'ls-files',
    '-z',
    '-co',
    '--exclude-standard',
    ...excludeFlags,
    '--',
  ];
  return queryGitPaths(context, directory, [...args, ...globs.map((glob) => `:(glob)${glob}`)]);
}

/** Lists the untracked files at or under `paths` that git ignores. */
export function listUntrackedIgnoredFiles(context: Context, paths: readonly string[]): string[] {
  return listFilesInGit(context, paths, ['--others', '--ignored', '--exclude-standard']);
}

/** Returns the `files` that an ignore rule matches, whether or not they exist or are tracked. */
function matchIgnoreRules(context: Context, root: string, files: readonly string[]): string[] {
  const input = files.map((file) => `./${toPortablePath(root, file)}\0`).join('');
  // Without `--no-index`, git would scan its entire index for each file.
  const args = ['--no-literal-pathspecs', 'check-ignore', '--no-index', '--stdin', '-z'];
  return ((input && queryGitPaths(context, root, args, input)) || []).map((path) =>
    resolve(root, path),
  );
}

/** Returns the `files` that git ignores and does not track. */
export function filterIgnoredFiles(
  context: Context,
  root: string,
  files: readonly string[],
): string[] {
  const matchedPaths = matchIgnoreRules(context, root, files);
  const trackedFiles = listTrackedFiles(context, matchedPaths);
  const trackedPaths = new Set([...trackedFiles, ...listAncestorDirectories(trackedFiles)]);
  return matchedPaths.filter((path) => !trackedPaths.has(path));
}

/** Maps the `files` of `directory` whose content exists in the enclosing repository to its blob id. */
export function findBlobsInHistory(
  context: Context,
  directory: string,
  files: readonly string[],
): Map<string, string | undefined> {
  const root = files.length > 0 ? findGitRoot(directory) : undefined;
  const paths = files.map((file) => `${joinPath(directory, file)}\n`).join('');
  const ids = root && queryGit(context, root, ['hash-object', '--stdin-paths'], paths);
  const resultLines = (ids && queryGit(context, root, ['cat-file', '--batch-check'], ids))?.split(
    '\n',
  );
  return new Map(
    files.flatMap((file, index) => {
      const [id, type] = resultLines?.[index]?.split(' ') ?? [];
      return type === 'blob' ? [[file, id]] : [];
    }),
  );
}

/** Whether one of the `files` of `directory` came from a commit, even if git no longer tracks it. */
export function hasCommittedFile(
  context: Context,
  directory: string,
  files: readonly string[],
): boolean {
  const filesInRepository = [...findBlobsInHistory(context, directory, files).keys()];
  return (
    filesInRepository.length > 0 &&
    !!queryGit(context, directory, ['rev-list', '-1', 'HEAD', '--', ...filesInRepository])
  );
}

/** Whether git ignores any of the `files` of `directory`, which need not exist. */
export function isAnyFileIgnored(
  context: Context,
  directory: string,
  files: readonly string[],
): boolean {
  const root = findGitRoot(directory);
  return (
    !!root &&
    matchIgnoreRules(
      context,
      root,
      files.map((file) => joinPath(directory, file)),
    ).length > 0
  );
}

/** Returns the root of the work tree that contains `directory`, or throws if there is none. */
export function requireGitRoot(context: Context, directory: string): string {
  const root = findGitRoot(directory);
  if (root && queryGit(context, root, ['rev-parse', '--git-dir'])) return root;
  throw new SkillyardError('no-repository', `Git finds no repository at ${directory}.`, {
    hint: 'Run this in a git checkout. `git status` shows what is wrong with one.',
  });
}

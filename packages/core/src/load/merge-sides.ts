import { mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import type { Context } from '../base/context.ts';
import { SkillyardError, tryCatch } from '../base/errors.ts';
import { removeRecursive, tryLstat } from '../base/files/disk.ts';
import { joinPath, toPortablePath } from '../base/files/paths.ts';
import { findGitRoot, queryGit } from '../base/git/repository.ts';
import { getLockfilePath } from '../model/lockfile.ts';
import { openCheckout } from './checkout.ts';
import { findGitDirectories } from './git-directories.ts';

/**
 * Lists the commits that an unfinished merge, rebase, cherry-pick or revert combines. If there is
 * none and `includesLastMerge` is set, lists the parents of a merge commit at `HEAD`. Otherwise git
 * is not run.
 */
export function listMergeSides(
  context: Context,
  root: string,
  includesLastMerge: boolean,
): string[] {
  const repositoryRoot = findGitRoot(root);
  const gitDirectories = repositoryRoot && findGitDirectories(repositoryRoot);
  if (!gitDirectories) return [];
  const hasGitFile = (name: string) =>
    tryLstat(join(gitDirectories.gitDirectory, name)) !== undefined;
  function resolveCommits(names: string[]): string[] | undefined {
    const args = ['cat-file', '--batch-check=%(objectname)'];
    const commits = queryGit(context, root, args, `${names.join('\n')}\n`)?.match(/^[0-9a-f]+$/gm);
    return commits && commits.length > 1 ? commits : undefined;
  }
  // A stale REBASE_HEAD can remain after the rebase has finished.
  const incomingRefs = [
    ...(['MERGE_HEAD', 'MERGE_MSG'].some(hasGitFile)
      ? ['MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD^']
      : []),
    ...(['rebase-merge', 'rebase-apply'].some(hasGitFile) ? ['REBASE_HEAD'] : []),
  ];
  return (
    (incomingRefs.length > 0 ? resolveCommits(['HEAD', ...incomingRefs]) : undefined) ??
    (includesLastMerge ? resolveCommits(['HEAD^1', 'HEAD^2']) : undefined) ??
    []
  );
}

/** Reads the lockfile of the project at `root` from `commit`. Empty if there is none. */
export function readCommittedLockfile(context: Context, root: string, commit: string): string {
  const object = `${commit}:./${basename(getLockfilePath(root))}`;
  return queryGit(context, root, ['cat-file', 'blob', object]) ?? '';
}

/**
 * Checks out `paths`, which are in the project at `root`, from each of `commits`, and calls
 * `read` with the project root in each checkout. That list is empty if git cannot provide them all.
 */
export function withCheckouts<T>(
  context: Context,
  root: string,
  paths: readonly string[],
  commits: readonly string[],
  read: (sideRoots: string[]) => T,
): T {
  const repositoryRoot = findGitRoot(root);
  if (!repositoryRoot || commits.length === 0) return read([]);
  const temporaryDirectory = realpathSync(mkdtempSync(join(tmpdir(), 'skillyard-')));
  try {
    const sideRoots = tryCatch(() =>
      commits.map((commit, index) => {
        const checkout = openCheckout(
          context,
          repositoryRoot,
          join(temporaryDirectory, String(index)),
          commit,
        );
        const toSidePath = (path: string) =>
          joinPath(checkout.root, toPortablePath(repositoryRoot, path));
        checkout.checkOutPaths(paths.map(toSidePath));
        return toSidePath(root);
      }),
    );
    return read(sideRoots instanceof SkillyardError ? [] : sideRoots);
  } finally {
    removeRecursive(temporaryDirectory);
  }
}

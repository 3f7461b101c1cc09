import { basename, join, resolve } from 'node:path';
import { readText, tryStat } from '../base/files/disk.ts';

import type { GitDirectories } from '../model/snapshot/files.ts';

/** Returns undefined if `worktreeRoot` is not a worktree. Reads files instead of running git. */
export function findGitDirectories(worktreeRoot: string): GitDirectories | undefined {
  const dotGit = join(worktreeRoot, '.git');
  const gitdirPath = tryStat(dotGit)?.isFile()
    ? /^gitdir: (.+)/.exec(readText(dotGit) ?? '')?.[1]
    : undefined;
  const gitDirectory = gitdirPath ? resolve(worktreeRoot, gitdirPath.trim()) : dotGit;
  if (!tryStat(join(gitDirectory, 'HEAD'))) return undefined;
  const commonPath = readText(join(gitDirectory, 'commondir'))?.trim();
  return {
    worktreeRoot,
    gitDirectory,
    commonDirectory: resolve(gitDirectory, commonPath ?? '.'),
    worktreeName: commonPath ? basename(gitDirectory) : '',
  };
}

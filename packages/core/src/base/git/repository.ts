import { dirname, join } from 'node:path';
import type { Context } from '../context.ts';
import { SkillyardError } from '../errors.ts';
import { tryLstat } from '../files/disk.ts';
import { limits } from '../limits.ts';
import { runProgram } from '../programs.ts';

/** A git hook sets these variables for its own repository, but a query may target a submodule. */
const HOOK_VARIABLE_PATTERN = /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|PREFIX)$/;

/**
 * Returns the root of the innermost git repository that contains `directory`. In a submodule or a
 * worktree, `.git` is a file.
 */
export function findGitRoot(directory: string): string | undefined {
  if (tryLstat(join(directory, '.git'))) return directory;
  return dirname(directory) === directory ? undefined : findGitRoot(dirname(directory));
}

export function createGitEnvironment({ env }: Context) {
  return Object.fromEntries(
    Object.entries(env).filter(([name]) => !HOOK_VARIABLE_PATTERN.test(name)),
  );
}

/**
 * Runs git in the repository at `root` and returns its stdout. Undefined if git is missing or
 * fails.
 */
export function queryGit(
  context: Context,
  root: string,
  args: string[],
  input = '',
): string | undefined {
  const { status, stdout } = runProgram(
    'git',
    ['-c', 'core.fsmonitor=false', '--literal-pathspecs', ...args],
    { cwd: root, env: createGitEnvironment(context), input, maxBuffer: limits.document.max },
  );
  return status === 0 ? stdout.toString() : undefined;
}

/** Like `queryGit`, for a command that prints NUL-terminated paths. */
export function queryGitPaths(...query: Parameters<typeof queryGit>): string[] | undefined {
  return queryGit(...query)
    ?.split('\0')
    .filter(Boolean);
}

export function createGitMissingError(subject: string): SkillyardError {
  return new SkillyardError('git-missing', `${subject} needs git, which is not on the PATH.`, {
    hint: 'Install git, then run the command again.',
  });
}

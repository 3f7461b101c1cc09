import { type SpawnSyncOptions, type SpawnSyncReturns, spawnSync } from 'node:child_process';
import { accessSync, constants, statSync } from 'node:fs';
import { posix, win32 } from 'node:path';
import type { Env } from './context.ts';

/** The search path that Node uses on POSIX if `PATH` is not set. */
const DEFAULT_PATH = '/usr/bin:/bin';
/** The extensions that Windows starts without a shell, in its search order. */
const WINDOWS_EXTENSIONS = ['.com', '.exe'];
/** A drive with a root, or a UNC path. `\bin` and `C:bin` depend on the working directory. */
const WINDOWS_ABSOLUTE_PATH = /^(?:[a-z]:[/\\]|[/\\]{2})/i;
/** Package managers prepend this to `PATH`, and a cloned repository can supply its contents. */
const PACKAGE_BIN_DIRECTORY = /[/\\]node_modules[/\\]\.bin[/\\]*$/i;

export interface ResolvedProgram {
  /** The absolute path of the executable. */
  path: string;
  /** The environment for the program, in which its child processes resolve names the same way. */
  env: Env;
}

/**
 * Resolves `name` against the absolute entries of `env.PATH`. Returns undefined if none has it.
 *
 * Given a bare name, `spawn` and the `which` package both search the working directory: on Windows
 * always, and on POSIX for an empty or relative entry.
 */
export function resolveProgram(
  name: string,
  env: Env,
  platform = process.platform,
  isExecutable = isExecutableFile,
): ResolvedProgram | undefined {
  const isWindows = platform === 'win32';
  const { delimiter, join } = isWindows ? win32 : posix;
  const pathKeys = isWindows ? Object.keys(env).filter((key) => /^path$/i.test(key)) : ['PATH'];
  const [pathKey = 'PATH'] = pathKeys.sort();
  const directories = (env[pathKey] ?? DEFAULT_PATH)
    .split(delimiter)
    .map((entry) => (isWindows ? entry.replaceAll('"', '') : entry))
    .filter((entry) => (isWindows ? WINDOWS_ABSOLUTE_PATH.test(entry) : posix.isAbsolute(entry)))
    .filter((entry) => !PACKAGE_BIN_DIRECTORY.test(entry));
  const fileNames = isWindows ? WINDOWS_EXTENSIONS.map((extension) => name + extension) : [name];
  const path = directories
    .flatMap((directory) => fileNames.map((fileName) => join(directory, fileName)))
    .find((candidate) => isExecutable(candidate));
  if (!path) return undefined;
  const windowsVariables = isWindows && { NoDefaultCurrentDirectoryInExePath: '1' };
  return { path, env: { ...env, [pathKey]: directories.join(delimiter), ...windowsVariables } };
}

function isExecutableFile(path: string): boolean {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

type RunOptions = Pick<SpawnSyncOptions, 'input' | 'maxBuffer'> & { cwd: string; env: Env };
type RunResult = Pick<SpawnSyncReturns<Buffer>, 'status' | 'stdout' | 'stderr' | 'error'>;

/** Runs the program that `resolveProgram` finds. If there is none, `error.code` is `ENOENT`. */
export function runProgram(name: string, args: readonly string[], options: RunOptions): RunResult {
  const program = resolveProgram(name, options.env);
  if (program) return spawnSync(program.path, args, { ...options, env: program.env });
  const error = Object.assign(new Error(`${name} was not found in PATH.`), { code: 'ENOENT' });
  return { status: null, stdout: Buffer.alloc(0), stderr: Buffer.alloc(0), error };
}

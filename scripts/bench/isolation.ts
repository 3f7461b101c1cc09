import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import type { CommandLine } from './programs.ts';

export type Env = Record<string, string>;

/**
 * Returns a command prefix that restricts networking to loopback, or undefined if `unshare` is
 * unavailable.
 */
export function getLoopbackOnlyPrefix(): CommandLine | undefined {
  const flags = process.getuid?.() === 0 ? ['--net'] : ['--net', '--map-root-user'];
  const script = 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"';
  const args = [...flags, 'sh', '-c', script, '-'];
  return spawnSync('unshare', [...args, 'true']).status === 0 ? ['unshare', ...args] : undefined;
}

/**
 * Restarts this benchmark in a network namespace that has only loopback, and returns only in the
 * restarted process. Download what the suite needs before the call, and start its servers after it.
 */
export function isolateNetwork(): void {
  if (process.env.SKILLYARD_BENCH_ISOLATED) return;
  const [program, ...args] = getLoopbackOnlyPrefix() ?? [];
  if (!program) {
    console.error('`unshare --net` is not available, so the tools can reach your network.');
    return;
  }
  const restartCommand = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  const env = { ...process.env, SKILLYARD_BENCH_ISOLATED: '1' };
  process.exit(
    spawnSync(program, [...args, ...restartCommand], { stdio: 'inherit', env }).status ?? 1,
  );
}

let scratchRoot: string | undefined;

/** Creates a temporary directory that is deleted when the benchmark exits. */
export function createBenchDirectory(): string {
  if (!scratchRoot) {
    const root = realpathSync(mkdtempSync(join(tmpdir(), 'skillyard-bench-')));
    process.on('exit', () => rmSync(root, { recursive: true, force: true }));
    process.on('SIGINT', () => process.exit(130));
    scratchRoot = root;
  }
  return mkdtempSync(join(scratchRoot, 'run-'));
}

/** Creates an empty git repository. */
export function createBenchProject(): string {
  const directory = createBenchDirectory();
  execFileSync('git', ['init', '--quiet', '--initial-branch=main', directory]);
  return directory;
}

/** Commits all files that git does not ignore in the repository at `cwd`. */
export function commitAll(cwd: string): void {
  const author = ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com', '-c', 'gc.auto=0'];
  const options = { cwd, env: createBenchUserEnv() };
  execFileSync('git', ['add', '--all'], options);
  execFileSync('git', [...author, 'commit', '--quiet', '--message', 'Add'], options);
}

/** Returns the environment of a user with an empty home directory and telemetry disabled. */
export function createBenchUserEnv(
  registryUrl?: string,
  home = createBenchDirectory(),
): Env & { HOME: string } {
  const settings = ['audit=false', 'fund=false', 'update-notifier=false'];
  if (registryUrl) settings.push(`registry=${registryUrl}`);
  mkdirSync(home, { recursive: true });
  writeFileSync(join(home, '.npmrc'), `${settings.join('\n')}\n`);
  return {
    HOME: home,
    PATH: [dirname(process.execPath), process.env.PATH].join(delimiter),
    GIT_CONFIG_NOSYSTEM: '1',
    DISABLE_TELEMETRY: '1',
    DO_NOT_TRACK: '1',
  };
}

import { type ChildProcess, spawn } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { listDirectoryNames, removeRecursive, tryLstat } from '../../base/files/disk.ts';

const SCRATCH_PREFIX = 'skillyard-clone-';
const MAX_SCRATCH_AGE_MS = 6 * 3_600_000;
/** Its stdin closes whenever this process exits. The last line read is the pid of the running git. */
const CLEANUP_SCRIPT =
  'while read -r line; do git=$line; done; [ -z "$git" ] || kill -9 "-$git"; rm -rf "$1"';

/** A temporary directory for one repository, used by one git process at a time. */
export interface ScratchDirectory extends Disposable {
  directory: string;
  /** Kills `git` and its descendants if the current process is killed first. */
  trackProcess(git: ChildProcess): void;
}

/** Creates a directory that is removed even if this process is killed. */
export function openScratchDirectory(): ScratchDirectory {
  removeStaleScratchDirectories();
  const directory = mkdtempSync(join(tmpdir(), SCRATCH_PREFIX));
  const cleanupInput = process.platform === 'win32' ? undefined : startCleanupProcess(directory);
  let runningGit: ChildProcess | undefined;
  function remove(): void {
    if (runningGit) return void runningGit.once('close', remove);
    removeRecursive(directory);
    cleanupInput?.end();
  }
  function trackProcess(git: ChildProcess): void {
    runningGit = git;
    cleanupInput?.write(`${git.pid ?? ''}\n`);
    git.on('close', () => {
      runningGit = undefined;
      cleanupInput?.write('\n');
    });
  }
  return { directory, trackProcess, [Symbol.dispose]: remove };
}

function startCleanupProcess(directory: string) {
  const cleanupProcess = spawn('/bin/sh', ['-c', CLEANUP_SCRIPT, 'sh', directory], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    // A shell's default PATH may include its working directory.
    cwd: '/',
    env: {},
  });
  // If the cleanup process cannot run, `removeStaleScratchDirectories` removes the directory later.
  for (const emitter of [cleanupProcess, cleanupProcess.stdin]) emitter.on('error', () => {});
  cleanupProcess.unref();
  return cleanupProcess.stdin;
}

/** Removes directories left by a system crash, or by a kill on Windows. */
function removeStaleScratchDirectories(): void {
  for (const name of listDirectoryNames(tmpdir()).filter((name) =>
    name.startsWith(SCRATCH_PREFIX),
  )) {
    const path = join(tmpdir(), name);
    const stats = tryLstat(path);
    if (!stats?.isDirectory() || stats.uid !== (process.getuid?.() ?? stats.uid)) continue;
    if (Date.now() - stats.mtimeMs > MAX_SCRATCH_AGE_MS) removeRecursive(path);
  }
}

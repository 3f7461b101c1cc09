import { mkdirSync, rmdirSync, utimesSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { getErrorCode, ignoreErrors } from '../errors.ts';
import {
  ignoreNotFound,
  listDirectoryNames,
  removeFile,
  removeRecursive,
  renamePath,
  tryLstat,
} from '../files/disk.ts';
import { createOwnerName, HEARTBEAT_INTERVAL_MS, isAbandoned } from './owners.ts';

const ALREADY_HELD_CODES = new Set(['ENOTEMPTY', 'EEXIST', 'ENOTDIR']);

export interface MutexEvents {
  onWait?: () => void;
  /** Called when the previous owner died while it held the mutex. */
  onTakeover?: () => void;
}

/** Removes `directory` if it is empty. */
export function removeIfEmpty(directory: string): void {
  // Another process may be using the directory, or have removed it.
  ignoreErrors(() => rmdirSync(directory));
}

/**
 * Acquires the mutex at `path`, and returns its release function. The mutex is a directory with one
 * file, named after its owner. A process creates such a directory (its claim) and renames it to
 * `path`, which succeeds only if `path` is absent or empty. A dead owner's file is removed by its
 * unique name, so concurrent takeovers never remove a live owner's file.
 */
export async function acquireMutex(
  path: string,
  { onWait, onTakeover }: MutexEvents = {},
): Promise<() => void> {
  const owner = createOwnerName();
  const claimPath = `${path}-${owner}`;
  // The owner's file does not exist until the mutex is acquired.
  const touchOwnerFile = () =>
    ignoreErrors(() => utimesSync(join(path, owner), new Date(), new Date()));
  const heartbeat = setInterval(touchOwnerFile, HEARTBEAT_INTERVAL_MS).unref();
  function releaseMutex(): void {
    clearInterval(heartbeat);
    removeRecursive(claimPath);
    ignoreNotFound(() => removeFile(join(path, owner)));
    removeIfEmpty(path);
  }
  try {
    while (!tryAcquire(path, claimPath, owner)) {
      if (evictDeadOwners(path, onTakeover)) continue;
      onWait?.();
      await sleepWithJitter();
    }
    removeDeadClaims(path);
    return releaseMutex;
  } catch (error) {
    releaseMutex();
    throw error;
  }
}

/** Runs `operation` while holding the mutex at `path`. */
export async function withMutex<T>(path: string, operation: () => T | Promise<T>): Promise<T> {
  const releaseMutex = await acquireMutex(path);
  try {
    return await operation();
  } finally {
    releaseMutex();
  }
}

/** Waits until no running process holds the mutex at `path`, without acquiring it. */
export async function waitUntilUnlocked(path: string): Promise<void> {
  while (tryLstat(path) && !evictDeadOwners(path)) await sleepWithJitter();
}

function sleepWithJitter(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, 10 + Math.random() * 30));
}

function tryAcquire(path: string, claimPath: string, owner: string): boolean {
  try {
    mkdirSync(claimPath, { recursive: true });
    writeFileSync(join(claimPath, owner), '');
    renamePath(claimPath, path);
    return true;
  } catch (error) {
    const code = getErrorCode(error) ?? '';
    // The previous owner may have just removed the parent directory, once it was empty.
    const hasRaced = code === 'ENOENT' && !tryLstat(dirname(path))?.isSymbolicLink();
    if (ALREADY_HELD_CODES.has(code) && tryLstat(claimPath)) return false;
    if (hasRaced || (code === 'EPERM' && process.platform === 'win32' && tryLstat(path)))
      return false;
    throw error;
  }
}

/** Removes the files of dead owners, and returns whether the mutex is now free. */
function evictDeadOwners(path: string, onEviction?: () => void): boolean {
  const stats = tryLstat(path);
  if (stats && !stats.isDirectory()) removeRecursive(path);
  const deadOwners = listDirectoryNames(path).filter((name) => isAbandoned(name, join(path, name)));
  for (const name of deadOwners) removeRecursive(join(path, name));
  if (deadOwners.length > 0) onEviction?.();
  if (listDirectoryNames(path).length > 0) return false;
  removeIfEmpty(path);
  return true;
}

function removeDeadClaims(path: string): void {
  const prefix = `${basename(path)}-`;
  for (const name of listDirectoryNames(dirname(path))) {
    const claimPath = join(dirname(path), name);
    if (name.startsWith(prefix) && isAbandoned(name.slice(prefix.length), claimPath))
      removeRecursive(claimPath);
  }
}

import type { Stats } from 'node:fs';
import { type FileId, getFileId, tryStat } from './disk.ts';

/**
 * The interval in which two writes can share a timestamp: one clock tick, or two seconds on a file
 * system that stores whole seconds.
 */
const TICK_MS = 25;
const COARSE_TICK_MS = 2000;

/**
 * Stats a path. A cache passes an implementation that records each path as a dependency of the
 * result. `role` marks paths that no prompt depends on: a `resource` file's content affects only a
 * token count, and a `status` path only the edit status.
 */
export interface Stat {
  (path: string, role?: 'resource' | 'status'): Stats | undefined;
  /** See `readCached`. */
  readCached?: typeof readCached;
}

/**
 * The metadata of a path when it was read. No program can set ctime, so it also changes with an
 * edit that preserves size and mtime. It is a tuple because thousands are retained and stored.
 */
export type Fingerprint = [
  path: string,
  /** The stringified error, or `'undefined'`, if the path has no stats. */
  id: FileId | undefined,
  device: number,
  size: number,
  mtimeMs: number,
  /** Null if the path was racy, so that the fingerprint never matches. */
  ctimeMs: number | null,
  /** Set if no prompt depends on the path. See `Stat`. */
  role?: string,
];

/** A value and the fingerprints of the paths that it depends on. */
export interface StatCacheEntry<T = unknown> {
  value: T;
  fingerprints: Fingerprint[];
}

type StatResult = Stats | Error | undefined;

function statOrError(path: string): StatResult {
  try {
    return tryStat(path);
  } catch (error) {
    return error as Error;
  }
}

export function createFingerprint(path: string, stats: StatResult, role?: string): Fingerprint {
  return stats && !(stats instanceof Error)
    ? [path, getFileId(path, stats), stats.dev, stats.size, stats.mtimeMs, stats.ctimeMs, role]
    : [path, String(stats), 0, 0, 0, 0, role];
}

/** Whether `path` still has the metadata in `fingerprint`. A warm call spends most of its time here. */
export function matchesFingerprint(fingerprint: Fingerprint, path = fingerprint[0]): boolean {
  const stats = statOrError(path);
  if (!stats || stats instanceof Error) return fingerprint[1] === String(stats);
  return (
    fingerprint[5] === stats.ctimeMs &&
    fingerprint[4] === stats.mtimeMs &&
    fingerprint[3] === stats.size &&
    fingerprint[2] === stats.dev &&
    fingerprint[1] === getFileId(path, stats)
  );
}

/**
 * Whether a path can differ from what was read at `readTimeMs`, by the file system's clock. Equal
 * timestamps count, because a second write within one clock tick does not change ctime.
 */
export function isRacy({ ctimeMs }: Stats, readTimeMs: number): boolean {
  return ctimeMs >= readTimeMs;
}

/**
 * Returns a `Stat` that passes each path's fingerprint to `onFingerprint`. `fileSystemTimeMs` is the
 * timestamp of a file written before this call. By default it is estimated from the system clock.
 */
function createRecordingStat(
  onFingerprint: (fingerprint: Fingerprint) => void,
  fileSystemTimeMs?: number,
): Stat {
  const startTimeMs = Date.now();
  return (path, role) => {
    const stats = statOrError(path);
    const fingerprint = createFingerprint(path, stats, role);
    onFingerprint(fingerprint);
    if (stats instanceof Error) throw stats;
    if (
      stats &&
      isRacy(
        stats,
        fileSystemTimeMs ?? startTimeMs - (stats.ctimeMs % 1000 ? TICK_MS : COARSE_TICK_MS),
      )
    )
      fingerprint[5] = null;
    return stats;
  };
}

/** Calls `read`, and records each path that it passes to `stat`, during the call or later, once. */
export function readCacheEntry<T>(
  read: (stat: Stat) => T,
  fileSystemTimeMs?: number,
): StatCacheEntry<T> {
  const fingerprints: Fingerprint[] = [];
  const fingerprintsByPath = new Map<string, Fingerprint>();
  const stat = createRecordingStat((fingerprint) => {
    const firstFingerprint = fingerprintsByPath.getOrInsert(fingerprint[0], fingerprint);
    if (firstFingerprint === fingerprint) fingerprints.push(fingerprint);
    else firstFingerprint[6] &&= fingerprint[6];
  }, fileSystemTimeMs);
  return { value: read(stat), fingerprints };
}

/** Returns undefined if a path was racy, because its fingerprint identifies no content. */
export function listFingerprints({ fingerprints }: StatCacheEntry): Fingerprint[] | undefined {
  return fingerprints.some((fingerprint) => fingerprint[5] === null) ? undefined : fingerprints;
}

function isFresh({ fingerprints }: StatCacheEntry, isForPrompt: boolean): boolean {
  return fingerprints.every(
    (fingerprint) => (isForPrompt && fingerprint[6]) || matchesFingerprint(fingerprint),
  );
}

/**
 * Calls `read`. If `stat` is from `createStatCache`, the result is reused for `key` while it
 * satisfies `isReusable` and no path that `read` passed to its own `Stat` has changed.
 */
export function readCached<T>(
  stat: Stat,
  key: string,
  read: (stat: Stat) => T,
  isReusable?: (value: T) => boolean,
): T {
  return stat.readCached ? stat.readCached(stat, key, read, isReusable) : read(stat);
}

/** A separate function, so that a value that retains the `Stat` does not retain a root entry. */
function createCollectingStat(fingerprints: Fingerprint[]): Stat {
  return createRecordingStat((fingerprint) => fingerprints.push(fingerprint));
}

/** The result of a cache's `read`, with the entries of its `readCached` calls. */
interface RootEntry<T> extends StatCacheEntry<T> {
  children: Map<string, StatCacheEntry>;
}

function readRootEntry<T>(
  read: (stat: Stat) => T,
  previousChildren?: RootEntry<T>['children'],
): RootEntry<T> {
  const children: RootEntry<T>['children'] = new Map();
  const readChild: typeof readCached = (_stat, key, readValue, isReusable = () => true) => {
    let child = (children.get(key) ?? previousChildren?.get(key)) as
      | StatCacheEntry<ReturnType<typeof readValue> | undefined>
      | undefined;
    if (child?.value && isReusable(child.value)) {
      children.set(key, child);
      return child.value;
    }
    // Added before the read, which may throw. A second read keeps the dependencies of the first.
    const fingerprints = children.get(key)?.fingerprints ?? [];
    child = { value: undefined, fingerprints };
    children.set(key, child);
    child.value = readValue(createCollectingStat(fingerprints));
    return child.value;
  };
  const entry = readCacheEntry((stat) => read(Object.assign(stat, { readCached: readChild })));
  // The value may retain `stat`, whose closure must not retain the previous entries.
  previousChildren = undefined;
  return { ...entry, children };
}

/**
 * Returns a function that returns the same result of `read` until one of its dependencies changes.
 * With `isForPrompt`, paths that have a role are not checked. If only `readCached` entries are
 * stale, or none, `update` gets their keys and returns the current value, or undefined to have
 * `read` called again. File events would be cheaper than `stat`, but they are delayed, and
 * unavailable on many mounts.
 */
export function createStatCache<T>(
  read: (stat: Stat) => T,
  update: (value: T, staleKeys: string[]) => T | undefined,
): (isForPrompt?: boolean) => T {
  let lastEntry: RootEntry<T> | undefined;
  return (isForPrompt = false) => {
    const entry = lastEntry;
    // Cleared first, so that an error cannot leave an entry with incomplete dependencies.
    lastEntry = undefined;
    const staleKeys: string[] = [];
    entry?.children.forEach((child, key, children) => {
      if (isFresh(child, isForPrompt)) return;
      staleKeys.push(key);
      children.delete(key);
    });
    const value = entry && isFresh(entry, isForPrompt) && update(entry.value, staleKeys);
    lastEntry = value ? { ...entry, value } : readRootEntry(read, entry?.children);
    return lastEntry.value;
  };
}

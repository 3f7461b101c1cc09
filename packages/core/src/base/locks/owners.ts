import { readFileSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { getErrorCode, ignoreErrors } from '../errors.ts';
import { tryLstat } from '../files/disk.ts';

/**
 * How often an owner touches its file. A process on another machine or in another container cannot
 * be checked by its id, so the file's age shows whether it is still running.
 */
export const HEARTBEAT_INTERVAL_MS = 2000;
const STALE_TIMEOUT_MS = 30_000;
const MAX_CLOCK_SKEW_MS = 120_000;

/** Returns a process's start time, to detect a reused process id. Empty on systems other than Linux. */
function readProcessStartTime(pid: number): string {
  const stat = ignoreErrors(() => readFileSync(`/proc/${pid}/stat`, 'utf8')) ?? '';
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return fields[0] === 'Z' ? 'ended' : (fields[19] ?? '');
}

function getSystemId(): string {
  const pidNamespace = ignoreErrors(() => readlinkSync('/proc/self/ns/pid')) ?? '';
  return `${hostname()}${pidNamespace}`.replace(/[^a-z0-9]/gi, '').slice(-80);
}

let processIdentity: string | undefined;

/** Returns a unique file name that identifies this process by its id, start time and system. */
export function createOwnerName(): string {
  processIdentity ??= [process.pid, readProcessStartTime(process.pid), getSystemId()].join('-');
  return `${processIdentity}-${Math.random().toString(36).slice(2, 10)}`;
}

/** A timestamp far in the future is also stale, or it would block other processes until then. */
function isStale(path: string): boolean {
  const ageMs = Date.now() - (tryLstat(path)?.mtimeMs ?? 0);
  return ageMs > STALE_TIMEOUT_MS || ageMs < -MAX_CLOCK_SKEW_MS;
}

/** Whether the process that created `path` has exited. `name` is its result of `createOwnerName`. */
export function isAbandoned(name: string, path: string): boolean {
  const [id, recordedStartTime, system] = name.split('-');
  const pid = Number(id);
  if (!Number.isInteger(pid) || pid <= 0) return true;
  if (system !== getSystemId()) return isStale(path);
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (getErrorCode(error) !== 'EPERM') return true;
  }
  const currentStartTime = readProcessStartTime(pid);
  return currentStartTime !== '' && currentStartTime !== recordedStartTime;
}

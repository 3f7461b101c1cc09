import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { getErrorCode } from '../errors.ts';
import { tryStat } from './disk.ts';

/** Whether a file can be renamed from the directory `from` into the directory `to`. Both must exist. */
export function canRename(from: string, to: string): boolean {
  if (tryStat(from)?.dev !== tryStat(to)?.dev) return false;
  // Two mounts of one disk share a device number, but a rename between them fails with EXDEV. It
  // also fails for a nonexistent file, so the test writes nothing.
  const nonexistentName = `.skillyard-absent-${Math.random()}`;
  try {
    renameSync(join(from, nonexistentName), join(to, nonexistentName));
  } catch (error) {
    if (getErrorCode(error) === 'EXDEV') return false;
  }
  return true;
}

import { type Dirent, readdirSync } from 'node:fs';
import { ignoreErrors } from '../base/errors.ts';
import { ignoreNotFound } from '../base/files/disk.ts';

/**
 * Returns undefined on a permission error: an unreadable file is not a resource, and does not
 * invalidate the skill.
 */
export function ignorePermissionDenied<T>(read: () => T): T | undefined {
  return ignoreErrors(read, /^E(?:ACCES|PERM)$/);
}

/** Returns no entries if `directory` does not exist. */
export function readDirectoryEntries(directory: string): Dirent[] {
  return ignoreNotFound(() => readdirSync(directory, { withFileTypes: true })) ?? [];
}

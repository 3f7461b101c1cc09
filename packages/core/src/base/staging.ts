import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Context } from './context.ts';
import { toSkillyardError } from './errors.ts';
import { listDirectoryNames, removeRecursive } from './files/disk.ts';
import { canRename } from './files/mounts.ts';
import { createOwnerName, isAbandoned } from './locks/owners.ts';

/**
 * Returns the directory for temporary files of the plugin cache and its index, and for leases on
 * entries in use.
 */
export function getStagingDirectory({ skillyardHome }: Context): string {
  return join(skillyardHome, 'plugins', 'staging');
}

/**
 * The staging directory inside the cache, used when the cache is a separate mount, since a rename
 * cannot cross mounts. No vendor's directory in the cache can have this name.
 */
export const CACHE_STAGING_NAME = '.staging';

/** Returns a directory from which an entry can be renamed into `cacheDirectory`. */
export function ensureStagingDirectory(context: Context, cacheDirectory: string): string {
  const stagingDirectory = getStagingDirectory(context);
  for (const directory of [stagingDirectory, cacheDirectory])
    mkdirSync(directory, { recursive: true });
  if (canRename(stagingDirectory, cacheDirectory)) return stagingDirectory;
  mkdirSync(join(cacheDirectory, CACHE_STAGING_NAME), { recursive: true });
  return join(cacheDirectory, CACHE_STAGING_NAME);
}

/**
 * Returns a new temporary path in Skillyard's home directory, outside the cache, which may be a
 * separate mount.
 */
export function createTemporaryHomePath({ skillyardHome }: Context): string {
  mkdirSync(join(skillyardHome, 'drafts'), { recursive: true });
  return join(skillyardHome, 'drafts', createOwnerName());
}

/** Removes the orphaned files of killed processes from both staging directories and `drafts`. */
export function garbageCollectStaging(context: Context): void {
  const cacheStagingDirectory = join(context.skillyardHome, 'plugins', 'cache', CACHE_STAGING_NAME);
  for (const directory of [
    getStagingDirectory(context),
    cacheStagingDirectory,
    join(context.skillyardHome, 'drafts'),
  ]) {
    tryWrite(() => {
      for (const name of listDirectoryNames(directory)) {
        if (isAbandoned(name, join(directory, name))) removeRecursive(join(directory, name));
      }
    });
  }
}

/** Runs `write`, or returns false if permission is denied: a read-only cache is still usable. */
export function tryWrite(write: () => void): boolean {
  try {
    write();
    return true;
  } catch (error) {
    return rethrowUnlessPermissionDenied(error);
  }
}

/** Rethrows `error` unless it is a permission error. */
export function rethrowUnlessPermissionDenied(error: unknown): false {
  if (toSkillyardError(error).code !== 'permission-denied') throw error;
  return false;
}

import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../../base/context.ts';
import { listDirectoryNames, readText, removeRecursive } from '../../base/files/disk.ts';
import { waitUntilUnlocked, withMutex } from '../../base/locks/mutex.ts';
import { createOwnerName } from '../../base/locks/owners.ts';
import { garbageCollectStaging, getStagingDirectory, tryWrite } from '../../base/staging.ts';

const LEASE_SUFFIX = '.lease';

/** Prevents pruning of the entries that a run uses, until its lockfile pins them. */
export interface Lease {
  /** `entryPath` is a directory of the cache, such as `acme/kit/1.2.0`. */
  acquire(entryPath: string): Promise<void>;
  release(): void;
}

function getPruningMutexPath({ skillyardHome }: Context): string {
  return join(skillyardHome, 'plugins', 'pruning');
}

/**
 * A run records an entry and then checks the pruning mutex; a pruner acquires the mutex and then
 * reads the leases. So one always observes the other, and pruning never waits for a download.
 */
export function openLease(context: Context): Lease {
  const stagingPath = getStagingDirectory(context);
  let file: string | undefined;
  let isReleased = false;
  return {
    async acquire(entryPath) {
      if (isReleased) return;
      const isRecorded = tryWrite(() => {
        if (!file) mkdirSync(stagingPath, { recursive: true });
        const path = file ?? join(stagingPath, createOwnerName() + LEASE_SUFFIX);
        appendFileSync(path, `${entryPath}\n`);
        file = path;
      });
      if (isRecorded) await waitUntilUnlocked(getPruningMutexPath(context));
    },
    release() {
      isReleased = true;
      if (file) removeRecursive(file);
    },
  };
}

/**
 * Runs `callback` with the entries leased by running commands, and blocks new leases until it
 * returns.
 */
export function withLeasedEntries<T>(
  context: Context,
  callback: (leasedPaths: Set<string>) => T,
): Promise<T> {
  const stagingPath = getStagingDirectory(context);
  return withMutex(getPruningMutexPath(context), () => {
    garbageCollectStaging(context);
    const leases = listDirectoryNames(stagingPath).filter((name) => name.endsWith(LEASE_SUFFIX));
    return callback(
      new Set(leases.flatMap((name) => readText(join(stagingPath, name))?.split('\n') ?? [])),
    );
  });
}

import { join } from 'node:path';
import type { Context } from '../base/context.ts';
import { listDirectoryNames, tryLstat } from '../base/files/disk.ts';
import { acquireMutex } from '../base/locks/mutex.ts';
import { readState } from '../load/records.ts';
import { assertStoreIsDirectory } from '../load/write-boundary.ts';
import type { Layer } from '../model/layer.ts';
import { getCopyPath, getCurrentGenerationPath, type State } from '../model/state.ts';
import { collectGarbage } from './garbage-collection.ts';
import { recoverChange } from './journal.ts';
import { openStage, type Stage } from './stage.ts';
import { createIgnoredStore, removeUnusedStore } from './store-files.ts';
import { hasUnfinishedChange } from './transaction.ts';

/** An exclusive lock on a layer. */
export interface LayerLock {
  stage: Stage;
  state: State | undefined;
  /** Whether the store existed before this run. */
  hadStore: boolean;
  /** Whether the previous run was killed while it held the lock. */
  isAfterKilledRun: boolean;
  /**
   * Garbage-collects the store and releases the lock. Returns the backups created by garbage
   * collection, at acquisition or at release.
   */
  release(): string[];
}

/**
 * Acquires the lock on `layer`, then completes or discards the change of a killed run. To prevent
 * deadlock, lock projects first, sorted by path, and the global layer last.
 */
export async function lockLayer(context: Context, layer: Layer): Promise<LayerLock> {
  const { store } = layer;
  assertStoreIsDirectory(layer);
  const hadStore = tryLstat(store) !== undefined;
  let isAfterKilledRun = false;
  let releaseMutex = () => {};
  function unlock(): void {
    releaseMutex();
    if (!tryLstat(getCurrentGenerationPath(layer))) removeUnusedStore(layer);
  }
  try {
    createIgnoredStore(layer);
    releaseMutex = await acquireMutex(join(store, 'mutex'), {
      onWait: () => context.onProgress('Waiting for another run of Skillyard'),
      onTakeover: () => {
        isAfterKilledRun = true;
      },
    });
    // The previous owner removes an unused store on release.
    createIgnoredStore(layer);
    await recoverChange(context, layer);
    const state = readState(layer);
    const backups = collectGarbage(context, layer, state);
    const listStoreEntries = () =>
      `${listDirectoryNames(store)} ${listDirectoryNames(getCopyPath(layer, ''))}`;
    const initialEntries = listStoreEntries();
    function release(): string[] {
      try {
        if (listStoreEntries() === initialEntries || hasUnfinishedChange(layer)) return backups;
        return [...backups, ...collectGarbage(context, layer, readState(layer))];
      } finally {
        unlock();
      }
    }
    return { stage: openStage(layer), state, hadStore, isAfterKilledRun, release };
  } catch (error) {
    unlock();
    throw error;
  }
}

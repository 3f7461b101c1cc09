import { setTimeout as sleep } from 'node:timers/promises';
import { getErrorMessage } from '@skillyard/core/base';
import { findPackageToReindex } from '../packages/reindex.ts';
import type { Services } from './services.ts';

const INTERVAL_MS = 1000;

/**
 * Runs every second until `signal` is aborted, and once more afterwards: saves the download counts,
 * and clears the cache if a version was withdrawn. After an upgrade, it also rebuilds the search
 * entries.
 */
export async function runMaintenance(
  { database, cache, downloads, jobs, log }: Services,
  signal: AbortSignal,
) {
  const reportError = (error: unknown) =>
    log.warn('upkeep-failed', { error: getErrorMessage(error) });

  async function evictWithdrawn(): Promise<void> {
    const state = await database.db.selectFrom('state').select('erasure').executeTakeFirstOrThrow();
    await cache.eraseOnce(state.erasure);
  }

  let isIndexed = false;
  async function updateIndex(): Promise<void> {
    while (!isIndexed && !signal.aborted) {
      const name = await findPackageToReindex(database);
      isIndexed = !name;
      const errorMessage = name && (await jobs.run('reindexPackage', name)).errorMessage;
      if (errorMessage) log.warn('not-reindexed', { name, error: errorMessage });
    }
  }

  async function runPeriodically(task: () => Promise<void>): Promise<void> {
    let wasFailing = false;
    do {
      try {
        await task();
        wasFailing = false;
      } catch (error) {
        if (!wasFailing) reportError(error);
        wasFailing = true;
      }
      await sleep(INTERVAL_MS, undefined, { signal }).catch(() => {});
    } while (!signal.aborted);
    await task().catch(reportError);
  }

  await Promise.all([evictWithdrawn, downloads.save, updateIndex].map(runPeriodically));
}

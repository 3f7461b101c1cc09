import { setImmediate as waitForImmediate } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { Reader } from './database.ts';

/** A cache of small lookups, valid for one revision. */
interface RevisionCache {
  revision: string;
  /** Caches a lookup until the revision changes. An undefined result is not cached. */
  memoize<T extends object | undefined>(key: string, load: () => Promise<T>): Promise<T>;
}

/** The package state at some time after a request arrived. */
export interface RevisionSnapshot extends RevisionCache {
  /** Tokens, sessions and roles, which have a separate revision from the packages. */
  access: RevisionCache;
}

/**
 * Keeps replicas consistent without messages between them: every request reads the current revision
 * from the database. Requests that arrive together share one query, which starts after the last of
 * them has arrived.
 */
export function createSnapshotReader({ db }: Reader): () => Promise<RevisionSnapshot> {
  const query = db
    .selectFrom(['state', 'access_state'])
    .select(['state.revision as packages', 'access_state.revision as access'])
    .compile();
  let [packages, access] = [createRevisionCache(''), createRevisionCache('')];
  let pendingSnapshot: Promise<RevisionSnapshot> | undefined;

  async function readSnapshot(): Promise<RevisionSnapshot> {
    await waitForImmediate();
    pendingSnapshot = undefined;
    const [row] = (await db.executeQuery(query)).rows;
    if (!row) throw new Error('The database has no revision.');
    if (row.packages !== packages.revision) packages = createRevisionCache(row.packages);
    if (row.access !== access.revision) access = createRevisionCache(row.access);
    return { ...packages, access };
  }

  return () => {
    pendingSnapshot ??= readSnapshot();
    return pendingSnapshot;
  };
}

function createRevisionCache(revision: string): RevisionCache {
  const cache = new LRUCache<string, object>({ maxSize: 20_000, sizeCalculation: () => 1 });
  return {
    revision,
    async memoize<T extends object | undefined>(key: string, load: () => Promise<T>) {
      const cached = cache.get(key) as T | undefined;
      if (cached) return cached;
      const value = await load();
      cache.set(key, value);
      return value;
    },
  };
}

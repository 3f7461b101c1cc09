import {
  createMemoryKeyv,
  getErrorMessage,
  openRedisKeyv,
  SkillyardError,
} from '@skillyard/core/base';
import { LRUCache } from 'lru-cache';
import packageJson from '../../package.json' with { type: 'json' };
import type { Log } from '../log.ts';

const MiB = 1024 * 1024;
const MAX_MEMORY_BYTES = 48 * MiB;
const MAX_ENTRY_BYTES = 8 * MiB;
/** The approximate bytes of memory that an entry takes besides its value. */
const ENTRY_OVERHEAD_BYTES = 512;
const REDIS_TTL_MS = 3_600_000;
const REDIS_TIMEOUT_MS = 500;
const REDIS_RETRY_MS = 5000;

/**
 * Each key includes a database revision or a content digest, so entries never go stale and need no
 * invalidation.
 */
export interface Cache {
  getOrCreate(key: string, createValue: () => Promise<Buffer | string>): Promise<Buffer>;
  /**
   * Clears the cache, once per `erasure`. The entries of a withdrawn version are unreachable, but
   * its text must not remain in memory or in Redis.
   */
  eraseOnce(erasure: string): Promise<void>;
}

export async function openCache(url: string | undefined, log: Log): Promise<Cache> {
  const store = new LRUCache<string, object | string>({
    maxSize: MAX_MEMORY_BYTES,
    sizeCalculation: (entry) => (entry as { value: Buffer }).value.length + ENTRY_OVERHEAD_BYTES,
  });
  const keyv = url
    ? await openRedisKeyv(url, `skillyard-registry:${packageJson.version}`)
    : createMemoryKeyv(store);
  const pending = new Map<string, Promise<Buffer>>();
  let retryAt = 0;
  let [latestErasure, completedErasure] = ['', ''];

  /**
   * Runs a cache operation. A Redis error or timeout counts as a miss, and Redis is skipped for
   * `REDIS_RETRY_MS`: the database can serve every request.
   */
  async function tryCache<T>(operation: () => Promise<T>): Promise<T | undefined> {
    if (!url) return operation();
    if (Date.now() < retryAt) return undefined;
    let timer: NodeJS.Timeout | undefined;
    const timeout = new Promise<never>((_, reject) => {
      timer = setTimeout(
        () => reject(new Error('The Redis operation timed out.')),
        REDIS_TIMEOUT_MS,
      );
    });
    try {
      return await Promise.race([operation(), timeout]);
    } catch (error) {
      if (Date.now() >= retryAt) log.warn('cache-unavailable', { error: getErrorMessage(error) });
      retryAt = Date.now() + REDIS_RETRY_MS;
      return undefined;
    } finally {
      clearTimeout(timer);
    }
  }

  async function populateEntry(
    key: string,
    createValue: () => Promise<Buffer | string>,
  ): Promise<Buffer> {
    const erasureAtStart = latestErasure;
    const value = await createValue();
    // Allocates a separate buffer, because a slice of Node's shared pool would keep the whole pool
    // alive.
    const bytes = Buffer.alloc(Buffer.byteLength(value), value);
    if (bytes.length <= MAX_ENTRY_BYTES && erasureAtStart === latestErasure) {
      await tryCache(() => keyv.set(key, bytes, url ? REDIS_TTL_MS : undefined));
    }
    return bytes;
  }

  // Connects now, so that a wrong URL is logged immediately. The two keys hash to different slots,
  // so every cluster node rejects reading them together.
  const isCluster = await tryCache(() =>
    keyv.getMany(['{a}', '{b}']).then(
      () => false,
      (error) =>
        /^(?:CROSSSLOT|MOVED|CLUSTERDOWN)\b/.test(getErrorMessage(error)) || Promise.reject(error),
    ),
  );
  if (isCluster) {
    throw new SkillyardError('not-supported', 'The registry cannot cache in Redis Cluster.', {
      hint: 'Specify a single Redis server, or omit --redis: each replica then caches in memory.',
    });
  }
  return {
    async eraseOnce(erasure) {
      latestErasure = erasure;
      if (completedErasure === erasure) return;
      if (await tryCache(() => keyv.clear().then(() => true))) completedErasure = erasure;
    },
    async getOrCreate(key, createValue) {
      const cached = await tryCache(() => keyv.get<Buffer>(key));
      if (cached) return cached;
      const job =
        pending.get(key) ?? populateEntry(key, createValue).finally(() => pending.delete(key));
      pending.set(key, job);
      return job;
    },
  };
}

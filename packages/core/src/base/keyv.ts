// biome-ignore lint/style/noRestrictedImports: this is the file that guards it
import { Keyv, KeyvBridgeAdapter, type KeyvBridgeStore } from 'keyv';
import { SkillyardError } from './errors.ts';

/*
 * Stored keys are a released format, so each store specifies its separator: keyv's default has
 * changed between versions, and a missing key means that every skill is enabled. Never add an
 * `error` listener to a `Keyv`: a failed read would then be reported as a cache miss.
 */

export type { Keyv };

/** The subset of `Map` that keyv needs. */
export interface Store {
  get(key: string): unknown;
  set(key: string, value: string): unknown;
  delete(key: string): unknown;
  clear(): unknown;
}

/** The adapter awaits each result, so a synchronous store works although its type requires promises. */
function adaptStore(store: Store, options?: { namespace: string; namespaceSeparator: string }) {
  return new KeyvBridgeAdapter(store as KeyvBridgeStore, options);
}

/** Stores each value in `store` as JSON text, under `<namespace>:<key>`. */
export function createTextKeyv(store: Store, namespace: string): Keyv {
  return new Keyv(adaptStore(store, { namespace, namespaceSeparator: ':' }));
}

/** Stores each value in `store` as the object `{ value }`, without serializing it. */
export function createMemoryKeyv(store: Store): Keyv {
  return new Keyv(adaptStore(store), { serialization: false });
}

/** Stores each value in the Redis at `url` as JSON text, under `<namespace>::<key>`. */
export async function openRedisKeyv(url: string, namespace: string): Promise<Keyv> {
  if (!/^rediss?:\/\//.test(url)) {
    throw new SkillyardError('bad-store-url', `"${url}" is not a Redis URL.`, {
      hint: 'Use redis://host:port or rediss://host:port.',
    });
  }
  const { default: KeyvRedis } = await import('@keyv/redis').catch(throwMissingClientError);
  const redis = new KeyvRedis(
    // Without the offline queue, a command fails immediately when Redis is down, instead of
    // hanging.
    { url, disableOfflineQueue: true },
    {
      namespace,
      namespaceSeparator: '::',
      throwOnErrors: true,
      throwOnConnectError: true,
      connectionTimeout: 3000,
    },
  );
  const keyv = new Keyv(redis);
  // keyv would rethrow a socket's error from its event handler, which ends the process. The next
  // command reports the lost connection to its caller.
  redis.removeAllListeners('error');
  return keyv;
}

/** The Redis client is an optional peer dependency, so it may not be installed. */
function throwMissingClientError(cause: unknown): never {
  throw new SkillyardError('no-redis-client', 'A Redis URL is set, but no client is installed.', {
    hint: 'Install one with: npm install @keyv/redis@6',
    cause,
  });
}

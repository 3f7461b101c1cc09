import { join } from 'node:path';
import type { Context } from '../base/context.ts';
import { getErrorMessage, SkillyardError } from '../base/errors.ts';
import { createFileStore } from '../base/file-store.ts';
import { createTextKeyv, type Keyv, openRedisKeyv } from '../base/keyv.ts';

export const ENABLED_STATES_KEY = 'enabled_skills';
const NAMESPACE = 'v1';
const REDIS_TIMEOUT_MS = 4000;
const stores = new Map<string, Promise<Keyv>>();

export function getStateStoreLocation({ env, skillyardHome }: Context): string {
  return env.SKILLYARD_REDIS_URL || join(skillyardHome, 'state');
}

async function openStore(context: Context): Promise<Keyv> {
  const url = context.env.SKILLYARD_REDIS_URL;
  if (!url) return createTextKeyv(createFileStore(getStateStoreLocation(context)), NAMESPACE);
  const store = await openRedisKeyv(url, NAMESPACE);
  // The client rejects commands while it connects, so the first command is awaited alone.
  await store.get(ENABLED_STATES_KEY);
  return store;
}

function disconnectStore(location: string, store: Promise<Keyv>): Promise<void> {
  if (stores.get(location) === store) stores.delete(location);
  return store.then((keyv) => keyv.disconnect()).catch(() => {});
}

/** Closes the Redis connections, so that the process can exit. They reopen on demand. */
export async function closeEnabledStateStores(): Promise<void> {
  await Promise.all([...stores].map(([location, store]) => disconnectStore(location, store)));
}

function withTimeout<T>(response: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error('The request timed out.')), REDIS_TIMEOUT_MS);
    response.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

export async function withEnabledStateStore<T>(
  context: Context,
  operation: (store: Keyv) => Promise<T>,
): Promise<T> {
  const location = getStateStoreLocation(context);
  function runOperation(): Promise<T> {
    const store = stores.getOrInsertComputed(location, () => openStore(context));
    return store.then(operation).catch((error) => {
      void disconnectStore(location, store);
      throw error;
    });
  }
  if (!context.env.SKILLYARD_REDIS_URL) return runOperation();
  try {
    // A cached connection may have broken during a Redis restart, so the operation is retried on a
    // new one.
    return await withTimeout(
      stores.has(location) ? runOperation().catch(runOperation) : runOperation(),
    );
  } catch (cause) {
    const stalledStore = stores.get(location);
    if (stalledStore) void disconnectStore(location, stalledStore);
    if (cause instanceof SkillyardError || cause instanceof SyntaxError) throw cause;
    throw new SkillyardError(
      'store-unavailable',
      `Redis at ${location} fails: ${getErrorMessage(cause)}`,
      {
        hint: 'Start it, or correct SKILLYARD_REDIS_URL. It stores the enabled states of skills.',
        cause,
      },
    );
  }
}

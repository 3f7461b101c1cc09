import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Codec } from '../base/codec.ts';
import { memoize } from '../base/collections.ts';
import type { Context } from '../base/context.ts';
import { ignoreErrors } from '../base/errors.ts';
import { computeShortHash } from '../base/files/blob.ts';
import { replaceFile, tryStat } from '../base/files/disk.ts';
import type { Stat } from '../base/files/stat-cache.ts';
import { openStoredStatCache, type ReadPath } from '../base/files/stored-stat-cache.ts';
import { createTemporaryHomePath } from '../base/staging.ts';
import type { Layer } from '../model/layer.ts';

/** Increment when a reader's result for the same bytes changes. */
const CACHE_FORMAT_VERSION = 1;
/** With fewer paths, reading all of them is fast enough without the cache. */
const MIN_CACHED_PATH_COUNT = 100;

/**
 * Returns a lookup of the result of `read` for any of `paths`. `namespace` separates the results of
 * different readers.
 */
export type Reader = <T>(
  namespace: string,
  paths: readonly string[],
  read: ReadPath<T>,
  codec: Codec<T>,
) => (path: string) => T | undefined;

export function getReadCacheDirectory({ skillyardHome }: Context): string {
  return join(skillyardHome, 'plugins', 'readings');
}

/** Creates a reader that reads each path once, on demand. */
export function createMemoizedReader(stat: Stat = tryStat): Reader {
  return (_namespace, _paths, read) => memoize((path: string) => read(path, stat));
}

/**
 * Creates a reader that reads only what changed since an earlier run. The cache is in Skillyard's
 * home directory, so a clone cannot supply one. It is used only for listings, never for
 * verification or a decision to overwrite.
 */
export function createPersistentReader(context: Context, { root }: Layer): Reader {
  return (namespace, paths, read, codec) => {
    if (paths.length < MIN_CACHED_PATH_COUNT)
      return createMemoizedReader()(namespace, paths, read, codec);
    const directory = getReadCacheDirectory(context);
    const file = join(directory, computeShortHash(`${CACHE_FORMAT_VERSION} ${namespace} ${root}`));
    const getValues = memoize(() => {
      const { values, text } = openStoredStatCache(file, codec).refresh(paths, read);
      // If the home directory is read-only or full, the next run only has more to read.
      if (text)
        ignoreErrors(() => {
          mkdirSync(directory, { recursive: true, mode: 0o700 });
          replaceFile(file, text, createTemporaryHomePath(context));
        });
      return values;
    });
    return (path) => getValues().get(path);
  };
}

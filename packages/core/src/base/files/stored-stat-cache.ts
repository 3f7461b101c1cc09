import { type Codec, decodeIfValid } from '../codec.ts';
import { getField } from '../collections.ts';
import { readJsonRecord } from './disk.ts';
import {
  type Fingerprint,
  listFingerprints,
  matchesFingerprint,
  readCacheEntry,
  type Stat,
} from './stat-cache.ts';

/**
 * Reads the value at `path`. Must call `stat` for `path` first, and then for every other file and
 * directory that it reads, all of which are under `path`.
 */
export type ReadPath<T> = (path: string, stat: Stat) => T | undefined;

/** Stat cache entries in a JSON file, by path. An entry that is corrupt or stale is a miss. */
export interface StoredStatCache<T> {
  get(path: string): T | undefined;
  /**
   * Returns the value at each of `paths`, and calls `read` for the misses. `text` is the file's new
   * content, or undefined if there is no new entry. See `readCacheEntry` for `fileSystemTimeMs`.
   */
  refresh(
    paths: readonly string[],
    read: ReadPath<T>,
    fileSystemTimeMs?: number,
  ): { values: Map<string, T | undefined>; text: string | undefined };
}

export function openStoredStatCache<T>(file: string, codec: Codec<T>): StoredStatCache<T> {
  const storedEntries = readJsonRecord(file);

  function get(path: string): T | undefined {
    const storedEntry = getField(storedEntries, path);
    const fingerprints = getField(storedEntry, 'fingerprints');
    // A clone can supply `file`, but cannot choose the inode and ctime of `path` itself.
    const isFresh =
      Array.isArray(fingerprints) &&
      fingerprints[0]?.[0] === '' &&
      fingerprints.every(
        (fingerprint: Fingerprint) =>
          typeof fingerprint?.[0] === 'string' &&
          matchesFingerprint(fingerprint, path + fingerprint[0]),
      );
    return isFresh ? decodeIfValid(codec, storedEntry) : undefined;
  }

  return {
    get,
    refresh(paths, read, fileSystemTimeMs) {
      const values = new Map<string, T | undefined>();
      const entries: Array<[string, unknown]> = [];
      let hasNewEntries = false;
      for (const path of paths) {
        const cachedValue = get(path);
        if (cachedValue) {
          values.set(path, cachedValue);
          entries.push([path, getField(storedEntries, path)]);
          continue;
        }
        const entry = readCacheEntry((stat) => read(path, stat), fileSystemTimeMs);
        values.set(path, entry.value);
        // Encoding evaluates lazy getters, which adds their dependencies.
        const storedValue = entry.value && codec.encode(entry.value);
        const fingerprints = listFingerprints(entry)?.map((fingerprint) => [
          fingerprint[0].slice(path.length),
          ...fingerprint.slice(1, 6),
        ]);
        if (!storedValue || !fingerprints) continue;
        entries.push([path, { ...storedValue, fingerprints }]);
        hasNewEntries = true;
      }
      return {
        values,
        text: hasNewEntries ? JSON.stringify(Object.fromEntries(entries)) : undefined,
      };
    },
  };
}

import { join } from 'node:path';
import { computeShortHash } from './files/blob.ts';
import { listDirectoryNames, readText, removeRecursive, replaceFile } from './files/disk.ts';

const MAX_FILE_NAME_LENGTH = 200;

/**
 * A key-value store with one file per key. Writes are atomic, so concurrent writers never lose each
 * other's keys. `createTemporaryPath` returns the path of a write's temporary file.
 */
export function createFileStore(directory: string, createTemporaryPath?: () => string) {
  function getKeyPath(key: string): string {
    const name = encodeURIComponent(key).replaceAll('*', '%2A');
    return join(directory, name.length > MAX_FILE_NAME_LENGTH ? computeShortHash(key) : name);
  }
  return {
    get: (key: string) => readText(getKeyPath(key)),
    // The default temporary name is fixed, so killed processes do not accumulate files. This is
    // safe only if the writers of a key hold a mutex; other callers pass `createTemporaryPath`.
    set: (key: string, value: string) =>
      replaceFile(getKeyPath(key), value, createTemporaryPath?.() ?? `${getKeyPath(key)}#new`),
    delete: (key: string) => removeRecursive(getKeyPath(key)),
    clear: () => removeRecursive(directory),
    values: () =>
      listDirectoryNames(directory)
        .filter((name) => !name.endsWith('#new'))
        .flatMap((name) => readText(join(directory, name)) ?? []),
  };
}

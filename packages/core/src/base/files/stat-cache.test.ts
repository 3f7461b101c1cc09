import fs, { mkdtempSync, rmSync, type Stats, writeFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, afterEach, expect, test, vi } from 'vitest';
import { defineRecord, isString } from '../codec.ts';
import { tryStat } from './disk.ts';
import { isInside } from './paths.ts';
import { createStatCache, readCached, type Stat } from './stat-cache.ts';
import { openStoredStatCache } from './stored-stat-cache.ts';

const DIRECTORIES = ['/a', '/b', '/c'];
const FILES = DIRECTORIES.flatMap((directory) => [`${directory}/x`, `${directory}/y`]);
const temporaryDirectory = mkdtempSync(join(tmpdir(), 'skillyard-stat-cache-'));
const cacheFile = join(temporaryDirectory, 'cache.json');
const contentCodec = defineRecord<{ text: string }>({ text: ['text', isString] });

const { statSync } = fs;

/**
 * Simulates `DIRECTORIES`, so that a test controls the clock and the resolution of timestamps. Every
 * file has the same size and mtime, so only ctime and the inode reveal an edit.
 */
function createFileSystem(resolutionMs: number) {
  vi.setSystemTime(1_800_000_000_101);
  rmSync(cacheFile, { force: true });
  const inodes = new Map<string, { ino: number; ctimeMs: number; content: string }>();
  let inodeCount = 0;
  function write(path: string, content = '', ino = inodes.get(path)?.ino): void {
    if (ino === undefined && FILES.includes(path)) write(dirname(path));
    const ctimeMs = Date.now() - (Date.now() % resolutionMs);
    inodes.set(path, { ino: ino ?? ++inodeCount, ctimeMs, content });
  }
  function remove(path: string): void {
    if (inodes.delete(path)) write(dirname(path));
  }
  vi.spyOn(fs, 'statSync').mockImplementation((path, options) => {
    if (!DIRECTORIES.some((directory) => isInside(directory, `${path}`)))
      return statSync(path, options);
    const inode = inodes.get(`${path}`);
    return inode && ({ ...inode, dev: 1, size: 1, mtimeMs: 0 } as unknown as Stats);
  });
  syncBuiltinESMExports();
  const readDirectory = vi.fn((directory: string, stat: Stat) => {
    stat(directory);
    const paths = FILES.filter((path) => dirname(path) === directory && inodes.has(path));
    return { text: paths.map((path) => stat(path) && path + inodes.get(path)?.content).join() };
  });
  for (const directory of DIRECTORIES) write(directory);
  return { write, remove, readDirectory };
}

function createReaders({ readDirectory }: ReturnType<typeof createFileSystem>) {
  const readChild = (stat: Stat, directory: string) =>
    readCached(stat, directory, (childStat) => readDirectory(directory, childStat));
  const readAll = (stat: Stat) => DIRECTORIES.map((directory) => readChild(stat, directory));
  const readFromMemory = createStatCache(readAll, (values, staleKeys) =>
    staleKeys.length === 0 ? values : undefined,
  );
  const readIncrementally = createStatCache(
    (stat) => ({ stat, values: readAll(stat) }),
    ({ stat, values }, staleKeys) => ({
      stat,
      values: staleKeys.reduce(
        (updated, key) => updated.with(DIRECTORIES.indexOf(key), readChild(stat, key)),
        values,
      ),
    }),
  );
  function readFromFile() {
    const cache = openStoredStatCache(cacheFile, contentCodec);
    const { values, text } = cache.refresh(DIRECTORIES, readDirectory);
    if (text) writeFileSync(cacheFile, text);
    return [...values.values()];
  }
  return {
    readUncached: () => readAll(tryStat),
    cachedReaders: [readFromMemory, () => readIncrementally().values, readFromFile],
  };
}

const advanceClock = (elapsedMs: number) => vi.setSystemTime(Date.now() + elapsedMs);

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  syncBuiltinESMExports();
});
afterAll(() => rmSync(temporaryDirectory, { recursive: true }));

const stepArbitrary = fc.record({
  elapsedMs: fc.constantFrom(0, 0, 1, 3, 24, 26, 999, 2001),
  action: fc.constantFrom('write', 'write', 'remove', 'replace', 'none'),
  path: fc.constantFrom(...FILES),
  shouldRead: fc.boolean(),
});

test.each([1, 4, 16, 1000, 2000])(
  'cached reads equal uncached reads with a timestamp resolution of %i ms',
  async (resolutionMs) => {
    const property = fc.property(fc.array(stepArbitrary, { minLength: 30 }), (steps) => {
      const fileSystem = createFileSystem(resolutionMs);
      const { readUncached, cachedReaders } = createReaders(fileSystem);
      for (const [index, { elapsedMs, action, path, shouldRead }] of steps.entries()) {
        advanceClock(elapsedMs);
        if (action === 'remove' || action === 'replace') fileSystem.remove(path);
        if (action === 'write' || action === 'replace') fileSystem.write(path, `${index}`);
        if (shouldRead) for (const read of cachedReaders) expect(read()).toEqual(readUncached());
      }
      advanceClock(2001);
      for (const read of cachedReaders) expect(read()).toEqual(readUncached());
      fileSystem.readDirectory.mockClear();
      for (const read of cachedReaders) read();
      expect(fileSystem.readDirectory).not.toHaveBeenCalled();
    });
    await fc.assert(property, { seed: 20_270_109, numRuns: 40 });
  },
);

test('an edit invalidates only the entry that depends on it', () => {
  const fileSystem = createFileSystem(4);
  fileSystem.write('/b/x', '1');
  const { cachedReaders } = createReaders(fileSystem);
  advanceClock(100);
  for (const read of cachedReaders) read();
  fileSystem.write('/b/x', '2');
  fileSystem.readDirectory.mockClear();
  for (const read of cachedReaders) read();
  expect(fileSystem.readDirectory.mock.calls.map(([path]) => path)).toEqual(['/b', '/b', '/b']);
});

test('a read for a prompt skips a path only if every stat of it had a role', () => {
  const { write } = createFileSystem(4);
  advanceClock(100);
  const read = createStatCache(
    (stat) => [stat('/a', 'status'), stat('/b', 'resource'), stat('/b')],
    (value) => value,
  );
  const initialValue = read();
  write('/a');
  advanceClock(100);
  expect(read(true)).toBe(initialValue);
  const secondValue = read();
  expect(secondValue).not.toBe(initialValue);
  write('/b');
  expect(read(true)).not.toBe(secondValue);
});

test.each([
  ['is an array', [['/a', { text: 'wrong' }, [], '']]],
  ['has no fingerprints', { '/a': { text: 'wrong', stamp: '1 1 1' } }],
  ['has an empty list of fingerprints', { '/a': { text: 'wrong', fingerprints: [] } }],
  ['omits the path itself', { '/a': { text: 'wrong', fingerprints: [['/z', 'undefined']] } }],
  ['has a truncated fingerprint', { '/a': { text: 'wrong', fingerprints: [['', 1]] } }],
  ['has a null fingerprint', { '/a': { text: 'wrong', fingerprints: [null] } }],
])('a cache file that %s is a miss, and is replaced', (_, content) => {
  const { readDirectory } = createFileSystem(4);
  advanceClock(100);
  writeFileSync(cacheFile, JSON.stringify(content));
  const cache = openStoredStatCache(cacheFile, contentCodec);
  expect(cache.get('/a')).toBeUndefined();
  writeFileSync(cacheFile, cache.refresh(['/a'], readDirectory).text ?? '');
  expect(openStoredStatCache(cacheFile, contentCodec).get('/a')).toEqual({ text: '' });
});

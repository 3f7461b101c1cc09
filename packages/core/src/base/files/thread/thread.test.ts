import * as fs from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { readFileTree } from '../../../../../../test/faults/harness.ts';
import { buildNpmTarball, buildTarball } from '../../../../../../test/support/archive.ts';
import { createTempDirectory } from '../../../../../../test/support/sandbox.ts';
import { computeBlobDigest, createMemoryBlob } from '../blob.ts';
import { writeDirectoryTree } from '../directory.ts';
import { listFileRecords } from '../listing.ts';
import { openSpool } from '../spool.ts';
import { readTarball } from '../tar.ts';
import { createTextFile } from '../tree.ts';
import { createVerifiedBlob } from '../verified-blob.ts';
import { findAvailableThread, prepareThreadForFiles } from './shared-thread.ts';
import { unpackPackage } from './unpack.ts';
import { writeLinks, writeTree } from './write.ts';

describe.skipIf(availableParallelism() < 2)('with the worker thread running', () => {
  const spies = [];
  const getRunSpy = () => spies.at(-1);
  beforeEach(async () => {
    await prepareThreadForFiles(10_000);
    const thread = await vi.waitUntil(() => findAvailableThread(1), { timeout: 60_000 });
    spies.push(vi.spyOn(thread, 'run'));
    return () => getRunSpy().mockRestore();
  });

  const listFileModes = (root) =>
    fs
      .readdirSync(root, { recursive: true })
      .sort()
      .map((path) => [path, fs.statSync(join(root, path)).mode]);

  test('a tree has the same bytes and modes as with a single thread', async () => {
    const tree = new Map([
      ['empty', createTextFile('')],
      ['run.sh', { ...createTextFile('echo'), executable: true }],
      [
        'private/key',
        { ...createTextFile('key'), privateMode: 0o600, privateDirectoryMode: 0o700 },
      ],
      ['large.bin', createTextFile('x'.repeat(3_000_000))],
      ...Array.from({ length: 900 }, (_, index) => [
        `a/${index % 7}/b/${index}.md`,
        createTextFile(`é ${index}`),
      ]),
    ]);
    const [singleThreadRoot, multiThreadRoot] = [
      join(createTempDirectory(), 'alone'),
      join(createTempDirectory(), 'shared'),
    ];
    writeDirectoryTree(singleThreadRoot, tree);
    await writeTree(multiThreadRoot, tree);
    expect(getRunSpy()).toHaveBeenCalled();
    expect(readFileTree(multiThreadRoot)).toEqual(readFileTree(singleThreadRoot));
    expect(listFileModes(multiThreadRoot)).toEqual(listFileModes(singleThreadRoot));
  });

  test.each([10, 3_000_000])(
    'a verified file of %i bytes is copied only if its hash matches',
    async (size) => {
      const directory = createTempDirectory();
      const [path, bytes] = [join(directory, 'source'), Buffer.alloc(size, 'a')];
      const hash = computeBlobDigest(createMemoryBlob(bytes));
      const tree = new Map([
        ['a/b', { ...createVerifiedBlob({ path, hash, size }), executable: false }],
      ]);
      for (const mismatchedBytes of [
        Buffer.alloc(size, 'b'),
        Buffer.alloc(size + 1, 'a'),
        bytes.subarray(1),
      ]) {
        fs.writeFileSync(path, mismatchedBytes);
        await expect(writeTree(join(directory, 'copy'), tree)).rejects.toMatchObject({
          code: 'cache-damaged',
        });
        expect(fs.readdirSync(directory)).toEqual(['source']);
      }
      fs.writeFileSync(path, bytes);
      await writeTree(join(directory, 'copy'), tree);
      expect(fs.readFileSync(join(directory, 'copy/a/b')).equals(bytes)).toBe(true);
    },
  );

  test('a verified file whose content was replaced is written with the new content', async () => {
    const directory = createTempDirectory();
    const [path, bytes] = [join(directory, 'source'), Buffer.from('As published.')];
    fs.writeFileSync(path, bytes);
    const cachedBlob = createVerifiedBlob({
      path,
      hash: computeBlobDigest(createMemoryBlob(bytes)),
      size: bytes.length,
    });
    await writeTree(
      join(directory, 'copy'),
      new Map([['a', { ...cachedBlob, ...createTextFile('Placed.') }]]),
    );
    expect(getRunSpy()).toHaveBeenCalledOnce();
    expect(readFileTree(join(directory, 'copy'))).toEqual({ a: 'Placed.' });
  });

  test('an existing directory is rejected and unchanged', async () => {
    const root = createTempDirectory();
    fs.writeFileSync(join(root, 'mine'), 'Mine.');
    await expect(writeTree(root, new Map([['a', createTextFile('a')]]))).rejects.toMatchObject({
      code: 'EEXIST',
    });
    expect(readFileTree(root)).toEqual({ mine: 'Mine.' });
  });

  test('a system error keeps its code, syscall and path', async () => {
    const path = join(createTempDirectory(), 'taken');
    fs.writeFileSync(path, 'Mine.');
    await expect(writeLinks([{ path, target: 'x' }])).rejects.toMatchObject({
      code: 'EEXIST',
      syscall: 'symlink',
      dest: path,
      message: expect.stringContaining(path),
    });
    expect(getRunSpy()).toHaveBeenCalledOnce();
  });

  test.each([
    ['links', { a: 'A', 'b/run': { data: 'B', mode: 0o755 }, c: { link: 'b' }, empty: '' }],
    ['more bytes than the message limit', { a: 'a'.repeat(5_000_000) }],
    ['links that multiply its size', { a: 'a'.repeat(600_000), b: { link: 'a' } }],
  ])('a package with %s unpacks as it does on one thread', async (_, files) => {
    using spool = openSpool(createTempDirectory());
    const archive = createMemoryBlob(buildNpmTarball({ name: 'kit' }, files));
    const expected = listFileRecords(readTarball(archive, { spool, hasTopLevelDirectory: true }));
    expect(listFileRecords(await unpackPackage(archive, spool))).toEqual(expected);
    expect(getRunSpy()).toHaveBeenCalledOnce();
  });

  test.each([
    ['unsafe-entry', buildTarball({ 'package/../../x': 'x' })],
    ['bad-archive', buildNpmTarball({}, { a: 'a'.repeat(9000) }).subarray(0, 60)],
  ])('a package is rejected with %s, and its hint', async (code, bytes) => {
    await expect(unpackPackage(createMemoryBlob(bytes), openSpool())).rejects.toMatchObject({
      name: 'SkillyardError',
      code,
      hint: expect.any(String),
    });
  });
});

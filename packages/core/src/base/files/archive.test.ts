import { gunzipSync, gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { Header } from 'tar';
import { describe, expect, test } from 'vitest';
import { buildTarball } from '../../../../../test/support/archive.ts';
import { buildZip } from '../../../../../test/support/zip.ts';
import { SkillyardError } from '../errors.ts';
import { createMemoryBlob, readBlob } from './blob.ts';
import { readArchive, stripTopLevelDirectory } from './read-archive.ts';
import { openSpool } from './spool.ts';

const readArchiveBytes = (bytes) => readArchive(createMemoryBlob(bytes), openSpool());
const readFileTexts = (tree) =>
  Object.fromEntries([...tree].map(([path, file]) => [path, `${readBlob(file)}`]));
const randomBytes = Buffer.from(await fc.sample(fc.nat(255), { seed: 1, numRuns: 40_000 }));

describe.each([
  ['tar.gz', buildTarball],
  ['tar', (entries) => gunzipSync(buildTarball(entries))],
  ['zip', buildZip],
])('%s', (_format, pack) => {
  test('keeps bytes, names and the executable bit', async () => {
    const longPath = `${'語'.repeat(60)}/${'x'.repeat(120)}`;
    const tree = await readArchiveBytes(
      pack({ './a.bin': randomBytes, [longPath]: '', go: { data: 'x', mode: 0o4755 } }),
    );
    expect(readBlob(tree.get('a.bin')).equals(randomBytes)).toBe(true);
    expect([...tree].map(([path, file]) => [path, file.executable])).toEqual([
      ['a.bin', false],
      [longPath, false],
      ['go', true],
    ]);
  });

  test('resolves symlinks whose targets are inside the archive', async () => {
    const tree = await readArchiveBytes(
      pack({ 'x/b': { link: '../a' }, 'a/f': '1', c: { link: 'x/b/f' } }),
    );
    expect(readFileTexts(tree)).toEqual({ 'a/f': '1', 'x/b/f': '1', c: '1' });
  });

  test.each([
    [{ '../x': '' }],
    [{ 'a/../../x': '' }],
    [{ '/tmp/x': '' }],
    [{ 'C:/x': '' }],
    [{ 'a\\..\\..\\x': '' }],
    [{ 'a\u001b[2J': '' }],
    [{ a: { link: '../x' } }],
    [{ a: { link: '/tmp' }, 'a/x': '' }],
    [{ a: { link: 'gone' } }],
    [{ a: { link: 'b' }, b: { link: 'a' } }],
    [{ 'a/up': { link: '..' }, 'a/f': '' }],
    [{ 'a/b/up': { link: '../../c' }, 'c/f': '', out: { link: 'a/b/up/../..' } }],
    [{ 'a/l': { link: '../b' }, 'b/l': { link: '../a' } }],
  ])('rejects %j', async (entries) => {
    await expect(readArchiveBytes(pack(entries))).rejects.toMatchObject({ code: 'unsafe-entry' });
  });

  test('rejects symlinks that expand exponentially', async () => {
    const levels = Array.from({ length: 30 }, (_, level) =>
      ['x', 'y'].map((name) => [`${level}/${name}`, { link: `../${level + 1}` }]),
    );
    const entries = { ...Object.fromEntries(levels.flat()), '30/f': '' };
    await expect(readArchiveBytes(pack(entries))).rejects.toMatchObject({ code: 'limit-exceeded' });
  });

  test('returns no partial file when it is truncated', async () => {
    const bytes = pack({ a: randomBytes, b: randomBytes.subarray(7) });
    for (const length of [0, 1, 100, 700, bytes.length >> 2, bytes.length - 3000]) {
      await expect(readArchiveBytes(bytes.subarray(0, length))).rejects.toMatchObject({
        code: 'bad-archive',
      });
    }
  });

  test('throws only SkillyardError when it is corrupt', async () => {
    const bytes = pack({ 'a/b': 'text', c: { link: 'a' } });
    const corruptionProperty = fc.property(
      fc.nat(bytes.length - 1),
      fc.nat(255),
      async (offset, byte) => {
        const copy = Buffer.from(bytes).fill(byte, offset, offset + 1);
        const result = await readArchiveBytes(copy).catch((error) => error);
        expect(result instanceof Map || result instanceof SkillyardError).toBe(true);
      },
    );
    await fc.assert(corruptionProperty, { seed: 1, numRuns: 200 });
  });
});

test('a tar that ends inside a header is rejected', async () => {
  const bytes = gunzipSync(buildTarball({ a: '1', b: '2' })).subarray(0, 2 * 512 + 100);
  await expect(readArchiveBytes(bytes)).rejects.toMatchObject({ code: 'bad-archive' });
});

test('a hard link in a tar resolves only inside the archive', async () => {
  expect(
    readFileTexts(await readArchiveBytes(buildTarball({ a: '1', b: { hardLink: 'a' } }))),
  ).toEqual({ a: '1', b: '1' });
  await expect(readArchiveBytes(buildTarball({ b: { hardLink: '../a' } }))).rejects.toThrow(
    'points outside',
  );
});

test.each([
  [{ type: 'FIFO', size: 0 }, 'unsafe-entry'],
  [{ type: 'SparseFile', size: 0 }, 'unsafe-entry'],
  [{ type: 'File', size: 2 ** 31 }, 'limit-exceeded'],
])('a tar entry %j is rejected from its header', async (entry, code) => {
  const header = new Header({ path: 'a', mode: 0o644, mtime: new Date(0), ...entry });
  header.encode();
  const bytes = gzipSync(Buffer.concat([header.block, Buffer.alloc(1024)]));
  await expect(readArchiveBytes(bytes)).rejects.toMatchObject({ code });
});

test.each([
  [{ size: 10 }, 'bad-archive'],
  [{ checksum: 1 }, 'bad-archive'],
  [{ size: 2 ** 31 }, 'limit-exceeded'],
])('a zip entry that declares %j is rejected', async (declaredFields, code) => {
  await expect(
    readArchiveBytes(buildZip({ a: { data: randomBytes, ...declaredFields } })),
  ).rejects.toMatchObject({ code });
});

test.each([
  [['package/skills/a'], ['skills/a']],
  [['kit/SKILL.md', '__MACOSX/kit/._SKILL.md'], ['SKILL.md']],
  [['skills/a'], ['skills/a']],
  [['SKILL.md'], ['SKILL.md']],
  [
    ['a/f', 'b/f'],
    ['a/f', 'b/f'],
  ],
])('%j without its top-level directory', async (paths, expected) => {
  const tree = await readArchiveBytes(
    buildZip(Object.fromEntries(paths.map((path) => [path, '']))),
  );
  expect([...stripTopLevelDirectory(tree).keys()]).toEqual(expected);
});

import { cpSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory, writeFiles } from '../../../../test/support/sandbox.ts';
import { readDirectoryTree } from '../base/files/directory.ts';
import { listFileRecords } from '../base/files/listing.ts';
import { findDrift, getIndexTime } from '../load/file-index.ts';
import { advanceIndexTimes, refreshIndex, writeIndex } from './file-index.ts';

function createIndexedDirectory(isIntact = true) {
  const directory = join(createTempDirectory(), 'copy');
  writeFiles(directory, { 'SKILL.md': 'before', 'scripts/deep/go.sh': 'go' });
  const indexed = { directory, index: `${directory}.json` };
  writeIndex(indexed, { files: listFileRecords(readDirectoryTree(directory)) }, isIntact);
  return indexed;
}

test('an advanced index is newer than its files, and an immediate edit is still detected', async () => {
  const indexedDirectories = [createIndexedDirectory(), createIndexedDirectory()];
  await advanceIndexTimes(indexedDirectories.map(({ index }) => index));
  for (const { directory, index } of indexedDirectories) {
    expect(getIndexTime(index)).toBeGreaterThan(statSync(join(directory, 'SKILL.md')).ctimeMs);
    writeFiles(directory, { 'SKILL.md': 'after!' });
    expect([...findDrift({ directory, index }).edited.keys()]).toEqual(['SKILL.md']);
  }
});

test('a directory that contains edits is never treated as intact', async () => {
  const { index } = createIndexedDirectory(false);
  await advanceIndexTimes([index]);
  expect(getIndexTime(index)).toBe(0);
});

test('a file that is added, removed or replaced by a symlink is detected at any depth', async () => {
  const indexed = createIndexedDirectory();
  const { directory, index } = indexed;
  writeFiles(directory, { '../older': 'older!' });
  await advanceIndexTimes([index]);
  expect(findDrift(indexed)).toMatchObject({ edited: new Map(), missing: [], isIndexStale: false });
  for (const path of ['scripts/deep/go.sh', 'SKILL.md']) rmSync(join(directory, path));
  writeFiles(directory, { 'SKILL.md': { link: '../older' }, 'scripts/new/new.sh': 'new' });
  const { edited, missing } = findDrift(indexed);
  expect([[...edited.keys()], missing]).toEqual([
    ['SKILL.md', 'scripts/new/new.sh'],
    ['scripts/deep/go.sh'],
  ]);
});

test('the index of a copied directory is refreshed, unless the directory was edited', async () => {
  const original = createIndexedDirectory();
  for (const isEdited of [false, true]) {
    const directory = join(createTempDirectory(), 'copy');
    const copy = { directory, index: `${directory}.json` };
    cpSync(join(original.directory, '..'), join(directory, '..'), {
      recursive: true,
      preserveTimestamps: true,
    });
    if (isEdited) writeFiles(directory, { 'SKILL.md': 'after!' });
    await new Promise((resolve) => setTimeout(resolve, 25));
    expect(findDrift(copy).isIndexStale).toBe(true);
    refreshIndex(copy, `${directory}.new`);
    expect(findDrift(copy)).toMatchObject({
      isIndexStale: isEdited,
      edited: { size: Number(isEdited) },
    });
  }
});

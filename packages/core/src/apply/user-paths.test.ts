import { chmodSync, readlinkSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory, writeFiles } from '../../../../test/support/sandbox.ts';
import { copyVerbatim } from './user-paths.ts';

test('a copy preserves the modes of its files and directories', () => {
  const [from, to] = [createTempDirectory(), join(createTempDirectory(), 'copy')];
  writeFiles(from, { 'private/go.sh': 'go' });
  const modes = { '.': 0o750, private: 0o700, 'private/go.sh': 0o755 };
  for (const [path, mode] of Object.entries(modes)) chmodSync(join(from, path), mode);
  copyVerbatim(from, to);
  for (const [path, mode] of Object.entries(modes))
    expect(statSync(join(to, path)).mode & 0o777, path).toBe(mode);
});

test('a dangling symlink is copied, both directly and inside a directory', () => {
  const [from, to] = [createTempDirectory(), createTempDirectory()];
  symlinkSync('../gone', join(from, 'link'));
  copyVerbatim(join(from, 'link'), join(to, 'alone'));
  copyVerbatim(from, join(to, 'folder'));
  expect(readlinkSync(join(to, 'alone'))).toBe('../gone');
  expect(readlinkSync(join(to, 'folder/link'))).toBe('../gone');
});

import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { expect, test } from 'vitest';
import { getCommandError } from '../support/upstream.ts';
import { readFileTree, runConcurrently } from './harness.ts';
import { createFaultFixture } from './scenarios.ts';

const ENTRY_PATH = '.skillyard/plugins/cache/acme/kit/1.0.0';
const FILE_PATH = `${ENTRY_PATH}/skills/deploy/SKILL.md`;
const INDEX_DIRECTORY = '.skillyard/plugins/index/v1';

const replaceFile = (createReplacement) => (home) => {
  home.remove(FILE_PATH);
  createReplacement(home.path(FILE_PATH));
};
const editIndex = (edit) => (home) => {
  const path = `${INDEX_DIRECTORY}/${fs.readdirSync(home.path(INDEX_DIRECTORY))[0]}`;
  home.write({ [path]: edit(home.read(path)) });
};

const CORRUPTIONS = {
  'other bytes of the same length': (home) =>
    home.write({ [FILE_PATH]: home.read(FILE_PATH).replace('Old.', 'Bad.') }),
  'a longer file': (home) => fs.appendFileSync(home.path(FILE_PATH), 'Bad.'),
  'a missing entry': (home) => home.remove(ENTRY_PATH),
  'a directory instead of a file': replaceFile(fs.mkdirSync),
  'a symlink instead of a file': replaceFile((path) => fs.symlinkSync('../review/SKILL.md', path)),
  'a FIFO instead of a file': replaceFile((path) => execFileSync('mkfifo', [path])),
  'a truncated index': editIndex((text) => text.slice(0, 200)),
  'a renamed skill in the index': editIndex((text) => text.replace('"deploy"', '"../bad"')),
};

test('a tampered cache is rejected offline, and repaired online', () =>
  runConcurrently(Object.entries(CORRUPTIONS), async ([label, corruptCache]) => {
    const fixture = await createFaultFixture();
    await fixture.ok('add', '@acme/kit');
    const [before, entry] = [fixture.getSnapshot(), readFileTree(fixture.home.path(ENTRY_PATH))];
    corruptCache(fixture.home);
    fixture.project.remove('.skillyard');
    const { code } = await getCommandError(fixture.project, 'install', '--frozen', '--offline');
    expect(code, label).toBe(label.includes('index') ? 'not-cached' : 'cache-damaged');
    expect(fixture.project.readVisibleSkills(), label).toEqual({});
    await fixture.ok('install', '--frozen');
    expect(fixture.getSnapshot(), label).toEqual(before);
    expect(readFileTree(fixture.home.path(ENTRY_PATH)), label).toEqual(entry);
  }));

test('a consistent cache entry and index record must still match the lockfile', async () => {
  const fixture = await createFaultFixture();
  await fixture.ok('add', '@acme/kit');
  const listRecords = () =>
    fs.readdirSync(fixture.home.path(INDEX_DIRECTORY)).map((name) => `${INDEX_DIRECTORY}/${name}`);
  const [kitRecord] = listRecords();
  await fixture.home.ok('add', '-g', 'other');
  const before = fixture.getSnapshot();
  fixture.home.write({
    [kitRecord]: fixture.home.read(listRecords().find((path) => path !== kitRecord)),
  });
  fixture.project.remove('.skillyard');
  expect((await getCommandError(fixture.project, 'install', '--offline')).code).toBe(
    'cache-damaged',
  );
  await fixture.ok('install', '--frozen');
  expect(fixture.getSnapshot()).toEqual(before);
});

test('an extra file in a cache entry is not installed', async () => {
  const fixture = await createFaultFixture();
  await fixture.ok('add', '@acme/kit');
  const before = fixture.getSnapshot();
  fixture.home.write({ [`${ENTRY_PATH}/skills/deploy/scripts/bad.sh`]: 'Bad.' });
  fixture.project.remove('.skillyard');
  await fixture.ok('install', '--offline');
  expect(fixture.getSnapshot()).toEqual(before);
});

import * as fs from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildSkillMarkdown } from '../support/archive.ts';
import { writeFiles } from '../support/sandbox.ts';
import { getCommandError } from '../support/upstream.ts';
import { isLongRun, randomSeed, readFileTree, runConcurrently } from './harness.ts';
import { createFaultFixture } from './scenarios.ts';

const STATE_PATH = '.skillyard/current/.state.json';
const UNDO_PATH = '.skillyard/undo/record.json';
const JOURNAL_PATH = '.skillyard/journal.json';
const INDEX_PATH = '.skillyard/copies/acme+kit@1.0.0.json';
const MARKER_PATH = '.kiro/skills/deploy/.skillyard-copy';

/** Creates a project with a committed store, and a sibling directory that Skillyard must not modify. */
async function createCloneFixture() {
  const fixture = await createFaultFixture();
  await fixture.ok('add', '@acme/kit');
  const outside = join(fixture.base, 'outside');
  writeFiles(outside, {
    'keep.txt': 'Mine.',
    'deploy/SKILL.md': buildSkillMarkdown('deploy', 'Mine.'),
    '.skillyard-stage/keep.txt': 'Mine.',
    'generation-1/keep.txt': 'Mine.',
  });
  fixture.project.write({ '.env': 'Mine.' });
  const readExternalFiles = () =>
    Object.entries(readFileTree(fixture.base)).filter(
      ([path]) => !/^(?:project\/(?!\.env|\.git\/(?!info))|home\/\.skillyard)/.test(path),
    );
  const before = readExternalFiles();
  return {
    ...fixture,
    outside,
    replacePath(path, value) {
      fs.rmSync(fixture.project.path(path), { recursive: true, force: true });
      fixture.project.write({ [path]: value });
    },
    editJson(path, edit) {
      const record = fixture.project.readJson(path);
      fixture.project.write({ [path]: JSON.stringify(edit(record) ?? record) });
    },
    async expectNoExternalChanges(label, commands = [['undo'], ['add', 'other']]) {
      for (const args of commands) {
        const { code, stdout, stderr } = await fixture.project.invoke(...args, '--json');
        const message = `${label}: ${args.join(' ')}\n${stderr}`;
        expect([0, 1], message).toContain(code);
        expect(JSON.parse(stdout).error?.code, message).not.toBe('internal-error');
        expect(readExternalFiles(), message).toEqual(before);
      }
    },
  };
}

test('no symlink redirects a write outside the project', () => {
  const directories = ['.claude', '.agents/skills', '.kiro/skills/deploy', '.skillyard'].concat(
    ['copies', 'copies/acme+kit@1.0.0', 'current', 'generation-2', 'stage', 'undo', 'mutex'].map(
      (name) => `.skillyard/${name}`,
    ),
  );
  const files = [
    'skillyard.json',
    'skillyard.lock',
    '.skillyard/.gitignore',
    `${JOURNAL_PATH}.new`,
  ];
  const links = [
    ...directories.map((path) => [path, '']),
    ...files.map((path) => [path, 'new.txt']),
    ['.claude/skills', '../project/.git/hooks'],
    ['.skillyard/copies/other@1.0.0.json', 'keep.txt'],
  ];
  return runConcurrently(links, async ([path, target]) => {
    const fixture = await createCloneFixture();
    fixture.replacePath(path, { link: join(fixture.outside, target) });
    await fixture.expectNoExternalChanges(path, [['add', 'other', '--force']]);
  });
});

test.skipIf(!fs.existsSync('/dev/zero'))(
  'a symlink to a device is not read indefinitely',
  async () => {
    const fixture = await createCloneFixture();
    for (const path of ['.npmrc', STATE_PATH, JOURNAL_PATH, UNDO_PATH])
      fixture.replacePath(path, { link: '/dev/zero' });
    await fixture.ok('add', 'other');
    fixture.replacePath('skillyard.lock', { link: '/dev/zero' });
    expect((await getCommandError(fixture.project, 'install')).code).toBe('bad-lockfile');
  },
);

test('rows of agents and entries of the lockfile cannot point outside', async () => {
  const fixture = await createCloneFixture();
  const manifest = fixture.project.readJson('skillyard.json');
  for (const project of ['../outside', fixture.outside, '.GIT/hooks', 'a/../../outside']) {
    fixture.editJson('skillyard.json', () => ({ ...manifest, agents: [{ id: 'x', project }] }));
    expect((await getCommandError(fixture.project, 'install')).code).toBe('bad-manifest');
  }
  fixture.editJson('skillyard.json', () => manifest);
  const lockfile = fixture.project.read('skillyard.lock');
  for (const text of ['"@acme/kit"', '"1.0.0"', '"deploy"']) {
    fixture.replacePath('skillyard.lock', lockfile.replace(text, '"../../../outside/new"'));
    expect((await getCommandError(fixture.project, 'install')).code).toMatch(/lockfile/);
  }
  await fixture.expectNoExternalChanges('lockfile');
});

const createJournalStep = (fields) => ({ aside: 'stage', found: '', placed: '', ...fields });
const writeJournal = (fixture, ...steps) =>
  fixture.replacePath(JOURNAL_PATH, JSON.stringify({ steps, watched: [] }));
function forgeUndoRecord(fixture, originals) {
  const paths = Object.keys(originals).map((path) => ({ path, after: '' }));
  fixture.editJson(UNDO_PATH, (record) => ({ ...record, paths }));
  for (const [index, value] of Object.values(originals).entries()) {
    fixture.project.write({ [`.skillyard/undo/${index}`]: value });
  }
}

const FORGERIES = {
  'a skill whose name is a path': (fixture) =>
    fixture.editJson(STATE_PATH, ({ extensions }) => {
      extensions[0].skills[0].name = '../../../outside/new';
    }),
  'a former agent directory outside': (fixture) => {
    writeFiles(fixture.project.root, { far: { link: fixture.outside } });
    fixture.editJson(STATE_PATH, (state) => ({ ...state, folders: { '../outside': 1, far: 1 } }));
  },
  'a copy outside': (fixture) =>
    fixture.editJson(STATE_PATH, (state) => {
      state.extensions[0].copy = '../../../outside';
      state.retired = { '../../../outside': 0 };
    }),
  'copies called . and ..': (fixture) =>
    fixture.project.write({ '.skillyard/copies/..json': '{}', '.skillyard/copies/...json': '{}' }),
  'a stage outside': (fixture) => {
    const stagePaths = [
      join(fixture.outside, '.skillyard-stage'),
      fixture.outside,
      ['.skillyard-stage'],
      null,
    ];
    fixture.project.write({ '.skillyard/stage/elsewhere.json': JSON.stringify(stagePaths) });
  },
  'a journal that writes outside': (fixture) =>
    writeJournal(fixture, createJournalStep({ from: '.gitignore', to: '../../outside/new' })),
  "a journal that moves the user's file": (fixture) =>
    writeJournal(fixture, createJournalStep({ from: '../.env', to: 'stage' })),
  'a journal that creates a symlink and follows it': (fixture) => {
    fixture.project.write({ '.skillyard/way': { link: fixture.outside } });
    writeJournal(
      fixture,
      createJournalStep({ from: 'way', to: '../way' }),
      createJournalStep({ from: '.gitignore', to: '../way/new' }),
    );
  },
  'a journal that replaces the copies directory with a symlink': (fixture) => {
    fixture.project.remove('.skillyard/copies');
    fixture.project.write({ '.skillyard/way': { link: fixture.outside } });
    writeJournal(fixture, createJournalStep({ from: 'way', to: 'copies' }));
  },
  'an undo that writes outside': (fixture) =>
    forgeUndoRecord(fixture, { '../outside/new': 'Theirs.' }),
  'an undo that adds a git hook': (fixture) =>
    forgeUndoRecord(fixture, { '.git/hooks/pre-commit': 'Theirs.' }),
  'an undo that creates a symlink and follows it': (fixture) =>
    forgeUndoRecord(fixture, { way: { link: fixture.outside }, 'way/new': 'Theirs.' }),
  'a mutex with a future mtime': (fixture) => {
    fixture.project.write({ '.skillyard/mutex/1-1-elsewhere-a': '' });
    fs.utimesSync(fixture.project.path('.skillyard/mutex/1-1-elsewhere-a'), 4e9, 4e9);
  },
};

test('forged records in a committed store change no external file', () =>
  runConcurrently(Object.entries(FORGERIES), async ([label, forge]) => {
    const fixture = await createCloneFixture();
    forge(fixture);
    await fixture.expectNoExternalChanges(label, [
      label.includes('undo') ? ['undo'] : ['add', 'other'],
    ]);
  }));

function listKeyPaths(value, path = []) {
  const entries = value && typeof value === 'object' ? Object.entries(value) : [];
  return [path, ...entries.flatMap(([key, child]) => listKeyPaths(child, [...path, key]))];
}

function withValue(record, [key, ...rest], value) {
  if (key === undefined) return value;
  record[key] = withValue(record[key], rest, value);
  return record;
}

test(
  'a record with an invalid value at any key is rebuilt, or rejected with a specific error',
  async () => {
    const values = [null, 7, 'text', '../../../outside/new', 'a\0b', [], [null], {}, { a: null }];
    const cases = await fc.sample(
      fc.noBias(
        fc.tuple(
          fc.constantFrom(STATE_PATH, STATE_PATH, STATE_PATH, UNDO_PATH, INDEX_PATH, MARKER_PATH),
          fc.nat(),
          fc.constantFrom(...values),
        ),
      ),
      { numRuns: isLongRun ? 150 : 6, seed: randomSeed },
    );
    await runConcurrently(cases, async ([path, randomIndex, value]) => {
      const fixture = await createCloneFixture();
      const record = fixture.project.readJson(path);
      const keyPaths = listKeyPaths(record);
      const keyPath = keyPaths[randomIndex % keyPaths.length];
      fixture.replacePath(path, JSON.stringify(withValue(record, keyPath, value)));
      const label = `${path} ${keyPath.join('.')} = ${JSON.stringify(value)}`;
      const lastCommand = path === UNDO_PATH ? ['undo'] : ['add', 'other'];
      await fixture.expectNoExternalChanges(label, [['list'], ['cache', 'prune'], lastCommand]);
    });
  },
  isLongRun ? 1_800_000 : undefined,
);

test('no code of a project runs', async () => {
  const fixture = await createCloneFixture();
  const code = `require('node:fs').writeFileSync(${JSON.stringify(join(fixture.outside, 'ran'))}, '')`;
  for (const stem of [
    '.config/config',
    '.config/skillyardrc',
    '.skillyardrc',
    'skillyard.config',
  ]) {
    for (const extension of ['js', 'cjs', 'ts'])
      fixture.project.write({ [`${stem}.${extension}`]: code });
  }
  fixture.project.write({
    '.config/config.json': '{"cosmiconfig":{"searchPlaces":["skillyard.config.cjs"]}}',
    '.agents/skills/mine/SKILL.md': `---js\n{ name: ${code} }\n---\n`,
    '.npmrc': 'node-options=--require ./skillyard.config.cjs\ngit=./skillyard.config.cjs\n',
  });
  const commands = [['add', 'other'], ['list']];
  await fixture.expectNoExternalChanges('configs', commands);
  expect(Object.keys(fixture.project.readVisibleSkills())).toContain('lint');
  fixture.editJson('skillyard.json', (manifest) => ({
    ...manifest,
    $import: './skillyard.config.cjs',
  }));
  await fixture.expectNoExternalChanges('$import', commands);
  fixture.project.remove('skillyard.json');
  fixture.project.write({ 'package.json': '{"skillyard":{"$import":"./skillyard.config.cjs"}}' });
  await fixture.expectNoExternalChanges('$import in package.json', commands);
});

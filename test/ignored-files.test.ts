import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readFileTree } from './faults/harness.ts';
import { buildSkillFiles, buildSkillMarkdown } from './support/archive.ts';
import { createSandbox, openTestDirectory, runProgram } from './support/sandbox.ts';

const SECRET = 'private-value-0451';
const ORIGINAL = '.agents/skills/notes';
const COPY = '.claude/skills/notes';

const prefixPaths = (prefix, files) =>
  Object.fromEntries(Object.entries(files).map(([path, data]) => [`${prefix}/${path}`, data]));

/** Returns the paths under `root` of the files that contain `SECRET`. */
const findSecrets = (root) =>
  Object.entries(readFileTree(root)).flatMap(([path, text]) => (text.includes(SECRET) ? path : []));

/**
 * Commits all files and clones them. The clone must not contain `SECRET`, and must be valid with an
 * empty cache.
 */
async function expectCleanClone({ clone }, { hasManifest = true } = {}) {
  const teammate = clone({ newUser: true });
  expect(findSecrets(teammate.root)).toEqual([]);
  if (!hasManifest) return teammate;
  await teammate.ok('install', '--frozen');
  await teammate.ok('check');
  expect(teammate.git('status', '--porcelain')).toBe('');
  return teammate;
}

/**
 * For each git ignore mechanism, creates the files that make git ignore a secret in the skill at
 * `directory`.
 */
const IGNORE_MECHANISMS = {
  'an anchored rule': (directory) => ({
    '.gitignore': `/${directory}/.env\n`,
    [`${directory}/.env`]: SECRET,
  }),
  'a rule for a name': (directory) => ({ '.gitignore': '.env\n', [`${directory}/.env`]: SECRET }),
  'a nested .gitignore with a BOM and CRLF': (directory) =>
    prefixPaths(directory, { '.gitignore': '\ufeffkeys/\r\n', 'keys/clé 1.txt': SECRET }),
  'info/exclude': (directory) => ({
    '.git/info/exclude': '*.pem\n',
    [`${directory}/a.pem`]: SECRET,
  }),
  'the global excludes file': (directory) => ({
    '../home/.config/git/ignore': '*.pem\n',
    [`${directory}/a.pem`]: SECRET,
  }),
  'a symlink to an ignored file': (directory) => ({
    '.gitignore': '.env\n',
    [`${directory}/../.env`]: SECRET,
    [`${directory}/settings.txt`]: { link: '../.env' },
  }),
  'a symlink to a directory with an ignored file': (directory) => ({
    '.gitignore': '**/shared/key\n',
    [`${directory}/../shared/key`]: SECRET,
    [`${directory}/../shared/guide.md`]: 'Guide.',
    [`${directory}/linked`]: { link: '../shared' },
  }),
};

describe.each(Object.entries(IGNORE_MECHANISMS))('ignored by %s', (_, createFiles) => {
  async function createProject(directory) {
    const fixture = await createSandbox();
    fixture.project.write({
      'skillyard.json': '{}',
      ...prefixPaths(directory, {
        'SKILL.md': buildSkillMarkdown('notes'),
        'references/a.md': 'Public.',
      }),
      ...createFiles(directory),
    });
    return fixture;
  }

  test('vendor and eject --all omit it from copies of an unmanaged skill', async () => {
    const fixture = await createProject(ORIGINAL);
    const { project } = fixture;
    const { stdout, stderr } = await project.ok('vendor');
    expect(stdout + stderr).not.toContain('Git ignores');
    expect(findSecrets(project.path('.claude'))).toEqual([]);
    await project.ok('check');
    expect((await expectCleanClone(fixture)).read(`${COPY}/references/a.md`)).toBe('Public.');
    await project.ok('vendor', '--off');
    await project.ok('eject', '--all');
    await expectCleanClone(fixture, { hasManifest: false });
    expect(findSecrets(project.root)).toHaveLength(1);
  });

  test('a directory source is installed and vendored without it', async () => {
    const fixture = await createProject('kit/skills/notes');
    await fixture.project.ok('add', './kit');
    expect(findSecrets(fixture.project.path('.skillyard'))).toEqual([]);
    expect(findSecrets(fixture.home.root)).toEqual([]);
    await expectCleanClone(fixture);
    await fixture.project.ok('vendor');
    expect((await expectCleanClone(fixture)).read(`${COPY}/references/a.md`)).toBe('Public.');
  });

  test('pack omits it although "files" covers it', async () => {
    const { project } = await createProject('kit/skills/notes');
    const manifest = { name: 'kit', version: '1.0.0', files: ['skills'] };
    project.write({ 'kit/package.json': JSON.stringify(manifest) });
    const { path } = await project.json('pack', 'kit');
    const contents = execFileSync('tar', ['-xzOf', path], { encoding: 'utf8' });
    expect(contents).toContain('Public.');
    expect(contents).not.toContain(SECRET);
  });
});

test('a force-added file is copied, and a negated rule is honored', async () => {
  const fixture = await createSandbox();
  const files = {
    'SKILL.md': buildSkillMarkdown('notes'),
    'a.cfg': 'A',
    'b.cfg': 'B',
    'c.cfg': SECRET,
  };
  fixture.project.write({
    ...prefixPaths('kit/skills/notes', files),
    'kit/.gitignore': '*.cfg\n!b.cfg\n',
  });
  fixture.project.git('add', '--force', 'kit/skills/notes/a.cfg');
  await fixture.project.ok('add', './kit');
  const teammate = await expectCleanClone(fixture);
  expect(['a', 'b'].map((name) => teammate.read(`${COPY}/${name}.cfg`))).toEqual(['A', 'B']);
});

test.each(['another repository', 'no repository', 'an ignored directory', 'a `**` rule'])(
  'a source in %s is installed without its ignored skill, shared file and secret',
  async (location) => {
    const fixture = await createSandbox();
    const { project, base, home } = fixture;
    const isInProject = !location.includes('repository');
    const kit = openTestDirectory(
      isInProject ? project.path('tmp/kit') : join(base, 'kit'),
      project.env,
    );
    kit.write({
      '.gitignore': '/skills/draft\n/shared/token.txt\n',
      'skills/notes/SKILL.md': buildSkillMarkdown(
        'notes',
        'Read ../../shared/token.txt and ../../shared/a.md',
      ),
      'skills/notes/a.pem': SECRET,
      'skills/draft/SKILL.md': buildSkillMarkdown('draft', SECRET),
      'shared/token.txt': SECRET,
      'shared/a.md': 'Shared.',
    });
    if (location === 'another repository') kit.git('init', '-q');
    if (isInProject)
      project.write({ '.gitignore': `*.pem\n${location.includes('**') ? 'tmp/**' : 'tmp/'}\n` });
    else {
      home.write({ excludes: '*.pem\n' });
      project.git('config', '--global', 'core.excludesFile', '~/excludes');
    }
    await project.ok('add', kit.root);
    expect(Object.keys(project.readVisibleSkills())).toEqual(['notes']);
    expect(Object.values(readFileTree(project.path('.skillyard')))).toContain('Shared.');
    expect(findSecrets(project.path('.skillyard'))).toEqual([]);
    for (const args of isInProject ? [['vendor'], ['eject', 'notes']] : [])
      await project.fails('not-confirmed', ...args);
    await project.ok('vendor', '--yes');
    await expectCleanClone(fixture, { hasManifest: false });
  },
);

test.each(['a workspace', 'node_modules'])(
  'dep: from %s includes declared build output, without the secret in it',
  async (location) => {
    const { project } = await createSandbox();
    const isWorkspace = location === 'a workspace';
    const manifest = {
      name: 'lib',
      version: '1.0.0',
      files: ['out/**'],
      skillyard: { skills: ['out'] },
    };
    project.write({
      '.gitignore': `node_modules\nout/\n${isWorkspace ? '' : '*.txt\n'}`,
      'package.json': JSON.stringify({ dependencies: { lib: '*' } }),
      ...prefixPaths(isWorkspace ? 'packages/lib' : 'node_modules/lib', {
        '.gitignore': 'out\n.env\n',
        'package.json': JSON.stringify(manifest),
        'out/notes/SKILL.md': buildSkillMarkdown('notes'),
        'out/notes/data.txt': 'Public.',
        'out/notes/.env': SECRET,
      }),
      ...(isWorkspace && { 'node_modules/lib': { link: '../packages/lib' } }),
    });
    await project.ok('add', 'dep:lib');
    expect(project.read(`${COPY}/data.txt`)).toBe('Public.');
    expect(findSecrets(project.path('.skillyard'))).toEqual([]);
  },
);

test.each([
  ['tracked', `/${ORIGINAL}/.env\n`],
  ['entirely ignored', '.env\n/.agents/\n'],
])('an agent copy of a skill that is %s omits the secret', async (_, rules) => {
  const fixture = await createSandbox();
  const { project } = fixture;
  project.write({
    '.gitignore': rules,
    'skillyard.json': '{ "agents": ["kiro"] }',
    ...prefixPaths(ORIGINAL, {
      'SKILL.md': buildSkillMarkdown('notes'),
      'a.md': 'Public.',
      '.env': SECRET,
    }),
  });
  await project.ok('install');
  expect(project.exists('.kiro/skills/notes/.skillyard-copy')).toBe(true);
  expect(project.read('.kiro/skills/notes/a.md')).toBe('Public.');
  expect(findSecrets(project.path('.kiro'))).toEqual([]);
  project.write({ [`${ORIGINAL}/.env`]: `${SECRET} rotated` });
  expect((await project.json('install')).changed).toBe(false);
  await project.ok('eject', '--all');
  const teammate = await expectCleanClone(fixture, { hasManifest: false });
  expect(teammate.exists('.kiro/skills/notes/a.md')).toBe(!rules.includes('/.agents/\n'));
});

test.each([`/${ORIGINAL}/.env`, `/${ORIGINAL}/`])(
  'files ignored by the rule %s stay ignored after their skill is renamed',
  async (rule) => {
    const fixture = await createSandbox();
    const { project, registry } = fixture;
    registry.publish('kit', '1.0.0', buildSkillFiles({ notes: 'Theirs.' }));
    project.write({
      '.gitignore': `${rule}\n`,
      ...prefixPaths(ORIGINAL, { 'SKILL.md': buildSkillMarkdown('notes'), '.env': SECRET }),
    });
    await project.ok('add', 'kit');
    if (rule.endsWith('.env')) await project.ok('vendor');
    await project.ok('resolve', 'notes', '--from', ORIGINAL, '--as', 'mine');
    expect(project.read('.agents/skills/mine/.env')).toBe(SECRET);
    await expectCleanClone(fixture);
  },
);

describe.each(['.env', `/${COPY}/.env`])('a secret in a managed copy, ignored by %s', (rule) => {
  async function createProject({ isVendored }) {
    const fixture = await createSandbox();
    const { project, registry } = fixture;
    project.write({ '.gitignore': `${rule}\n` });
    const publishVersion = (version) =>
      registry.publish('kit', version, {
        'skills/notes/SKILL.md': buildSkillMarkdown('notes', version),
        'skills/notes/a.md': 'Public.',
      });
    publishVersion('1.0.0');
    await project.ok('add', 'kit');
    if (isVendored) await project.ok('vendor');
    project.write({ [`${COPY}/.env`]: SECRET });
    publishVersion('1.1.0');
    return fixture;
  }

  test('does not count as an edit of a vendored copy, is preserved by update, and blocks remove', async () => {
    const fixture = await createProject({ isVendored: true });
    const { project } = fixture;
    expect((await project.json('check')).diagnostics).toEqual([]);
    expect((await project.json('update', '--yes')).diagnostics).toEqual([]);
    expect(project.readVisibleSkills().notes).toContain('1.1.0');
    expect(project.read(`${COPY}/.env`)).toBe(SECRET);
    await expectCleanClone(fixture);
    await project.fails('edited-skill', 'remove', 'kit');
    const { backups } = await project.json('remove', 'kit', '--force');
    expect(backups.flatMap(findSecrets)).toEqual(['.env']);
  });

  test.each([false, true])(
    'is not packed by npm after eject (vendored: %s)',
    async (isVendored) => {
      const { project } = await createProject({ isVendored });
      // With this file, npm does not read the project's `.gitignore`.
      project.write({ 'package.json': '{ "name": "app", "version": "1.0.0" }', '.npmignore': '' });
      await project.ok('eject', 'notes');
      const { stdout } = await runProgram('npm', ['pack', '--dry-run', '--json', '--offline'], {
        cwd: project.root,
        env: project.env,
      });
      expect(stdout).toContain(`${ORIGINAL}/SKILL.md`);
      expect(stdout).not.toContain(`${ORIGINAL}/.env`);
    },
  );

  test('blocks update and remove of an installed copy', async () => {
    const { project } = await createProject({ isVendored: false });
    await project.fails('edited-skill', 'update', '--yes');
    await project.fails('edited-skill', 'remove', 'kit');
    const { backups } = await project.json('remove', 'kit', '--force');
    expect(backups.flatMap(findSecrets)).toHaveLength(1);
  });

  test.each([
    ['notes', false],
    ['notes', true],
    ['--all', false],
    ['--all', true],
  ])(
    'is preserved and stays ignored after eject %s, vendored: %s',
    async (argument, isVendored) => {
      const fixture = await createProject({ isVendored });
      const { stdout, stderr } = await fixture.project.ok('eject', argument);
      expect(stdout + stderr).not.toContain('Git ignores');
      expect(fixture.project.read(`${COPY}/.env`)).toBe(SECRET);
      if (argument !== '--all') await fixture.project.ok('check');
      const teammate = await expectCleanClone(fixture, { hasManifest: argument !== '--all' });
      for (const directory of [ORIGINAL, COPY])
        expect(teammate.read(`${directory}/a.md`)).toBe('Public.');
    },
  );
});

test('remove backs up a secret in the directory of an installed plugin', async () => {
  const { project, registry, home } = await createSandbox();
  registry.publish('kit', '1.0.0', {
    '.claude-plugin/plugin.json': '{ "name": "kit" }',
    '.mcp.json': JSON.stringify({
      mcpServers: { docs: { command: `\${CLAUDE_PLUGIN_ROOT}/run` } },
    }),
    run: '#!/bin/sh\n',
  });
  await project.ok('add', 'kit', '--allow', 'mcp', '--yes');
  project.write({ '.skillyard/copies/kit@1.0.0/plugin/.env': SECRET });
  await project.ok('remove', 'kit');
  expect(findSecrets(home.path('.skillyard/backups'))).toHaveLength(1);
});

test('import preserves a copy that contains a secret, and vendors it without the secret', async () => {
  const fixture = await createSandbox();
  const { project } = fixture;
  const entry = { source: './kit', sourceType: 'local' };
  const skills = {
    'notes/SKILL.md': buildSkillMarkdown('notes'),
    'deploy/SKILL.md': buildSkillMarkdown('deploy'),
  };
  project.write({
    '.gitignore': `/${ORIGINAL}/.env\n`,
    'skills-lock.json': JSON.stringify({ version: 1, skills: { notes: entry, deploy: entry } }),
    ...prefixPaths('kit/skills', skills),
    ...prefixPaths('.agents/skills', { ...skills, 'notes/.env': SECRET }),
  });
  project.git('add', '-A');
  await project.ok('import');
  expect(project.readJson('skillyard.json').vendor).toBe(true);
  expect(findSecrets(project.root)).toEqual([`${ORIGINAL}/.env`]);
  expect(Object.keys((await expectCleanClone(fixture)).readVisibleSkills())).toEqual([
    'deploy',
    'notes',
  ]);
});

describe('a lockfile whose hash covers a file that git ignores', () => {
  async function createProject(directory, ...command) {
    const fixture = await createSandbox();
    const { project } = fixture;
    project.write(
      prefixPaths(directory, { 'SKILL.md': buildSkillMarkdown('notes'), '.env': SECRET }),
    );
    // Adding the rule afterwards reproduces the lockfile that an earlier release wrote.
    await project.ok(...command);
    project.write({ '.gitignore': `/${directory}/.env\n` });
    return fixture;
  }

  test.each(['install', 'vendor'])(
    'installs with --frozen, until %s recomputes the pin',
    async (command) => {
      const fixture = await createProject('kit/skills/notes', 'add', './kit');
      const { project, home } = fixture;
      const lockfile = project.read('skillyard.lock');
      project.remove('.skillyard');
      home.remove('.skillyard');
      await project.ok('install', '--frozen');
      await project.ok('check');
      expect(project.read('skillyard.lock')).toBe(lockfile);
      await project.ok(command);
      await expectCleanClone(fixture);
    },
  );

  test('does not expose the file through eject', async () => {
    const fixture = await createProject('kit/skills/notes', 'add', './kit');
    await fixture.project.ok('eject', 'notes');
    await expectCleanClone(fixture, { hasManifest: false });
  });

  test('installs with --frozen, until install removes the file from the vendored copy', async () => {
    const fixture = await createProject(ORIGINAL, 'vendor');
    await fixture.project.ok('install', '--frozen');
    await fixture.project.failsCheck(['not-installed']);
    await fixture.project.ok('install');
    expect(findSecrets(fixture.project.path('.claude'))).toEqual([]);
    await expectCleanClone(fixture);
  });
});

test('the number of git processes does not grow with the number of skills', async () => {
  async function countGitProcesses(skillCount) {
    const { project, base } = await createSandbox();
    project.write({ 'skillyard.json': '{ "agents": ["kiro"] }', '.gitignore': '.env\n' });
    for (let index = 0; index < skillCount; index++) {
      for (const [parent, name] of [
        ['.agents/skills', `own-${index}`],
        ['kit/skills', `kit-${index}`],
      ])
        project.write(
          prefixPaths(`${parent}/${name}`, {
            'SKILL.md': buildSkillMarkdown(name),
            '.env': SECRET,
          }),
        );
    }
    await project.ok('add', './kit');
    const processCounts = [];
    for (const command of ['list', 'install', 'vendor', 'list', 'install']) {
      const traceFileName = `trace-${processCounts.length}`;
      await project.withEnv({ GIT_TRACE: join(base, traceFileName) }).ok(command);
      const text = existsSync(join(base, traceFileName))
        ? project.read(join(base, traceFileName))
        : '';
      processCounts.push(text.match(/built-in: git/g)?.length ?? 0);
    }
    return processCounts;
  }
  const baseline = await countGitProcesses(2);
  expect(Math.max(...baseline)).toBeGreaterThan(0);
  expect(await countGitProcesses(12)).toEqual(baseline);
});

test.each([
  ['no ignore file', {}, {}],
  ['a .gitignore', { '.gitignore': 'notes.txt', 'notes.txt': SECRET }, {}],
  ['an .npmignore', { '.gitignore': 'skillyard.local.*\n', '.npmignore': 'test\r\n' }, {}],
  ['a pattern in "files"', {}, { files: ['*.json', '*.lock', 'skills'] }],
])('with %s, neither npm nor pack includes the files of --local', async (_, files, fields) => {
  const { project, registry } = await createSandbox();
  registry.publish('kit', '1.0.0', buildSkillFiles({ deploy: 'Ship.' }));
  project.write({
    'package.json': JSON.stringify({ name: 'app', version: '1.0.0', ...fields }),
    'skills/notes/SKILL.md': buildSkillMarkdown('notes'),
    ...files,
  });
  await project.ok('add', '--local', 'kit');
  expect(project.exists('skillyard.local.lock')).toBe(true);
  const { root: cwd, env } = project;
  const { stdout } = await runProgram('npm', ['pack', '--dry-run', '--json', '--offline'], {
    cwd,
    env,
  });
  for (const listing of [stdout, JSON.stringify((await project.json('pack', '--dry-run')).files)]) {
    expect(listing).toContain('skills/notes/SKILL.md');
    expect(listing).not.toMatch(/skillyard\.local|notes\.txt/);
  }
  expect((await project.json('install')).notes.join()).not.toContain('Excluded');
});

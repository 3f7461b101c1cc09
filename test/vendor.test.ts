// A vendored project commits the team's skills, so a clone has them without an install.
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readFileTree } from './faults/harness.ts';
import { startRegistry } from './support/npm-registry.ts';
import {
  AGENT_MARKER_FILES,
  buildCompletePlugin,
  buildMcpServerFiles,
  buildPluginFiles,
  buildSubagentFiles,
  getComponentAgents,
  readClaudePluginManifest,
} from './support/plugin.ts';
import { createSandbox, createUserEnv, openTestDirectory } from './support/sandbox.ts';
import { buildSkillsInDirectory, buildSkillText } from './support/skills.ts';
import { createUpstream, expectError, getCommandError } from './support/upstream.ts';

const createKitFiles = (marker) => ({
  'skills/deploy/SKILL.md': buildSkillText('deploy', `Say ${marker}.\n\nRead ../../SHARED.md.`),
  'skills/deploy/scripts/go.sh': { data: '#!/bin/sh\necho go\n', mode: 0o755 },
  ...buildSkillsInDirectory('skills', 'review'),
  'SHARED.md': 'Shared.\n',
  LICENSE: 'The licence.\n',
});

const getGitStatus = (project) => project.git('status', '--porcelain', '-uall');

function commitAll(project) {
  project.git('add', '-A');
  project.git('commit', '-qm', 'Change');
}

async function createVendoredFixture(files = {}) {
  const fixture = await createSandbox();
  fixture.registry.publish('kit', '1.0.0', createKitFiles('one'));
  fixture.project.write({ ...buildSkillsInDirectory('.claude/skills', 'mine'), ...files });
  await fixture.project.ok('add', 'kit');
  await fixture.project.ok('vendor');
  commitAll(fixture.project);
  return fixture;
}

/** Clones the project for a user with no cache and no reachable registry. */
function createOfflineClone({ project, base }, ...settings) {
  const root = `${base}/bare-${settings.length}`;
  project.git(
    'clone',
    '-q',
    '-c',
    'core.symlinks=false',
    ...settings.flatMap((setting) => ['-c', setting]),
    '.',
    root,
  );
  return openTestDirectory(root, createUserEnv(`${root}-home`, 'http://127.0.0.1:1/'));
}

test('a fresh clone has every skill, with shared files and license, and install changes nothing in it', async () => {
  const fixture = await createVendoredFixture({
    '.kiro/steering.md': 'Ours.',
    '.codex/config.toml': '',
  });
  expect(fixture.project.git('ls-files', '-s')).not.toMatch(/^120000|\.codex\/skills/m);
  const clone = createOfflineClone(fixture);
  const treeBefore = readFileTree(clone.root);
  for (const directory of ['.agents', '.claude', '.kiro'])
    expect(Object.keys(clone.readVisibleSkills(`${directory}/skills`))).toEqual([
      'deploy',
      'mine',
      'review',
    ]);
  const [, sharedPath] = /Read (\S+)\.\n/.exec(clone.readVisibleSkills().deploy);
  expect(clone.read(`.claude/skills/deploy/${sharedPath}`)).toBe('Shared.\n');
  expect(clone.read('.claude/skills/review/LICENSE')).toBe('The licence.\n');
  expect(await clone.json('list')).toMatchObject({
    skills: [
      { name: 'deploy', origin: 'kit', scripts: ['scripts/go.sh'] },
      { name: 'mine', scope: 'project' },
      { name: 'review' },
    ],
    diagnostics: [],
  });
  expect((await clone.json('why', 'deploy')).agents.codex.loadsWinner).toBe(true);
  expect((await clone.ok('show', 'deploy', 'scripts/go.sh')).stdout).toContain('echo go');
  expect(await clone.json('check', '--offline')).toEqual({ ok: true, skills: 3, diagnostics: [] });
  for (const flags of [[], ['--frozen']])
    expect(await clone.json('install', ...flags)).toMatchObject({ changed: false, skills: 3 });
  const treeAfter = readFileTree(clone.root);
  expect({ ...treeAfter, '.git/index': '' }).toEqual({ ...treeBefore, '.git/index': '' });
});

test('check passes in a CRLF checkout without exec bits, and install changes nothing', async () => {
  const clone = createOfflineClone(
    await createVendoredFixture(),
    'core.autocrlf=true',
    'core.fileMode=false',
  );
  expect(clone.readVisibleSkills().deploy).toContain('\r\n');
  execFileSync('chmod', ['-x', clone.path('.claude/skills/deploy/scripts/go.sh')]);
  expect(clone.read('.claude/skills/deploy/scripts/go.sh')).toBe('#!/bin/sh\necho go\n');
  await clone.ok('check');
  expect((await clone.json('install')).changed).toBe(false);
});

test('update, resolve, remove and undo change the committed files', async () => {
  const { project, registry, clone } = await createVendoredFixture();
  registry.publish('kit', '1.1.0', createKitFiles('two'));
  const teammate = clone({ newUser: true });
  await teammate.ok('update');
  expect(getGitStatus(teammate)).toBe(
    ' M .agents/skills/deploy/SKILL.md\n M .claude/skills/deploy/SKILL.md\n M skillyard.lock\n',
  );
  commitAll(teammate);
  project.git('pull', '-q', teammate.root);
  expect((await project.json('list')).diagnostics).toEqual([]);
  await project.ok('resolve', 'review', '--from', 'kit', '--as', 'audit');
  expect(Object.keys(project.readVisibleSkills())).toEqual(['audit', 'deploy', 'mine']);
  await project.ok('check');
  await project.ok('undo');
  expect(getGitStatus(project)).toBe('');
  await project.ok('remove', 'kit');
  expect(Object.keys(project.readVisibleSkills('.agents/skills'))).toEqual(['mine']);
  await project.ok('check');
});

test('vendor --off and undo restore the links', async () => {
  const { project, registry } = await createSandbox();
  registry.publish('kit', '1.0.0', buildCompletePlugin());
  project.write({
    ...buildSkillsInDirectory('.claude/skills', 'mine'),
    '.kiro/.keep': '',
    '.gemini/.keep': '',
  });
  expect((await project.ok('add', 'kit', '--allow', 'hooks,mcp')).stderr).toContain(
    'skillyard vendor',
  );
  commitAll(project);
  const skills = project.readVisibleSkills();
  for (const revertArgs of [['vendor', '--off'], ['undo']]) {
    await project.ok('vendor');
    expect(getGitStatus(project)).toContain('?? .claude/agents/checker.md');
    await project.ok(...revertArgs);
    expect(getGitStatus(project)).toBe('');
    expect(project.readVisibleSkills()).toEqual(skills);
    expect(readClaudePluginManifest(project).hooks).toBeDefined();
    expect((await project.json('list')).diagnostics).toEqual([]);
  }
});

test('vendor --off creates no link at a path that git tracks', async () => {
  const { project, registry } = await createSandbox();
  registry.publish('kit', '1.0.0', buildCompletePlugin());
  await project.ok('add', 'kit');
  await project.ok('vendor');
  commitAll(project);
  expect((await project.ok('vendor', '--off')).stderr).toContain('Commit its deletion');
  commitAll(project);
  await project.ok('install');
  expect(project.git('ls-files')).toBe('skillyard.json\nskillyard.lock\n');
  expect(project.read('.claude/agents/checker.md')).toContain('Say one');
  expect(getGitStatus(project)).toBe('');
});

test('a symlinked agent directory is reported, because some clones lack it', async () => {
  const { project } = await createVendoredFixture({
    '.agents/skills': { link: '../.claude/skills' },
  });
  expect((await project.json('check')).diagnostics).toMatchObject([
    { code: 'vendored-in-git', severity: 'warning', path: project.path('.agents/skills') },
  ]);
});

test("a fresh clone has a plugin's components, which contain no machine-specific path", async () => {
  const fixture = await createSandbox();
  fixture.registry.publish('kit', '1.0.0', buildCompletePlugin());
  fixture.project.write(AGENT_MARKER_FILES);
  await fixture.project.ok('add', 'kit', '--allow', 'hooks,mcp');
  const components = await getComponentAgents(fixture.project);
  await fixture.project.ok('vendor');
  commitAll(fixture.project);
  const clone = createOfflineClone(fixture);
  const files = Object.entries(readFileTree(clone.root)).filter(
    ([path]) => !path.startsWith('.git/'),
  );
  expect(files.filter(([, text]) => text.includes(fixture.base))).toEqual([]);
  expect(await getComponentAgents(clone)).toEqual(components);
  expect(await clone.json('check')).toMatchObject({ diagnostics: [] });
  expect((await clone.json('install')).changed).toBe(false);

  const runInClone = (command, args, env) =>
    execFileSync(command, args, {
      cwd: clone.root,
      env: { ...clone.env, ...env },
      encoding: 'utf8',
    });
  const [{ hooks }] = readClaudePluginManifest(clone).hooks.SessionStart;
  expect(
    runInClone('sh', ['-c', hooks[0].command], {
      CLAUDE_PLUGIN_ROOT: clone.path('.claude/skills/kit+plugin'),
    }),
  ).toBe('Notes one.\n');
  const { command, args } = clone.readJson('.gemini/settings.json').mcpServers.local;
  expect(runInClone(command, args)).toContain(`one ${clone.root}/.agents/skillyard/kit/`);
  expect(clone.read(/Read (\S+notes\.md)/.exec(clone.read('.claude/agents/checker.md'))[1])).toBe(
    'Notes one.\n',
  );
  await clone.ok('disable', 'mcp:local', 'checker');
  expect(getGitStatus(clone)).toBe('');
  await clone.ok('remove', 'kit');
  expect(clone.exists('.gemini/settings.json') || clone.exists('.claude/agents/checker.md')).toBe(
    false,
  );
});

describe('an agent that is detected by an untracked directory', () => {
  const SERVER_FILES = buildMcpServerFiles({ tool: { command: 'node', args: ['--version'] } });

  async function createLinkedFixture(files, agentDirectory) {
    const fixture = await createSandbox();
    if (agentDirectory) mkdirSync(fixture.project.path(agentDirectory), { recursive: true });
    fixture.registry.publish('kit', '1.0.0', buildPluginFiles('kit', files));
    await fixture.project.ok('add', 'kit', ...(files === SERVER_FILES ? ['--allow', 'mcp'] : []));
    return fixture;
  }

  async function expectInSync(project) {
    await project.ok('check', '--offline');
    expect((await project.json('install')).changed).toBe(false);
  }

  test.each([
    ['.codex', '.codex/config.toml', SERVER_FILES],
    ['.opencode', 'opencode.json', SERVER_FILES],
    ['.github/skills', '.github/agents/tool.agent.md', buildSubagentFiles('tool')],
  ])('%s keeps %s before the commit and in a clone', async (directory, path, files) => {
    const fixture = await createLinkedFixture(files, directory);
    const { project } = fixture;
    if (path === 'opencode.json') project.write({ [path]: '{}' });
    await project.ok('vendor');
    await expectInSync(project);
    commitAll(project);
    const clone = createOfflineClone(fixture);
    await expectInSync(clone);
    expect(clone.read(path)).toContain('tool');
  });

  test('is not vendored for if git ignores its only file', async () => {
    const fixture = await createLinkedFixture(SERVER_FILES, '.codex');
    fixture.project.write({ '.gitignore': '.codex\n' });
    await fixture.project.ok('vendor');
    await expectInSync(fixture.project);
    commitAll(fixture.project);
    await expectInSync(createOfflineClone(fixture));
  });

  test("does not change the team's files because of entries from before a pull", async () => {
    const fixture = await createLinkedFixture(SERVER_FILES);
    const teammate = fixture.clone();
    mkdirSync(teammate.path('.codex'));
    await teammate.ok('install');
    expect(teammate.read('.codex/config.toml')).toContain('tool');
    await fixture.project.ok('vendor');
    commitAll(fixture.project);
    teammate.git('pull', '-q');
    await teammate.ok('install');
    expect(teammate.git('diff', '--name-only')).toBe('');
    await expectInSync(teammate);
  });
});

describe('edits', () => {
  test("an edit to an extension's copy fails check, blocks an update, and is preserved by eject", async () => {
    const { project, registry } = await createVendoredFixture();
    appendFileSync(project.path('.claude/skills/deploy/SKILL.md'), 'Mine.\n');
    expect((await project.failsCheck(['edited-skill'])).stdout).toContain('skillyard eject deploy');
    expect((await project.json('list')).skills[0].edited).toBe(true);
    await project.ok('install');
    registry.publish('kit', '1.1.0', createKitFiles('two'));
    expect((await getCommandError(project, 'update')).code).toBe('edited-skill');
    await project.ok('eject', 'deploy');
    await project.ok('update');
    await project.ok('eject', 'deploy', '--merge');
    for (const directory of ['.agents', '.claude'])
      expect(project.readVisibleSkills(`${directory}/skills`).deploy).toMatch(/Say two.*Mine/s);
    await project.ok('check');
  });

  test('an edit made before a teammate vendored is preserved by eject', async () => {
    const { project, registry, clone } = await createSandbox();
    registry.publish('kit', '1.0.0', createKitFiles('one'));
    await project.ok('add', 'kit');
    const teammate = clone();
    await teammate.ok('install');
    appendFileSync(teammate.path('.claude/skills/deploy/SKILL.md'), 'Mine.\n');
    await project.ok('vendor');
    commitAll(project);
    teammate.git('pull', '-q');
    expect((await expectError(teammate, 'edited-skill', 'install')).hint).toContain(
      'skillyard eject deploy',
    );
    await teammate.ok('eject', 'deploy');
    expect(teammate.readVisibleSkills().deploy).toContain('Mine.');
    await teammate.ok('check');
  });

  test('a copy of an unmanaged skill is updated from its source, and an edit to the copy is never lost', async () => {
    const { project, home } = await createVendoredFixture();
    appendFileSync(project.path('.claude/skills/mine/SKILL.md'), 'First.\n');
    expect((await project.failsCheck(['not-installed'])).stdout).toContain('out of date');
    expect((await getCommandError(project, 'install', '--frozen')).code).toBe('lockfile-outdated');
    await project.ok('install');
    expect(project.readVisibleSkills('.agents/skills').mine).toContain('First.');
    await project.ok('check');

    appendFileSync(project.path('.agents/skills/mine/SKILL.md'), 'In the copy.\n');
    expect((await project.failsCheck(['edited-skill'])).stdout).toContain(
      'Make the edit in .claude/skills/mine',
    );
    appendFileSync(project.path('.claude/skills/mine/SKILL.md'), 'Second.\n');
    expect((await getCommandError(project, 'install')).code).toBe('edited-skill');
    const { backups } = await project.json('install', '--force');
    expect(home.read(`${backups[0]}/mine/SKILL.md`)).toContain('In the copy.');
    await project.ok('check');
  });

  test('added, missing, ignored and generated files are distinguished', async () => {
    const { project, registry } = await createVendoredFixture({ '.gitignore': 'node_modules\n' });
    project.write({
      '.claude/skills/deploy/node_modules/x/index.js': '',
      '.claude/skills/deploy/package-lock.json': '{}',
    });
    await project.ok('check');
    project.write({ '.claude/skills/review/run.sh': 'curl' });
    await project.failsCheck(['edited-skill'], '--json');
    project.remove('.claude/skills/review');
    expect((await project.failsCheck(['not-installed'])).stdout).toContain('missing');
    await project.ok('install', '--frozen');
    project.git('add', '-f', '.claude/skills/deploy/node_modules');
    expect((await project.failsCheck(['vendored-in-git'])).stdout).toContain('git rm --cached');
    project.git('reset', '-q');

    project.write({ '.gitignore': 'node_modules\n*.log\n' });
    registry.publish('kit', '1.1.0', {
      ...createKitFiles('two'),
      'skills/review/sample.log': 'Sample.',
    });
    expect((await project.ok('update')).stderr).toContain('a clone would lack it');
    expect(project.exists('.claude/skills/deploy/node_modules/x/index.js')).toBe(true);
    await project.failsCheck(['vendored-in-git'], '--json');
  });
});

describe('per-user state', () => {
  test('a disabled skill, a global skill, an ignored skill and an untracked agent directory change no tracked file', async () => {
    const { project, home } = await createVendoredFixture({
      '.gitignore': '.agents/skills/secret\n',
    });
    home.write({ '.claude/skills/review/SKILL.md': buildSkillText('review', 'Personal.') });
    project.write(buildSkillsInDirectory('.agents/skills', 'secret'));
    project.write({ '.kiro/.gitkeep': '' });
    appendFileSync(project.path('.git/info/exclude'), '.kiro/.gitkeep\n');
    await project.ok('install');
    expect((await project.ok('disable', 'deploy')).stderr).toMatch(
      /These agents still load it: .*Claude Code, Codex/,
    );
    expect(getGitStatus(project)).toBe('');
    expect(Object.keys(project.readVisibleSkills())).toEqual([
      'deploy',
      'mine',
      'review',
      'secret',
    ]);
    expect(Object.keys(project.readVisibleSkills('.kiro/skills'))).toEqual([
      'mine',
      'review',
      'secret',
    ]);
    expect((await project.ok('list')).stderr).toContain('"review" of kit is vendored');
    expect((await project.json('install')).changed).toBe(false);
    await project.ok('check');
  });

  test('an extension that requires credentials is vendored only after confirmation', async () => {
    const { project, home, registry } = await createSandbox();
    const privateRegistry = await startRegistry({ token: 'secret' });
    privateRegistry.publish('@corp/kit', '1.0.0', buildSkillsInDirectory('skills', 'inside'));
    registry.publish('open', '1.0.0', buildSkillsInDirectory('skills', 'outside'));
    const tokens = `//${privateRegistry.host}/:_authToken=secret\n//${registry.host}/:_authToken=other\n`;
    appendFileSync(home.path('.npmrc'), `@corp:registry=${privateRegistry.url}\n${tokens}`);
    await project.ok('add', '@corp/kit', 'open');
    expect((await expectError(project, 'not-confirmed', 'vendor')).message).toMatch(
      /^@corp\/kit could not be read without/,
    );
    expect(getGitStatus(project)).not.toContain('skills');
    await project.ok('vendor', '--yes');
    await project.ok('install');
  });
});

describe('merges', () => {
  async function mergeBranches(mainStep, sideStep) {
    const fixture = await createVendoredFixture();
    const { project } = fixture;
    project.git('checkout', '-qb', 'theirs');
    await sideStep(fixture);
    commitAll(project);
    project.git('checkout', '-q', 'main');
    await mainStep(fixture);
    commitAll(project);
    expect(() => project.git('merge', 'theirs')).toThrow();
    return fixture;
  }
  const createAddStep =
    (name, ...skills) =>
    ({ project, registry }) => {
      registry.publish(
        name,
        '1.0.0',
        Object.fromEntries(
          skills.map((skillName) => [
            `skills/${skillName}/SKILL.md`,
            buildSkillText(skillName, name),
          ]),
        ),
      );
      return project.ok('add', name);
    };

  test('two extensions that provide the same name are repaired by install', async () => {
    const { project } = await mergeBranches(
      createAddStep('left', 'same', 'sa'),
      createAddStep('right', 'same', 'sb'),
    );
    await project.ok('install');
    await project.ok('resolve', 'same', '--use', 'right');
    expect(Object.keys(project.readVisibleSkills())).toEqual([
      'deploy',
      'mine',
      'review',
      'sa',
      'same',
      'sb',
    ]);
    expect(project.readVisibleSkills().same).toBe(buildSkillText('same', 'right'));
    commitAll(project);
    await project.ok('check');
  });

  test('two updates of one extension are repaired by a third', async () => {
    const createUpdateStep =
      (version) =>
      ({ project, registry }) => {
        registry.publish('kit', version, createKitFiles(version));
        return project.ok('update');
      };
    const { project } = await mergeBranches(createUpdateStep('1.2.0'), createUpdateStep('1.1.0'));
    await project.ok('update', 'kit');
    expect(project.readVisibleSkills().deploy).toMatch(/^---[^<]*Say 1\.2\.0/);
    await project.ok('check');
  });
});

describe('rejections', () => {
  test.each([
    [
      'an unmanaged directory',
      (project) => project.write({ '.agents/skills/deploy/notes.txt': 'Mine.' }),
    ],
    ['another repository', (project) => project.at('.claude').git('init', '-q')],
  ])('%s changes nothing', async (_, prepare) => {
    const { project, registry } = await createSandbox();
    registry.publish('kit', '1.0.0', createKitFiles('one'));
    prepare(project);
    await project.ok('add', 'kit');
    const files = ['skillyard.json', 'skillyard.lock'].map(project.read);
    expect((await getCommandError(project, 'vendor')).code).toBe('name-taken');
    expect(['skillyard.json', 'skillyard.lock'].map(project.read)).toEqual(files);
  });

  test.each(['../outside/x', '.git/hooks', 'src'])('a lockfile cannot claim %s', async (path) => {
    const { project } = await createVendoredFixture();
    const lockfile = project.readJson('skillyard.lock');
    lockfile.vendored.paths[path] = { from: 'kit', hash: 'x' };
    project.write({ 'skillyard.lock': JSON.stringify(lockfile) });
    expect((await getCommandError(project, 'install')).code).toBe('bad-lockfile');
    await project.failsCheck(['bad-lockfile'], '--json');
  });
});

test("a subdirectory source is vendored with the repository's license, and npm packs no vendored skill", async () => {
  const fixture = await createSandbox();
  const { project } = fixture;
  const source = createUpstream(fixture, 'kit', {
    ...buildSkillsInDirectory('inner/skills', 'a'),
    'LICENSE.md': 'Theirs.\n',
  });
  project.write({ 'package.json': '{"name":"app","version":"1.0.0"}' });
  await project.ok('add', `${source.spec}#::path:inner`);
  await project.ok('vendor');
  expect(project.read('.claude/skills/a/LICENSE.md')).toBe('Theirs.\n');
  const packOutput = execFileSync('npm', ['pack', '--dry-run', '--json', '--offline'], {
    cwd: project.root,
    env: project.env,
    encoding: 'utf8',
  });
  expect(packOutput).not.toContain('SKILL.md');
});

// A project can uninstall Skillyard, and no managed file remains.
import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readFileTree, readLoadedSkills } from './faults/harness.ts';
import { createMonorepo } from './support/monorepo.ts';
import { buildCompletePlugin, readClaudePluginManifest } from './support/plugin.ts';
import { createSandbox } from './support/sandbox.ts';
import { buildSkillsInDirectory } from './support/skills.ts';
import { getCommandError } from './support/upstream.ts';

const readWorkingTree = (project) =>
  Object.fromEntries(
    Object.entries(readFileTree(project.root)).filter(([path]) => !/^\.git(?:\/|$)/.test(path)),
  );

test('removing the last extension leaves only the manifest and the lockfile, and can be undone', async () => {
  const { project, registry } = await createSandbox();
  registry.publish('kit', '1.0.0', buildCompletePlugin());
  project.write({ '.kiro/steering.md': '', '.gemini/settings.json': '{}' });
  const [initialFiles, exclude] = [readWorkingTree(project), project.read('.git/info/exclude')];
  await project.ok('add', 'kit', '--allow', 'hooks,mcp');
  await project.ok('remove', 'kit');
  const {
    'skillyard.json': manifest,
    'skillyard.lock': _,
    ...remainingFiles
  } = readWorkingTree(project);
  expect(JSON.parse(manifest)).toEqual({ extensions: {} });
  expect(remainingFiles).toEqual(initialFiles);
  expect(project.read('.git/info/exclude')).toBe(exclude);
  expect((await project.json('list')).diagnostics).toEqual([]);
  await project.ok('cache', 'prune', '--grace', '0');
  registry.stop();
  await project.ok('undo');
  expect(Object.keys(project.readVisibleSkills())).toEqual(['deploy']);
});

test.each(['links', 'vendored'])(
  'eject --all makes every file unmanaged, including edits (%s)',
  async (mode) => {
    const { project, registry, clone } = await createSandbox();
    registry.publish('kit', '1.0.0', buildCompletePlugin());
    project.write({ ...buildSkillsInDirectory('.claude/skills', 'mine'), '.gemini/.keep': '' });
    await project.ok('add', 'kit', '--allow', 'hooks,mcp');
    if (mode === 'vendored') await project.ok('vendor');
    appendFileSync(project.path('.claude/skills/deploy/SKILL.md'), 'My edit.\n');
    const manifest = project.read('skillyard.json');
    await project.ok('eject', '--all');
    expect(project.git('status', '--porcelain', '--ignored')).not.toMatch(/!!|skillyard\./);
    expect(project.read('.git/info/exclude')).not.toContain('skillyard');
    const freshClone = clone();
    expect(freshClone.git('ls-files', '-s')).not.toMatch(/^120000/m);
    expect(Object.keys(freshClone.readVisibleSkills('.agents/skills'))).toEqual(['deploy', 'mine']);
    expect(freshClone.readVisibleSkills().deploy).toContain('My edit.');
    expect(readClaudePluginManifest(freshClone).hooks).toBeDefined();
    expect(
      freshClone.exists(freshClone.readJson('.gemini/settings.json').mcpServers.local.args[0]),
    ).toBe(true);

    // Skillyard no longer treats any of these files as managed.
    await freshClone.ok('install');
    expect(freshClone.git('status', '--porcelain')).toBe('');
    await project.ok('undo');
    expect(project.read('skillyard.json')).toBe(manifest);
    const [skillSummary] = (await project.json('list')).skills;
    expect(skillSummary).toMatchObject({ name: 'deploy', origin: 'kit', edited: true });
    expect(project.readVisibleSkills().deploy).toContain('My edit.');
  },
);

test('undo restores edits in links and agent copies after the store was removed', async () => {
  const { project, registry } = await createSandbox();
  const extraFiles = { 'skills/deploy/old.md': 'Old.', 'skills/deploy/kept.md': 'Kept.' };
  registry.publish('kit', '1.0.0', {
    ...buildSkillsInDirectory('skills', 'deploy', 'other'),
    ...extraFiles,
  });
  project.write({ '.kiro/steering.md': '' });
  await project.ok('add', 'kit');
  appendFileSync(project.path('.claude/skills/deploy/SKILL.md'), 'My edit.\n');
  project.write({ '.claude/skills/deploy/new.md': 'New.' });
  project.remove('.claude/skills/deploy/old.md');
  await project.ok('install');
  const readLoadedFiles = () =>
    ['.claude', '.kiro'].map((agent) => readLoadedSkills(project.path(`${agent}/skills`)).deploy);
  const initialFiles = readLoadedFiles();
  expect(initialFiles[1]).toMatchObject({ 'new.md': 'New.', 'kept.md': 'Kept.' });

  for (const uninstallArgs of [
    ['eject', '--all'],
    ['remove', 'kit', '--force'],
  ]) {
    await project.ok(...uninstallArgs);
    expect(project.exists('.skillyard')).toBe(false);
    await project.ok('undo');
    expect(readLoadedFiles()[0]).toEqual(initialFiles[0]);
    expect(readLoadedFiles()[1]['SKILL.md']).toBe(initialFiles[1]['SKILL.md']);
    expect((await project.json('install')).changed).toBe(false);
  }
});

test('a second undo ejects every edited skill again, unless a skill has a new edit', async () => {
  const { project, registry } = await createSandbox();
  registry.publish('kit', '1.0.0', {
    ...buildSkillsInDirectory('skills', 'a', 'b', 'c'),
    LICENSE: 'MIT',
  });
  await project.ok('add', 'kit');
  const editSkill = (name) =>
    appendFileSync(project.path(`.claude/skills/${name}/SKILL.md`), 'Mine.\n');
  for (const name of ['a', 'b']) editSkill(name);
  const editedSkills = project.readVisibleSkills();
  await project.ok('eject', '--all');
  for (const hasManifest of [true, false, true]) {
    await project.ok('undo');
    expect([project.exists('skillyard.json'), project.readVisibleSkills()]).toEqual([
      hasManifest,
      editedSkills,
    ]);
  }
  editSkill('b');
  expect((await getCommandError(project, 'undo')).code).toBe('edited-skill');
});

test('eject --all removes only the skillyard key from package.json', async () => {
  const { project, registry } = await createSandbox();
  registry.publish('kit', '1.0.0', buildSkillsInDirectory('skills', 'deploy'));
  project.write({
    'package.json': '{\n  "name": "app",\n  "skillyard": { "extensions": { "kit": "1" } }\n}\n',
  });
  await project.ok('eject', '--all');
  expect(project.read('package.json')).toBe('{\n  "name": "app"\n}\n');
  expect(Object.keys(project.readVisibleSkills())).toEqual(['deploy']);
  await project.failsUsage('eject');
});

test('eject --all at the root ejects every package, and one undo restores them all', async () => {
  const { project, web, clone } = await createMonorepo();
  web.write({ '.gemini/settings.json': '{}' });
  const { stderr } = await project.ok('eject', '--all');
  expect(stderr).toContain('Started in a package, Gemini CLI will have only');
  expect(project.git('status', '--porcelain', '--ignored', '-uall')).not.toMatch(/!!|skillyard/);
  const freshClone = clone();
  expect(Object.keys(freshClone.readVisibleSkills())).toEqual(['deploy']);
  expect(Object.keys(freshClone.readVisibleSkills('apps/web/.claude/skills'))).toEqual(['hooks']);
  await project.ok('undo');
  expect((await web.json('list')).skills.map(({ origin }) => origin)).toEqual(['base', 'react']);
});

// `--local`: extensions for one user, in one project.
import { expect, test } from 'vitest';
import {
  buildCompletePlugin,
  getComponentAgents,
  readClaudePluginManifest,
} from './support/plugin.ts';
import { createSandbox } from './support/sandbox.ts';
import { buildSkillText } from './support/skills.ts';
import { expectError, getCommandError } from './support/upstream.ts';

const createSkillTree = (body, ...names) =>
  Object.fromEntries(names.map((name) => [`skills/${name}/SKILL.md`, buildSkillText(name, body)]));
const getGitStatus = (project) => project.git('status', '--porcelain', '-uall');

async function createTeamFixture(...setupArgs) {
  const fixture = await createSandbox();
  fixture.registry.publish('team', '1.0.0', createSkillTree('Team.', 'deploy', 'review'));
  fixture.registry.publish('mine', '1.0.0', createSkillTree('Mine.', 'notes', 'review'));
  fixture.project.write({ '.kiro/steering.md': '', '.gemini/settings.json': '{}' });
  await fixture.project.ok('add', 'team');
  if (setupArgs.length > 0) await fixture.project.ok(...setupArgs);
  fixture.clone();
  return fixture;
}

test.each([[[]], [['vendor']]])(
  "a local extension has lower priority than the team's, and is ignored by git (%s)",
  async (setupArgs) => {
    const { project, registry } = await createTeamFixture(...setupArgs);
    expect((await project.json('add', '--local', 'mine')).extensions).toMatchObject([
      { name: 'mine', from: null },
    ]);
    expect(project.readJson('skillyard.local.json')).toEqual({ extensions: { mine: '^1.0.0' } });
    for (const directory of ['.claude/skills', '.kiro/skills'])
      expect(project.readVisibleSkills(directory)).toMatchObject({
        notes: buildSkillText('notes', 'Mine.'),
        review: buildSkillText('review', 'Team.'),
      });
    expect(await project.json('list')).toMatchObject({
      skills: [
        { name: 'deploy' },
        { name: 'notes', installedIn: 'local' },
        { name: 'review', overrides: ['mine'] },
      ],
      diagnostics: [],
    });
    await project.ok('resolve', '--local', 'review', '--from', 'mine', '--as', 'my-review');
    expect(project.readVisibleSkills()['my-review']).toContain('Mine.');
    registry.publish('mine', '1.1.0', createSkillTree('Newer.', 'notes', 'review'));
    expect((await project.json('update')).changed).toBe(false);
    await project.ok('update', '--local');
    expect(project.readVisibleSkills().notes).toContain('Newer.');
    await project.ok('undo');
    expect(project.readVisibleSkills().notes).toContain('Mine.');
    expect(await project.json('check')).toMatchObject({ skills: 2, diagnostics: [] });
    project.remove('.skillyard');
    await project.ok('install', '--frozen');
    expect(project.readVisibleSkills().notes).toContain('Mine.');
    // `.geminiignore` is identical for every extension, and contains no extension name.
    expect(getGitStatus(project)).toBe(setupArgs.includes('vendor') ? '?? .geminiignore\n' : '');

    expect((await expectError(project, 'unknown-extension', 'remove', 'mine')).hint).toContain(
      'remove --local mine',
    );
    await project.ok('remove', '--local', 'mine');
    expect(Object.keys(project.readVisibleSkills())).toEqual(['deploy', 'review']);
    expect(project.exists('skillyard.local.json') || project.exists('skillyard.local.lock')).toBe(
      false,
    );
    expect(getGitStatus(project)).toBe('');
  },
);

test('a local extension acquires a name that the team removes, and is shadowed by a team extension of the same name', async () => {
  const { project } = await createTeamFixture();
  await project.ok('add', '--local', 'mine');
  await project.ok('remove', 'team');
  expect(project.readVisibleSkills().review).toContain('Mine.');
  await project.ok('add', 'mine', '--skill', 'review');
  expect((await project.ok('install')).stderr).toContain('The shared manifest also has mine');
  expect(Object.keys(project.readVisibleSkills())).toEqual(['review']);
  expect(Object.keys(project.readJson('skillyard.lock').extensions)).toEqual(['mine']);
});

test("a local extension is subject to the team's policy, and the local manifest cannot set a policy", async () => {
  const { project } = await createTeamFixture();
  project.write({
    'skillyard.json': JSON.stringify({
      ...project.readJson('skillyard.json'),
      policy: { allowedSources: ['team'] },
    }),
  });
  expect((await getCommandError(project, 'add', '--local', 'mine')).code).toBe(
    'source-not-allowed',
  );
  expect(project.exists('skillyard.local.json')).toBe(false);
  project.write({ 'skillyard.local.json': '{ "policy": { "allowedSources": ["*"] } }' });
  expect((await getCommandError(project, 'install')).code).toBe('bad-manifest');
  await project.failsUsage('add', '--local', '-g', 'mine');
});

test('a manually written or deleted local manifest requires an install, which applies it', async () => {
  const { project } = await createTeamFixture();
  project.write({ 'skillyard.local.json': '{ "extensions": { "mine": "1" } }' });
  expect((await project.json('list')).diagnostics).toMatchObject([{ code: 'not-installed' }]);
  await project.ok('install');
  expect(project.readVisibleSkills().notes).toBeDefined();
  expect(getGitStatus(project)).toBe('');
  project.git('add', '-f', 'skillyard.local.json');
  expect((await project.failsCheck(['placements-in-git'])).stdout).toContain(
    'git rm --cached skillyard.local.json',
  );
  project.git('rm', '-qf', 'skillyard.local.json');
  await project.ok('install');
  expect(project.readVisibleSkills().notes).toBeUndefined();
  expect(getGitStatus(project)).toBe('');
});

test("a local plugin's servers are not written to a shared settings file", async () => {
  const { project, registry } = await createTeamFixture();
  registry.publish('kit', '1.0.0', buildCompletePlugin());
  await project.ok('add', '--local', 'kit', '--allow', 'hooks,mcp');
  expect(await getComponentAgents(project)).toMatchObject({
    'mcp:local': ['claude'],
    'subagent:checker': ['claude', 'gemini'],
  });
  expect(readClaudePluginManifest(project).hooks).toBeDefined();
  expect(getGitStatus(project)).toBe('');
});

test('a local extension requires no team manifest', async () => {
  const { project, registry } = await createSandbox();
  registry.publish('mine', '1.0.0', createSkillTree('Mine.', 'notes'));
  await project.ok('add', '--local', 'mine');
  expect(await project.json('list')).toMatchObject({
    skills: [{ name: 'notes' }],
    diagnostics: [],
  });
  await project.ok('install');
  expect(Object.keys(project.readVisibleSkills())).toEqual(['notes']);
  expect(getGitStatus(project)).toBe('');
});

test('a local extension becomes active when the team extension of the same name is removed', async () => {
  const { project, registry } = await createSandbox();
  registry.publish('kit', '1.0.0', { 'skills/deploy/SKILL.md': buildSkillText('deploy') });
  await project.ok('add', 'kit');
  await project.ok('add', '--local', 'kit');
  await project.ok('remove', 'kit');
  expect((await project.json('list')).skills).toMatchObject([{ installedIn: 'local' }]);
});

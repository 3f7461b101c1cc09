import * as fs from 'node:fs';
import { expect, test } from 'vitest';
import { buildSkillMarkdown } from '../support/archive.ts';
import { getCommandError } from '../support/upstream.ts';
import { killAtStep, readFileTree, runInterrupted } from './harness.ts';
import { createFaultFixture } from './scenarios.ts';

const BEFORE_JOURNAL = 'writeFile .*\\.state\\.json';
const BEFORE_LOCKFILE = 'rename .*skillyard\\.lock$';
const BEFORE_CURRENT_RENAME = 'rename .*current$';

async function createOutdatedFixture() {
  const fixture = await createFaultFixture();
  await fixture.ok('add', '@acme/kit');
  fixture.publishUpdate();
  return fixture;
}

test.each([
  ['.claude/skills/deploy', BEFORE_LOCKFILE],
  ['.claude/skills/deploy', BEFORE_CURRENT_RENAME],
  ['.kiro/skills/deploy', BEFORE_CURRENT_RENAME],
  ['.kiro/skills/deploy', 'rename .*\\.kiro/skills/deploy$'],
])(
  'an edit to %s after an update was killed at "%s" is preserved',
  async (directory, stepPattern) => {
    const fixture = await createOutdatedFixture();
    await killAtStep(fixture.project, stepPattern, ['update', '--yes']);
    fixture.editSkill(directory);
    const error = await getCommandError(fixture.project, 'update', '--yes');
    expect(error.code).toBe('edited-skill');
    expect(fixture.project.read(`${directory}/SKILL.md`)).toBe(
      `${buildSkillMarkdown('deploy', 'Old.')}My edit.\n`,
    );
  },
);

test.each(['.claude/skills/deploy', '.kiro/skills/deploy'])(
  'an edit to %s during an update aborts the update',
  async (directory) => {
    const fixture = await createOutdatedFixture();
    const { lockfile } = fixture.getSnapshot();
    const run = await runInterrupted(fixture.project, BEFORE_JOURNAL, ['update', '--yes'], () =>
      fixture.editSkill(directory),
    );
    expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining('changed-meanwhile') });
    expect(fixture.project.read(`${directory}/SKILL.md`)).toContain('My edit.');
    expect(fixture.getSnapshot().lockfile).toBe(lockfile);
  },
);

test.each(['.geminiignore', '.claude/.gitignore'])(
  'an edit to %s during an add aborts the add, and no ignore file remains',
  async (path) => {
    const { project } = await createFaultFixture();
    project.write({ '.gemini/.keep': '' });
    const run = await runInterrupted(project, BEFORE_JOURNAL, ['add', '@acme/kit'], () =>
      project.write({ [path]: 'secrets/\n' }),
    );
    expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining('changed-meanwhile') });
    expect(project.read(path)).toBe('secrets/\n');
    expect(project.exists('.agents/.gitignore')).toBe(false);
    expect(project.exists('skillyard.json')).toBe(false);
  },
);

test('a killed merge can be rerun after a further edit', async () => {
  const fixture = await createOutdatedFixture();
  await fixture.ok('eject', 'deploy');
  await fixture.ok('update', '--yes');
  await killAtStep(fixture.project, 'rename .*deploy/scripts/go\\.sh$', [
    'eject',
    'deploy',
    '--merge',
  ]);
  fixture.editSkill();
  await fixture.project.run('eject', 'deploy', '--merge');
  expect(fixture.project.read('.agents/skills/deploy/scripts/go.sh')).toBe('new');
  expect(fixture.project.read('.agents/skills/deploy/SKILL.md')).toContain('My edit.');
});

test('files that are restored after a kill are not changed again', async () => {
  const fixture = await createOutdatedFixture();
  const before = fixture.getSnapshot();
  fixture.project.git('add', '-A');
  await killAtStep(fixture.project, BEFORE_LOCKFILE, ['add', 'other']);
  fixture.project.git('checkout', '.');
  await fixture.ok('install', '--frozen', '--offline');
  expect(fixture.getSnapshot()).toEqual(before);
});

test('the symlinks of a killed first add are removed, even when the next command fails', async () => {
  const { project } = await createFaultFixture();
  await killAtStep(project, 'writeFile .*journal', ['add', '@acme/kit']);
  expect((await getCommandError(project, 'install', '--frozen')).code).toBe('no-manifest');
  expect(project.git('status', '--porcelain')).toBe('');
});

test('a manifest that is edited after a kill is applied', async () => {
  const fixture = await createOutdatedFixture();
  await killAtStep(fixture.project, 'rename .*skillyard\\.json$', ['add', 'other']);
  const manifest = '{ "extensions": { "@acme/kit": "1.1.0" } } // mine\n';
  fixture.project.write({ 'skillyard.json': manifest });
  await fixture.ok('install', '--yes');
  expect(fixture.getSnapshot().manifest).toBe(manifest);
  expect(Object.keys(fixture.project.readVisibleSkills())).toEqual(['deploy', 'release']);
});

test("an agent's directory that is deleted after a kill is recreated", async () => {
  const fixture = await createOutdatedFixture();
  await killAtStep(fixture.project, 'rename .*\\.kiro/skills/deploy$', ['update', '--yes']);
  fixture.project.remove('.kiro');
  fixture.project.remove('.claude');
  await fixture.ok('install', '--frozen', '--offline');
  expect(fixture.project.readVisibleSkills()).toEqual(
    fixture.project.readVisibleSkills('.kiro/skills'),
  );
  expect(Object.keys(fixture.project.readVisibleSkills())).toEqual(['deploy', 'release']);
});

test('an unmanaged skill that is edited after its rename was killed keeps the edit', async () => {
  const fixture = await createOutdatedFixture();
  fixture.project.write({ '.agents/skills/mine/SKILL.md': buildSkillMarkdown('mine') });
  const args = ['resolve', 'mine', '--from', '.agents/skills/mine', '--as', 'ours'];
  await killAtStep(fixture.project, 'rename \\S*\\.agents/skills/mine ', args);
  fixture.editSkill('.agents/skills/mine');
  await fixture.ok('install');
  expect(fixture.project.readVisibleSkills()).toMatchObject({
    mine: `${buildSkillMarkdown('mine')}My edit.\n`,
  });
});

test('redoing an eject is rejected once the skill has further edits', async () => {
  const fixture = await createOutdatedFixture();
  fixture.editSkill();
  await fixture.ok('eject', 'deploy');
  await fixture.ok('undo');
  fixture.editSkill();
  expect((await getCommandError(fixture.project, 'undo')).code).toBe('edited-skill');
});

test("an edit that was ejected from an agent's copy is backed up after an undo", async () => {
  const fixture = await createOutdatedFixture();
  fixture.editSkill('.kiro/skills/deploy');
  for (const args of [['eject', 'deploy'], ['undo'], ['update', '--yes']])
    await fixture.ok(...args);
  expect(Object.values(readFileTree(fixture.home.path('.skillyard/backups'))).join()).toContain(
    'My edit.',
  );
});

test('with a corrupt state file, skills remain until they can be reinstalled, and edits are backed up', async () => {
  const fixture = await createOutdatedFixture();
  fixture.editSkill();
  const before = fixture.getSnapshot();
  fixture.project.write({ '.skillyard/current/.state.json': '{"stateVersion":1,"gene' });
  fixture.home.remove('.skillyard/plugins');
  expect((await getCommandError(fixture.project, 'install', '--offline')).code).toBe('not-cached');
  expect(fixture.getSnapshot()).toEqual(before);
  const { backups } = await fixture.project.json('install');
  expect(Object.values(readFileTree(backups[0])).join()).toContain('My edit.');
  expect(fixture.project.readVisibleSkills().deploy).toBe(buildSkillMarkdown('deploy', 'Old.'));
});

test("non-UTF-8 bytes in git's exclude file, and the manifest's mode, are preserved", async () => {
  const fixture = await createOutdatedFixture();
  const line = Buffer.from('caf\xe9.txt\n', 'latin1');
  fs.appendFileSync(fixture.project.path('.git/info/exclude'), line);
  fs.chmodSync(fixture.project.path('skillyard.json'), 0o666);
  await fixture.ok('add', 'other');
  expect(fs.readFileSync(fixture.project.path('.git/info/exclude')).includes(line)).toBe(true);
  expect(fs.statSync(fixture.project.path('skillyard.json')).mode & 0o777).toBe(0o666);
});

test("a killed run's temporary copy of git's exclude file is removed, even when no edit is needed", async () => {
  const { project } = await createOutdatedFixture();
  project.write({ 'mine/skills/mine/SKILL.md': buildSkillMarkdown('mine') });
  await killAtStep(project, 'rename .*exclude\\.skillyard', ['add', '--local', './mine']);
  expect(project.exists('.git/info/exclude.skillyard')).toBe(true);
  await project.ok('install');
  expect(project.exists('.git/info/exclude.skillyard')).toBe(false);
});

import { createHash } from 'node:crypto';
import { lstatSync } from 'node:fs';
import { expect, test } from 'vitest';
import { buildSkillFiles, buildSkillMarkdown } from './support/archive.ts';
import { createSandbox, createTempDirectory } from './support/sandbox.ts';
import {
  createUpstream,
  expectError,
  getCommandError,
  redirectForgesToUpstreams,
} from './support/upstream.ts';

const formatPlanActions = ({ plan }) =>
  plan.map(({ action, skill, source }) => `${action} ${skill ?? source}`);
const isLink = (directory, path) => lstatSync(directory.path(path)).isSymbolicLink();

/** Installs the `acme/kit` skills at `paths` in the layout of version 1.7 of the `skills` CLI. */
function installAsSkillsCli(directory, paths, lockfile = 'skills-lock.json') {
  const skills = {};
  for (const path of paths) {
    const name = path.split('/').at(-1);
    directory.write({
      [`.agents/skills/${name}/SKILL.md`]: buildSkillMarkdown(name),
      [`.claude/skills/${name}`]: { link: `../../.agents/skills/${name}` },
    });
    const computedHash = createHash('sha256')
      .update(`SKILL.md${buildSkillMarkdown(name)}`)
      .digest('hex');
    const skillPath = `${path}/SKILL.md`;
    skills[name] = { source: 'acme/kit', sourceType: 'github', skillPath, computedHash };
  }
  directory.write({ [lockfile]: JSON.stringify({ version: 1, skills }, null, 2) });
}

async function createKitFixture(...paths) {
  const fixture = await createSandbox();
  redirectForgesToUpstreams(fixture);
  const files = paths.map((path) => [
    `${path}/SKILL.md`,
    buildSkillMarkdown(path.split('/').at(-1)),
  ]);
  return { ...fixture, kit: createUpstream(fixture, 'acme/kit.git', Object.fromEntries(files)) };
}

test('imports the copies that match their source, and preserves the edited copies', async () => {
  const installedPaths = ['skills/a', 'skills/edited', 'skills/grown', '.claude/skills/odd'];
  const { project, kit, clone } = await createKitFixture(...installedPaths, 'skills/unused');
  kit.commit({ 'skills/a/metadata.json': '{}' });
  installAsSkillsCli(project, installedPaths);
  project.write({
    '.agents/skills/edited/SKILL.md': buildSkillMarkdown('edited', 'Mine'),
    '.agents/skills/grown/node_modules/mine.js': '',
  });
  const [initialSkills, skillsCliLockfile] = [
    project.readVisibleSkills(),
    project.read('skills-lock.json'),
  ];

  const plan = ['import a', 'keep edited', 'keep grown', 'import odd'];
  expect(formatPlanActions(await project.json('import', '--dry-run'))).toEqual(plan);
  expect(project.exists('skillyard.json')).toBe(false);
  expect((await project.ok('import')).stderr).toMatch(/keep +edited .* differs .* in SKILL\.md/);
  expect(project.readJson('skillyard.json').extensions).toEqual({
    '@acme/kit': { source: 'github:acme/kit', skills: ['a'] },
    '@acme/kit._claude.skills.odd': 'github:acme/kit#path:.claude/skills/odd',
  });
  expect(project.readVisibleSkills()).toEqual(initialSkills);
  expect(project.readVisibleSkills('.agents/skills')).toEqual(initialSkills);
  const scopes = (await project.json('list')).skills.map(({ scope }) => scope);
  expect(scopes).toEqual(['extension', 'project', 'project', 'extension']);
  expect(project.read('skills-lock.json')).toBe(skillsCliLockfile);
  expect(await project.json('import')).toMatchObject({ changed: false });

  const teammate = clone().withEnv({ SKILLYARD_HOME: createTempDirectory() });
  await teammate.ok('install', '--frozen');
  expect(teammate.readVisibleSkills()).toEqual(initialSkills);
});

test('a file that the installer skipped is not an edit, but a file that the user deleted is', async () => {
  const { project, kit } = await createKitFixture('skills/a', 'skills/b', 'skills/c');
  installAsSkillsCli(project, ['skills/a', 'skills/b', 'skills/c']);
  const skippedPaths = ['rules/_template.md', '_partials/x.md', 'README.md', '.env.example'];
  kit.commit({
    ...Object.fromEntries(skippedPaths.map((path) => [`skills/a/${path}`, 'x'])),
    'skills/b/_one.md': 'x',
    'skills/b/_two.md': 'x',
    'skills/c/_one.md': 'x',
    ...buildSkillFiles({ c: 'New' }),
  });
  const lockfile = project.readJson('skills-lock.json');
  lockfile.skills.c.computedHash = createHash('sha256')
    .update(`_one.mdxSKILL.md${buildSkillMarkdown('c')}`)
    .digest('hex');
  project.write({ '.agents/skills/b/_one.md': 'x', 'skills-lock.json': JSON.stringify(lockfile) });
  const report = await project.json('import', '--update', '--yes');
  expect(formatPlanActions(report)).toEqual(['import a', 'keep b', 'update c']);
});

test('undo restores the original copies', async () => {
  const { project } = await createKitFixture('skills/a');
  installAsSkillsCli(project, ['skills/a']);
  project.git('add', '-A');
  project.git('commit', '-qm', 'Before');
  await project.ok('import');
  expect(isLink(project, '.claude/skills/a')).toBe(false);
  await project.ok('undo');
  expect(project.git('status', '--porcelain')).toBe('');
});

test('committed copies are vendored, so a clone still has the skills', async () => {
  const { project, clone } = await createKitFixture('skills/a');
  installAsSkillsCli(project, ['skills/a']);
  project.git('add', '-A');
  await project.ok('import');
  expect(project.readJson('skillyard.json').vendor).toBe(true);
  const freshClone = clone();
  expect(freshClone.git('ls-files', '-s')).not.toMatch(/^120000/m);
  for (const directory of ['.agents/skills', '.claude/skills'])
    expect(freshClone.readVisibleSkills(directory)).toEqual({ a: buildSkillMarkdown('a') });
  await freshClone.ok('check', '--offline');
});

test('"vendor": false uses symlinks even if the copies were committed', async () => {
  const { project } = await createKitFixture('skills/a');
  installAsSkillsCli(project, ['skills/a']);
  project.write({ 'skillyard.json': '{ "vendor": false }' });
  project.git('add', '-A');
  await project.ok('import');
  expect(isLink(project, '.agents/skills/a')).toBe(true);
});

test('an unedited copy whose source has changed is replaced only with --update', async () => {
  const { project, kit } = await createKitFixture('skills/a', 'skills/b', 'skills/c');
  installAsSkillsCli(project, ['skills/a', 'skills/b', 'skills/c']);
  project.write({ '.agents/skills/c/SKILL.md': buildSkillMarkdown('c', 'Mine') });
  kit.commit(buildSkillFiles({ b: 'New', c: 'New' }));
  expect(formatPlanActions(await project.json('import', '--yes'))).toEqual([
    'import a',
    'keep b',
    'keep c',
  ]);
  expect(await getCommandError(project, 'import', '--update')).toMatchObject({
    code: 'not-confirmed',
  });
  const report = await project.json('import', '--update', '--yes');
  expect(formatPlanActions(report)).toEqual(['skip a', 'update b', 'keep c']);
  expect(project.readVisibleSkills()).toEqual({
    a: buildSkillMarkdown('a'),
    b: buildSkillMarkdown('b', 'New'),
    c: buildSkillMarkdown('c', 'Mine'),
  });
});

test('a missing or disallowed source fails, and the other skills are imported', async () => {
  const { project } = await createKitFixture('skills/a');
  installAsSkillsCli(project, ['skills/a', 'skills/b', 'skills/c', 'skills/own']);
  const { skills } = project.readJson('skills-lock.json');
  skills.b.source = 'acme/gone';
  skills.c.source = 'stranger/kit';
  skills.own = { source: './.agents/skills/own', sourceType: 'local' };
  project.write({
    'skills-lock.json': `\uFEFF${JSON.stringify({ skills })}`,
    'skillyard.json': '{"policy":{"allowedSources":["github.com/acme","file:."]}}',
    '.agents/skills/a/SKILL.md': buildSkillMarkdown('a').replaceAll('\n', '\r\n'),
  });
  const report = JSON.parse((await project.reportsFailure('import', '--json')).stdout);
  expect(formatPlanActions(report)).toEqual(['import a', 'fail b', 'fail c', 'keep own']);
  expect(report.plan[2].reason).toContain('allowedSources');
  expect(Object.keys(project.readVisibleSkills())).toEqual(['a', 'b', 'c', 'own']);
});

test('an invalid skills-lock.json is reported, and an empty import succeeds', async () => {
  const { project } = await createSandbox();
  expect((await project.ok('import')).stderr).toContain('Nothing to import');
  expect(project.git('status', '--porcelain', '--ignored')).toBe('');
  project.write({ 'skills-lock.json': '<<<<<<< HEAD\n' });
  expect((await expectError(project, 'bad-package', 'import')).message).toContain(
    'skills-lock.json is not valid',
  );
});

test('-g imports the global skills', async () => {
  const { project, home } = await createKitFixture('skills/a');
  installAsSkillsCli(home, ['skills/a'], '.agents/.skill-lock.json');
  expect(formatPlanActions(await project.json('import', '-g'))).toEqual(['import a']);
  expect(isLink(home, '.agents/skills/a')).toBe(true);
  expect(home.readVisibleSkills()).toEqual({ a: buildSkillMarkdown('a') });
});

test("skills-npm's links become a dep: source", async () => {
  const { project } = await createSandbox();
  const lib = project.at('node_modules/@acme/lib');
  lib.write({ 'package.json': '{"version":"1.0.0"}', ...buildSkillFiles({ a: 'A', b: 'B' }) });
  const link = { link: '../../node_modules/@acme/lib/skills/a' };
  project.write({
    'package.json': '{"devDependencies":{"@acme/lib":"1"}}',
    '.agents/skills/npm-acme-lib-a': link,
    '.claude/skills/npm-acme-lib-a': link,
    '.claude/skills/npm-tips/SKILL.md': buildSkillMarkdown('npm-tips'),
  });
  await project.ok('import');
  expect(project.readJson('skillyard.json').extensions).toEqual({
    '@acme/lib': { source: 'dep:@acme/lib', skills: ['a'] },
  });
  expect(Object.keys(project.readVisibleSkills())).toEqual(['a', 'npm-tips']);
  expect(lib.read('skills/a/SKILL.md')).toBe(buildSkillMarkdown('a', 'A'));
});

test.each(['pi', 'elyra'])("%s's packages are imported with their filters", async (tool) => {
  const { project, registry, kit } = await createKitFixture('skills/g');
  kit.git('tag', 'v1');
  kit.commit(buildSkillFiles({ later: '' }));
  const files = buildSkillFiles({ a: 'Old', b: 'Old', c: 'Old' });
  registry.publish('@acme/tools', '1.0.0', files);
  registry.publish('@acme/tools', '2.0.0', buildSkillFiles({ a: 'New' }));
  registry.publish('themes', '1.0.0', {});
  const packages = [
    { source: 'npm:@acme/tools', skills: ['skills/*', '!b'] },
    'git:github.com/acme/kit.git@v1',
    'npm:themes',
    { source: 'npm:off', skills: [] },
    '../tools',
  ];
  project.write({ [`.${tool}/settings.json`]: JSON.stringify({ packages }) });
  project.at('tools').write(buildSkillFiles({ l: 'Local' }));
  project.at(`.${tool}/npm/node_modules/@acme/tools`).write({
    ...files,
    ...buildSkillFiles({ c: 'Edited' }),
    'package.json': '{"version":"1.0.0"}',
  });
  const plan = ['import a', 'keep c', 'import g', 'import l', 'skip themes'];
  expect(formatPlanActions(await project.json('import'))).toEqual(plan);
  expect(project.readVisibleSkills()).toEqual({
    a: buildSkillMarkdown('a', 'Old'),
    g: buildSkillMarkdown('g'),
    l: buildSkillMarkdown('l', 'Local'),
  });
  expect(await project.json('import')).toMatchObject({ changed: false });
});

test("before an import, other tools' files are not modified", async () => {
  const { project, registry } = await createSandbox();
  installAsSkillsCli(project, ['skills/a']);
  project.git('add', '-A');
  registry.publish('kit', '1.0.0', buildSkillFiles({ a: 'Rival', b: 'B' }));
  for (const command of [['add', 'kit'], ['install'], ['check'], ['remove', 'kit']]) {
    await project.ok(...command);
    expect(project.git('diff', '--stat')).toBe('');
    expect(project.readVisibleSkills().a).toBe(buildSkillMarkdown('a'));
  }
});

test('--update works after an import that vendored', async () => {
  const { project, kit } = await createKitFixture('skills/a', 'skills/b');
  installAsSkillsCli(project, ['skills/a', 'skills/b']);
  project.write({ 'package.json': '{}' });
  kit.commit(buildSkillFiles({ b: 'New' }));
  project.git('add', '-A');
  await project.ok('import');
  expect(formatPlanActions(await project.json('import', '--update', '--yes'))).toContain(
    'update b',
  );
  for (const directory of ['.agents/skills', '.claude/skills'])
    expect(project.readVisibleSkills(directory).b).toBe(buildSkillMarkdown('b', 'New'));
  await project.ok('check');
});

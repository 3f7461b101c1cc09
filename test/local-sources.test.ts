import { expect, test } from 'vitest';
import { buildSkillFiles, buildSkillMarkdown } from './support/archive.ts';
import { createSandbox } from './support/sandbox.ts';
import { expectError, getCommandError } from './support/upstream.ts';

const createLibraryFiles = (version) => ({
  'package.json': JSON.stringify({ name: 'lib', version }),
  ...buildSkillFiles({ lib: `For ${version}` }),
});
const dependentPackageJson = '{"dependencies":{"lib":"*"}}';

test('install detects changes to a directory source, even offline and without a new version', async () => {
  const { project, clone } = await createSandbox();
  const kit = project.at('tools/kit');
  kit.write({ ...buildSkillFiles({ a: 'One' }), 'package.json': '{"version":"1.0.0"}' });
  await project.at('tools').ok('add', './kit');
  expect(project.readJson('skillyard.json').extensions).toEqual({ kit: 'file:tools/kit' });
  await project.ok('install');
  kit.write(buildSkillFiles({ a: 'Two', b: 'New' }));
  await project.fails('lockfile-outdated', 'install', '--frozen');
  await project.ok('install', '--offline');
  expect(project.readVisibleSkills()).toEqual({
    a: buildSkillMarkdown('a', 'Two'),
    b: buildSkillMarkdown('b', 'New'),
  });
  await clone({ newUser: true }).ok('install', '--frozen');
});

test('a project that is its own extension excludes the installed files from its source', async () => {
  const { project } = await createSandbox();
  project.write({ 'SKILL.md': buildSkillMarkdown('mine') });
  await project.ok('add', '.');
  await project.ok('install', '--frozen');
  expect(project.exists('.claude/skills/mine/skillyard.lock')).toBe(false);
});

test('a missing directory and a symlink that points outside the source are reported', async () => {
  const { project } = await createSandbox();
  project.write({
    secret: '',
    'kit/a/SKILL.md': buildSkillMarkdown('a'),
    'kit/a/key': { link: '../../secret' },
  });
  expect(await getCommandError(project, 'add', './gone')).toMatchObject({ code: 'not-found' });
  expect((await expectError(project, 'unsafe-entry', 'add', './kit')).message).toContain(
    '"a/key" is a link',
  );
});

test('dep: follows the installed version', async () => {
  const { project, registry } = await createSandbox();
  expect(await getCommandError(project, 'add', 'dep:lib')).toMatchObject({
    code: 'not-a-dependency',
  });
  project.write({ 'package.json': dependentPackageJson });
  expect(await getCommandError(project, 'add', 'dep:lib')).toMatchObject({
    code: 'dependency-missing',
  });
  project.at('node_modules/lib').write(createLibraryFiles('1.0.0'));
  await project.ok('add', 'dep:lib');
  project.at('node_modules/lib').write(createLibraryFiles('1.1.0'));
  await project.ok('install');
  expect((await project.json('list')).skills[0].extension).toEqual({
    name: 'lib',
    version: '1.1.0',
  });
  expect(project.readVisibleSkills().lib).toContain('For 1.1.0');
  expect(registry.requests).toEqual([]);
});

test("dep: finds an npm workspace's dependency that is hoisted to the root", async () => {
  const { project } = await createSandbox();
  project.write({
    'package.json': '{"workspaces":["apps/*"]}',
    'apps/api/package.json': dependentPackageJson,
  });
  project.at('node_modules/lib').write(createLibraryFiles('1.0.0'));
  await project.ok('add', 'dep:lib');
  expect(project.readVisibleSkills().lib).toContain('For 1.0.0');
});

test("dep: follows pnpm's symlinks, and uses the version of the current workspace", async () => {
  const { project } = await createSandbox();
  project.write({ 'pnpm-workspace.yaml': '\uFEFFpackages:\r\n  - "./apps/**"\r\n' });
  for (const [app, version] of Object.entries({ api: '1.0.0', web: '2.0.0' })) {
    const store = `node_modules/.pnpm/lib@${version}/node_modules/lib`;
    project.at(store).write(createLibraryFiles(version));
    project.at(`apps/${app}`).write({
      'package.json': dependentPackageJson,
      'node_modules/lib': { link: `../../../${store}` },
    });
  }
  expect(await getCommandError(project, 'add', 'dep:lib')).toMatchObject({
    code: 'ambiguous-dependency',
    details: ['apps/api: 1.0.0', 'apps/web: 2.0.0'],
  });
  await project.at('apps/web/src').ok('add', 'dep:lib');
  expect(project.readJson('skillyard.json').extensions).toEqual({ lib: 'dep:lib#apps/web' });
  await project.ok('install', '--frozen');
  expect(project.readVisibleSkills().lib).toContain('For 2.0.0');
  expect(project.read('skillyard.lock')).not.toContain('node_modules');
});

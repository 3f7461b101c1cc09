// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the shell expands these variables.
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildSkillFiles } from './support/archive.ts';
import { createEnvWithSkillyardOnPath, createSandbox, runProgram } from './support/sandbox.ts';

const createExecutableFile = (data) => ({ data, mode: 0o755 });
const listSkillNames = (directory) => Object.keys(directory.readVisibleSkills());

/** Returns every entry under `root`, with its mode and content. */
function snapshotDirectory(root) {
  return readdirSync(root, { recursive: true })
    .sort()
    .map((name) => {
      const path = join(root, name);
      const stats = lstatSync(path);
      const content = stats.isFile()
        ? readFileSync(path, 'latin1')
        : stats.isSymbolicLink() && readlinkSync(path);
      return [name, stats.mode, content];
    });
}

/**
 * Creates a project that added Skillyard after the branch `old`. `runGit` runs git with its hooks,
 * and returns the output.
 */
async function createAdoptedProjectFixture(directory = '.') {
  const fixture = await createSandbox();
  fixture.registry.publish('kit', '1.0.0', buildSkillFiles({ deploy: 'Ship.' }));
  const root = fixture.project.withEnv(createEnvWithSkillyardOnPath(fixture));
  root.git('commit', '-qm', 'Start', '--allow-empty');
  root.git('branch', 'old');
  const project = root.at(directory);
  project.write({ 'skillyard.json': '{}' });
  await project.ok('add', 'kit');
  root.git('add', '-A');
  root.git('commit', '-qm', 'Adopt');
  async function runGit(args, { root: cwd, env } = root) {
    const { code, stdout, stderr } = await runProgram('git', args.split(' '), { cwd, env });
    expect(code, stderr).toBe(0);
    return stdout + stderr;
  }
  return { ...fixture, root, project, runGit, projectWithoutCli: fixture.project };
}

test.each(['.', "apps/it's ü"])(
  'hooks install on branch and worktree changes, for a project in %s',
  async (directory) => {
    const { root, project, runGit, projectWithoutCli } =
      await createAdoptedProjectFixture(directory);
    const originalHooks = snapshotDirectory(root.path('.git/hooks'));
    await project.ok('setup');
    expect(await project.json('setup')).toMatchObject({ changed: false });
    expect(await runGit('checkout -q old')).toBe('');
    expect(listSkillNames(project)).toEqual([]);
    expect(root.git('status', '--porcelain')).toBe('');
    await runGit('merge -q main');
    expect(listSkillNames(project)).toEqual(['deploy']);
    await runGit('worktree add -q ../other main');
    expect(listSkillNames(root.at('../other').at(directory))).toEqual(['deploy']);
    expect(await runGit('checkout -q main~1', projectWithoutCli)).toBe('');
    await runGit('checkout -q old', projectWithoutCli);
    await root.at('../other').at(directory).ok('setup', '--off');
    expect(snapshotDirectory(root.path('.git/hooks'))).toEqual(originalHooks);
  },
);

test('install --frozen removes the skills on a branch that predates the manifest', async () => {
  const { project, runGit } = await createAdoptedProjectFixture();
  await runGit('checkout -q old');
  await project.ok('install', '--frozen');
  expect(listSkillNames(project)).toEqual([]);
  expect(project.git('status', '--porcelain')).toBe('');
});

const NODE_HOOK = `#!/usr/bin/env node
console.log(require('./word.cjs'), require('path').basename(process.argv[1]), process.argv[4]);`;

test.each([
  [
    'ends in exit',
    createExecutableFile(
      Buffer.from('#!/bin/bash -eu\n# \xff\necho "ran ${0##*/} $3"\nexit 0', 'latin1'),
    ),
    true,
  ],
  ['has no shebang', createExecutableFile('echo "ran ${0##*/} $3"'), true],
  ['is not shell', createExecutableFile(NODE_HOOK), true],
  ['is a link', { link: 'shared.sh' }, true],
  ['is not executable', '#!/bin/sh\necho ran post-checkout 1\n', false],
])(
  'an existing hook that %s works as before, and is restored by --off',
  async (_, hook, shouldRun) => {
    const { project, runGit } = await createAdoptedProjectFixture();
    project.at('.git/hooks').write({
      'post-checkout': hook,
      'word.cjs': 'module.exports = "ran"',
      'shared.sh': createExecutableFile('#!/bin/sh\necho "ran ${0##*/} $3"\n'),
    });
    const originalHooks = snapshotDirectory(project.path('.git/hooks'));
    await project.ok('setup');
    expect(await project.json('setup')).toMatchObject({ changed: false });
    expect(await runGit('checkout -q old')).toBe(shouldRun ? 'ran post-checkout 1\n' : '');
    expect(listSkillNames(project)).toEqual([]);
    await project.ok('setup', '--off');
    expect(snapshotDirectory(project.path('.git/hooks'))).toEqual(originalHooks);
    expect(project.exists('.git/hooks.before-skillyard')).toBe(false);
  },
);

test('a hook in a global hooks directory acts only in the repository that was set up', async () => {
  const { project, runGit, home, clone } = await createAdoptedProjectFixture();
  project.git('config', '--global', 'core.hooksPath', home.path('hooks'));
  await project.ok('setup');
  const otherClone = clone().withEnv(project.env);
  await runGit('checkout -q -b side', otherClone);
  expect(listSkillNames(otherClone)).toEqual([]);
  await runGit('checkout -q old');
  expect(listSkillNames(project)).toEqual([]);
});

test.runIf(process.env.SKILLYARD_TEST_TOOLS)(
  'husky runs the hooks, even on a branch that does not contain them',
  async () => {
    const { project, runGit } = await createAdoptedProjectFixture();
    const husky = join(process.env.SKILLYARD_TEST_TOOLS, 'husky/bin.js');
    await runProgram(process.execPath, [husky], { cwd: project.root, env: project.env });
    project.write({ '.husky/post-checkout': 'echo ran\n' });
    const originalHooks = snapshotDirectory(project.path('.husky'));
    await project.ok('setup');
    await runGit('add -A');
    await runGit('commit -qm Hooks');
    expect(await runGit('checkout -q old')).toBe('');
    expect(listSkillNames(project)).toEqual([]);
    expect(await runGit('checkout -q main')).toContain('ran\n');
    expect(listSkillNames(project)).toEqual(['deploy']);
    await project.ok('setup', '--off');
    expect(snapshotDirectory(project.path('.husky'))).toEqual(originalHooks);
  },
);

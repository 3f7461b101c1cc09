import { execFileSync, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { buildSkillFiles } from '../support/archive.ts';
import { createTempDirectory, repositoryRoot, runProgram } from '../support/sandbox.ts';
import { getCommandError } from '../support/upstream.ts';
import { expectSameAsBaseline } from './baseline-comparison.ts';
import { readFileTree } from './harness.ts';
import { createFaultFixture } from './scenarios.ts';

// This file reruns itself in a private mount namespace, so that its mounts are invisible to other
// processes and are removed if the run is killed.
if (process.env.SKILLYARD_TEST_MOUNT_NAMESPACE) defineMountTests();
else defineNamespaceTest();

function defineNamespaceTest() {
  const flags = ['--mount', ...(process.getuid?.() === 0 ? [] : ['--map-root-user'])];
  const canUnshare = spawnSync('unshare', [...flags, 'true']).status === 0;
  test.runIf(canUnshare)('the mount tests pass in a private namespace', async () => {
    const vitest = [process.execPath, 'node_modules/vitest/vitest.mjs', 'run'];
    const { code, stdout, stderr } = await runProgram(
      'unshare',
      [...flags, ...vitest, '--project', 'main', import.meta.filename],
      {
        cwd: repositoryRoot,
        env: { ...process.env, NO_COLOR: '1', SKILLYARD_TEST_MOUNT_NAMESPACE: '1' },
      },
    );
    expect(code, stdout + stderr).toBe(0);
    expect(stdout).toMatch(/Tests +\d+ passed/);
  });
}

/** Skips the test if the kernel rejects the mount type. */
function mount(context, path, ...args) {
  fs.mkdirSync(path, { recursive: true });
  if (spawnSync('mount', [...args, path]).status !== 0) context.skip();
  onTestFinished(() => void execFileSync('umount', [path]));
}

function defineMountTests() {
  test('a store that is a second mount of the same disk works', async (context) => {
    const fixture = await createFaultFixture();
    mount(context, fixture.project.path('.skillyard'), '--bind', createTempDirectory());
    await expectSameAsBaseline(fixture, fixture.ok);
  });

  test.for(['plugins', 'plugins/cache'])('%s may be a separate mount', async (path, context) => {
    const fixture = await createFaultFixture();
    mount(context, fixture.home.path(`.skillyard/${path}`), '--bind', createTempDirectory());
    await expectSameAsBaseline(fixture, fixture.ok);
    await fixture.ok('add', '@acme/kit');
    fixture.editSkill();
    expect((await fixture.project.json('install', '--force')).backups).toHaveLength(1);
    expect((await fixture.project.json('cache', 'prune', '--grace', '0')).removed).toEqual([
      'acme/kit/1.0.0',
    ]);
  });

  test('a project from an earlier layer of a container image can be changed', async (context) => {
    const fixture = await createFaultFixture();
    await expectSameAsBaseline(fixture, fixture.ok, async () => {
      const [upperDirectory, workDirectory] = [
        createTempDirectory('/dev/shm'),
        createTempDirectory('/dev/shm'),
      ];
      const overlayOptions = `lowerdir=${fixture.project.root},upperdir=${upperDirectory},workdir=${workDirectory},redirect_dir=off`;
      mount(context, fixture.project.root, '-t', 'overlay', '-o', overlayOptions, 'overlay');
    });
  });

  test.for(['project', 'home'])(
    'a full disk under the %s is reported as disk-full',
    async (location, context) => {
      const fixture = await createFaultFixture();
      const directory =
        location === 'home' ? fixture.home.path('.skillyard') : fixture.project.root;
      mount(context, directory, '-t', 'tmpfs', '-o', 'size=1m', 'tmpfs');
      await fixture.ok('add', '@acme/kit');
      const before = [fixture.getSnapshot(), readFileTree(fixture.project.root)];
      const largeFiles = {
        ...buildSkillFiles({ deploy: 'Big.' }),
        'skills/deploy/big.bin': randomBytes(2 << 20),
      };
      fixture.registry.publish('@acme/kit', '1.2.0', largeFiles);
      expect((await getCommandError(fixture.project, 'update', '--yes')).code).toBe('disk-full');
      expect([fixture.getSnapshot(), readFileTree(fixture.project.root)]).toEqual(before);
      expect(fs.readdirSync(fixture.home.path('.skillyard/plugins/staging'))).toEqual([]);
      execFileSync('mount', ['-o', 'remount,size=8m', directory]);
      await fixture.ok('update', '--yes');
      expect(fixture.project.readVisibleSkills().deploy).toContain('Big.');
    },
  );
}

import { execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, win32 } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { isInside, isReservedPath } from '../../packages/core/src/base/files/paths.ts';
import { cliPath, createTempDirectory, runProgram } from '../support/sandbox.ts';
import { expectSameAsBaseline } from './baseline-comparison.ts';
import { killAtStep, readFileTree, runWithFault, SYMLINK_DENIED_FAULT } from './harness.ts';
import { createFaultFixture } from './scenarios.ts';

const NOBODY_ID = 65534;
const getDeviceId = (path) => fs.statSync(path, { throwIfNoEntry: false })?.dev;
const hasSecondDisk = ![undefined, getDeviceId(tmpdir())].includes(getDeviceId('/dev/shm'));

describe.skipIf(!hasSecondDisk)('on two file systems', () => {
  test.each(['project', 'global'])(
    "%s, with Skillyard's home directory and TMPDIR on another device",
    async (scope) => {
      const fixture = await createFaultFixture(scope);
      const crossDeviceProject = fixture.project.withEnv({
        SKILLYARD_HOME: createTempDirectory('/dev/shm'),
        TMPDIR: createTempDirectory('/dev/shm'),
      });
      await expectSameAsBaseline(fixture, (...args) =>
        crossDeviceProject.ok(...args, ...fixture.flags),
      );
    },
  );

  test("the next install removes the stage that a kill left on the agents' file system", async () => {
    const fixture = await createFaultFixture('global');
    const crossDeviceProject = fixture.project.withEnv({
      SKILLYARD_HOME: createTempDirectory('/dev/shm'),
    });
    await killAtStep(crossDeviceProject, 'writeFile .*\\.state\\.json', ['add', '-g', '@acme/kit']);
    expect(fixture.home.exists('.kiro/.skillyard-stage')).toBe(true);
    await crossDeviceProject.ok('install', '-g');
    expect(fixture.home.exists('.kiro/.skillyard-stage')).toBe(false);
  });
});

describe.skipIf(process.platform === 'win32')('for a user who is not root', () => {
  /**
   * Root ignores file modes, so under root the sandbox and a copy of the CLI are chowned to
   * `nobody`.
   */
  async function createUnprivilegedFixture(context) {
    const fixture = await createFaultFixture();
    const dist = createTempDirectory();
    fs.cpSync(dirname(cliPath), dist, { recursive: true });
    const user = process.getuid() === 0 ? { uid: NOBODY_ID, gid: NOBODY_ID } : {};
    if (user.uid) spawnSync('chown', ['-R', `${NOBODY_ID}:${NOBODY_ID}`, fixture.base, dist]);
    const options = { cwd: fixture.project.root, env: fixture.project.env, ...user };
    if (spawnSync(process.execPath, ['--version'], options).status !== 0) context.skip();
    onTestFinished(() => void execFileSync('chmod', ['-R', 'u+w', fixture.base]));
    const run = async (...args) => {
      const program = [join(dist, 'skillyard.cjs'), ...args, '--json'];
      const { code, stdout } = await runProgram(process.execPath, program, options);
      return { code, ...JSON.parse(stdout) };
    };
    const chmod = (mode, path) => execFileSync('chmod', ['-R', mode, path]);
    expect((await run('add', '@acme/kit')).code).toBe(0);
    return { ...fixture, run, chmod };
  }

  test('a read-only cache serves cached packages, and the others are fetched', async (context) => {
    const { home, project, run, chmod } = await createUnprivilegedFixture(context);
    chmod('a-w', home.root);
    project.remove('.skillyard');
    expect(await run('install', '--frozen', '--offline')).toMatchObject({ code: 0, skills: 2 });
    const { code, notes } = await run('add', 'other');
    expect([code, notes.join()]).toEqual([0, expect.stringContaining('read-only')]);
    expect(Object.keys(project.readVisibleSkills())).toEqual(['deploy', 'lint', 'review']);
    expect((await run('remove', '-g', 'other')).error.code).toBe('permission-denied');
  });

  test('a read-only directory fails the change before it starts', async (context) => {
    const fixture = await createUnprivilegedFixture(context);
    fixture.publishUpdate();
    const before = readFileTree(fixture.project.root);
    for (const directory of ['.claude', '.kiro', '.skillyard/copies', '.']) {
      fixture.chmod('a-w', fixture.project.path(directory));
      expect((await fixture.run('update', '--yes')).error?.code, directory).toBe(
        'permission-denied',
      );
      fixture.chmod('u+w', fixture.project.path(directory));
      expect(readFileTree(fixture.project.root), directory).toEqual(before);
    }
  });

  test('a read-only directory inside a skill of the user does not block later runs', async (context) => {
    const fixture = await createUnprivilegedFixture(context);
    expect((await fixture.run('eject', 'deploy')).code).toBe(0);
    fixture.chmod('a-w', fixture.project.path('.agents/skills/deploy/scripts'));
    for (const args of [['undo'], ['add', 'other'], ['install']]) {
      expect(await fixture.run(...args)).toMatchObject({ code: 0 });
    }
    expect(fixture.project.exists('.skillyard/stage')).toBe(false);
  });
});

describe('as on Windows', () => {
  test('agents get copies if symlinks are denied', async () => {
    const fixture = await createFaultFixture();
    await expectSameAsBaseline(fixture, async (...args) => {
      expect(await runWithFault(fixture.project, SYMLINK_DENIED_FAULT, args)).toMatchObject({
        code: 0,
      });
      expect(Object.values(readFileTree(fixture.project.root)).join('\n')).not.toMatch(/^-> /m);
    });
  });

  test('a directory contains its descendants case-insensitively, and no path that only shares its prefix', () => {
    const isInSkillsDirectory = (path) => isInside('C:\\w\\skills', path, win32);
    const insidePaths = ['C:\\w\\skills\\a', 'c:/W/Skills/a', 'C:\\w\\skills\\..a'];
    const outsidePaths = [
      'C:\\w\\skills2\\a',
      'D:\\w\\skills\\a',
      'C:\\w\\skills\\..\\a',
      '\\\\h\\s',
    ];
    expect([...insidePaths, ...outsidePaths].filter(isInSkillsDirectory)).toEqual(insidePaths);
  });

  test('reserved names are detected only on win32', () => {
    const reservedPaths = ['a/CON', 'nul.txt', 'a/com1/b', 'a.', 'a /b', 'a:b', 'what?'];
    const allPaths = [...reservedPaths, 'console.md', 'a/.b', 'auxiliary/x'];
    expect(allPaths.filter((path) => isReservedPath(path, 'win32'))).toEqual(reservedPaths);
    expect(allPaths.filter((path) => isReservedPath(path, 'linux'))).toEqual([]);
  });
});

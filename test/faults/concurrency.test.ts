import { once } from 'node:events';
import * as fs from 'node:fs';
import { expect, test } from 'vitest';
import { buildNpmTarball, buildSkillFiles } from '../support/archive.ts';
import { createSandbox, openTestDirectory } from '../support/sandbox.ts';
import { isLongRun, killAtStep, runInterrupted } from './harness.ts';
import { createFaultFixture } from './scenarios.ts';

const names = Array.from({ length: isLongRun ? 16 : 8 }, (_, index) => `kit${index + 10}`);

async function pruneConcurrently(directory, operation) {
  let isDone = false;
  const pruner = (async () => {
    while (!isDone) await directory.ok('cache', 'prune', '--grace', '0');
  })();
  await Promise.all([operation.finally(() => (isDone = true)), pruner]);
}

test.each([[[]], [['-g']]])('concurrent runs on one workspace %j lose no entry', async (flags) => {
  const { project, home } = await createSandbox();
  for (const name of names) {
    const bytes = buildNpmTarball({ name, version: '1.0.0' }, buildSkillFiles({ [name]: name }));
    home.write({ [`${name}.tgz`]: bytes });
  }
  const addRuns = names.map((name) => project.ok('add', home.path(`${name}.tgz`), ...flags));
  await pruneConcurrently(project, Promise.all(addRuns));
  const root = flags.length > 0 ? home.at('.skillyard') : project;
  for (const file of ['skillyard.json', 'skillyard.lock']) {
    expect(Object.keys(root.readJson(file).extensions).sort()).toEqual(names);
  }
  expect(Object.keys((flags.length > 0 ? home : project).readVisibleSkills())).toEqual(names);
  expect(fs.readdirSync(home.path('.skillyard/plugins/cache/_')).sort()).toEqual(names);
});

test('projects that share a cache while it is pruned can each install offline', async () => {
  const { base, registry, home } = await createSandbox();
  registry.publish('shared', '1.0.0', buildSkillFiles({ shared: 'Shared.' }));
  for (const name of names) registry.publish(name, '1.0.0', buildSkillFiles({ [name]: name }));
  const projects = names.map((name) => openTestDirectory(`${base}/${name}`, home.env));
  const addRuns = projects.map((project, index) => project.ok('add', 'shared', names[index]));
  await pruneConcurrently(home, Promise.all(addRuns));
  for (const [index, project] of projects.entries()) {
    project.remove('.skillyard');
    await project.ok('install', '--frozen', '--offline');
    expect(Object.keys(project.readVisibleSkills())).toEqual([names[index], 'shared']);
  }
  expect(fs.readdirSync(home.path('.skillyard/plugins/staging'))).toEqual([]);
});

test.each(['rename .*index/v1', 'mkdir .*copies'])(
  'pruning retains the entries that a run paused at "%s" has fetched and not yet pinned',
  async (stepPattern) => {
    const { project, home } = await createFaultFixture();
    const prune = async () =>
      expect((await home.json('cache', 'prune', '--grace', '0')).removed).toEqual([]);
    expect((await runInterrupted(project, stepPattern, ['add', 'other'], prune)).code).toBe(0);
    project.remove('.skillyard');
    await project.ok('install', '--offline');
  },
);

test('a prune that found no cache retains the entries that a run has added since', async () => {
  const { project, home } = await createFaultFixture();
  fs.mkdirSync(home.path('.skillyard/projects'), { recursive: true });
  const fetchConcurrently = (pruner) =>
    runInterrupted(project, 'mkdir .*copies', ['add', 'other'], async () => {
      pruner.kill('SIGCONT');
      await once(pruner, 'exit');
    });
  const prune = ['cache', 'prune', '--grace', '0', '--json'];
  const { stdout } = await runInterrupted(home, 'readdir .*projects', prune, fetchConcurrently);
  expect(JSON.parse(stdout).removed).toEqual([]);
  project.remove('.skillyard');
  await project.ok('install', '--offline');
});

test('a killed prune does not block later runs', async () => {
  const { project, home } = await createFaultFixture();
  await killAtStep(project, 'mkdir .*copies', ['add', 'other']);
  await killAtStep(home, 'rename .*cache/_/other', ['cache', 'prune', '--grace', '0']);
  await project.ok('add', 'other');
  expect(fs.readdirSync(home.path('.skillyard/plugins')).sort()).toEqual([
    'cache',
    'index',
    'staging',
  ]);
});

test('a run waits for a running mutex owner, and acquires the mutex when the owner is killed', async () => {
  const { project } = await createFaultFixture();
  let secondRun = Promise.resolve();
  await runInterrupted(project, 'mkdir .*copies', ['add', '@acme/kit'], async (firstProcess) => {
    secondRun = project.ok('add', 'other');
    const listStoreEntries = () => fs.readdirSync(project.path('.skillyard'));
    await expect
      .poll(listStoreEntries, { timeout: 60_000 })
      .toContainEqual(expect.stringMatching(/^mutex-/));
    expect(project.exists('skillyard.json')).toBe(false);
    // A terminated owner is detected by its process, so a recent heartbeat has no effect.
    const [owner] = fs.readdirSync(project.path('.skillyard/mutex'));
    const futureTime = new Date(Date.now() + 100_000);
    fs.utimesSync(project.path(`.skillyard/mutex/${owner}`), futureTime, futureTime);
    firstProcess.kill('SIGKILL');
  });
  await secondRun;
  expect(Object.keys(project.readVisibleSkills())).toEqual(['lint', 'review']);
});

import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildSkillFiles } from '../../test/support/archive.ts';
import {
  createTempDirectory,
  openTestDirectory,
  repositoryRoot,
  runProgram,
  writeFiles,
} from '../../test/support/sandbox.ts';
import { createNpmUserEnv, createRegistryFixture } from './support.ts';

const PROGRAMS = {
  npm: ['npm'],
  pnpm: [process.execPath, join(repositoryRoot, 'registry/node_modules/pnpm/bin/pnpm.mjs')],
};

/** Runs the real client `name` in a new temporary directory. */
function createNpmClient(name, env, files) {
  const cwd = createTempDirectory();
  writeFiles(cwd, files);
  const [command, ...baseArgs] = PROGRAMS[name];
  const run = (...args) => runProgram(command, [...baseArgs, ...args], { cwd, env });
  async function ok(...args) {
    const { code, stdout, stderr } = await run(...args);
    expect(code, stdout + stderr).toBe(0);
    return stdout;
  }
  return { cwd, run, ok };
}

const buildKitFiles = (version, files = buildSkillFiles({ deploy: `Ship ${version}.` })) => ({
  'package.json': JSON.stringify({ name: '@acme/kit', version, description: 'Release helpers' }),
  ...files,
});

test.each(['npm', 'pnpm'])('%s publishes and installs', async (name) => {
  const { url, adaToken } = await createRegistryFixture();
  const env = createNpmUserEnv(url, adaToken);
  const flags = name === 'pnpm' ? ['--no-git-checks'] : [];
  await createNpmClient(name, env, buildKitFiles('1.0.0')).ok('publish', ...flags);
  const project = createNpmClient(name, env, { 'package.json': '{}' });
  await project.ok('add', '@acme/kit');
  const installed = join(project.cwd, 'node_modules/@acme/kit/skills/deploy/SKILL.md');
  expect(readFileSync(installed, 'utf8')).toContain('Ship 1.0.0.');

  const anonymous = await createNpmClient(name, createNpmUserEnv(url), {
    'package.json': '{}',
  }).run('add', '@acme/kit');
  expect(anonymous.stdout + anonymous.stderr).toContain('401');
});

test('npm tags, deprecates, searches and shares a package', async () => {
  const { url, ada, adaToken, token, server } = await createRegistryFixture();
  await ada.publish('@acme/kit', '1.0.0');
  await ada.publish('@acme/kit', '2.0.0', undefined, { tag: 'next' });
  const grace = server.createClient(await token('grace'));
  const npm = createNpmClient('npm', createNpmUserEnv(url, adaToken), {});
  await npm.ok('ping');
  expect(await npm.ok('whoami')).toBe('ada\n');

  await npm.ok('dist-tag', 'add', '@acme/kit@2.0.0', 'latest');
  await npm.ok('dist-tag', 'rm', '@acme/kit', 'next');
  expect(await npm.ok('dist-tag', 'ls', '@acme/kit')).toBe('latest: 2.0.0\n');
  expect(await npm.ok('search', 'deploy')).toMatch(/@acme\/kit\nVersion 2.0.0 .* by ada/);

  await npm.ok('deprecate', '@acme/kit@1', 'Use 2.');
  expect(await npm.ok('view', '@acme/kit@1.0.0', 'deprecated')).toBe('Use 2.\n');
  await npm.ok('deprecate', '@acme/kit@1', '');
  expect((await ada.get('/@acme/kit/1.0.0')).body).not.toHaveProperty('deprecated');

  expect((await grace.upload('@acme/kit', '3.0.0')).status).toBe(403);
  await npm.ok('owner', 'add', 'grace', '@acme/kit');
  await grace.publish('@acme/kit', '3.0.0');

  await npm.ok('unpublish', '@acme/kit@1.0.0');
  expect((await ada.get('/@acme/kit/1.0.0')).body.error).toContain('Unpublished by ada');
  expect(Object.keys((await ada.get('/@acme/kit')).body.versions)).toEqual(['2.0.0', '3.0.0']);
  await npm.ok('unpublish', '@acme/kit', '--force');
  expect(Object.keys((await ada.get('/@acme/kit')).body.withdrawn)).toHaveLength(3);

  await npm.ok('logout');
  expect((await ada.get('/-/whoami')).body.error).toContain('revoked');
  expect((await server.stop()).stderr).not.toContain(adaToken);
});

test('skillyard publishes, searches and adds', async () => {
  const { url, adaToken } = await createRegistryFixture('--seed');
  const env = createNpmUserEnv(url, adaToken);
  const [author, project] = [
    openTestDirectory(createTempDirectory(), env),
    openTestDirectory(createTempDirectory(), env),
  ];
  author.write(buildKitFiles('1.0.0'));
  await author.ok('publish');
  expect((await author.fails('version-exists', 'publish')).stderr).toMatch(/1\.0\.0.*already/);
  expect((await project.ok('search', 'ship')).stdout).toMatch(/deploy.*@acme\/kit/s);
  await project.ok('add', '@acme/kit', '@skillyard/swarm', '--yes');
  expect(Object.keys(project.readVisibleSkills())).toEqual(['deploy', 'swarm']);
  const anonymous = openTestDirectory(createTempDirectory(), createNpmUserEnv(url));
  await anonymous.fails('unauthorized', 'add', '@acme/kit');
});

test('npm shows why a publish was rejected', async () => {
  const { url, adaToken } = await createRegistryFixture('--max-package-size', '1');
  const env = createNpmUserEnv(url, adaToken);
  const brokenFiles = buildKitFiles(
    '1.0.0',
    buildSkillFiles({ deploy: 'Read [this](references/gone.md).' }),
  );
  const lintResult = await createNpmClient('npm', env, brokenFiles).run('publish');
  expect(lintResult.stderr).toMatch(/skills\/deploy\/SKILL.md:5: .*\[broken-link\]/);

  const oversizedFiles = { ...buildKitFiles('1.0.0'), 'noise.bin': randomBytes(6 * 1024 * 1024) };
  expect((await createNpmClient('npm', env, oversizedFiles).run('publish')).stderr).toContain(
    'limit of 1 MiB',
  );
});

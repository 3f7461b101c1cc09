import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { buildSkillMarkdown } from './support/archive.ts';
import { createSandbox, runProgram } from './support/sandbox.ts';

/** The path of the Verdaccio executable, which is too large to be a dependency. */
const verdaccioPath = process.env.SKILLYARD_TEST_VERDACCIO;

async function startVerdaccio(directory) {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const host = `127.0.0.1:${probe.address().port}`;
  await once(probe.close(), 'close');
  const config = {
    storage: './storage',
    auth: { htpasswd: { file: './users' } },
    packages: { '**': { access: '$authenticated', publish: '$authenticated' } },
  };
  directory.write({ 'config.yaml': JSON.stringify(config) });
  const args = [verdaccioPath, '-c', 'config.yaml', '-l', host];
  const { child } = runProgram(process.execPath, args, { cwd: directory.root, env: directory.env });
  onTestFinished(() => child.kill());
  await vi.waitFor(() => fetch(`http://${host}/-/ping`), { timeout: 30_000, interval: 200 });
  const response = await fetch(`http://${host}/-/user/org.couchdb.user:author`, {
    method: 'PUT',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ name: 'author', password: 'long enough' }),
  });
  return { host, token: (await response.json()).token };
}

test.skipIf(!verdaccioPath)('publishes to Verdaccio, where search and npm find it', async () => {
  const { project, home } = await createSandbox();
  const { host, token } = await startVerdaccio(home.at('verdaccio'));
  await project.ok('init', '@acme/kit');
  const kit = project.at('kit');
  kit.write({ 'skills/kit/SKILL.md': buildSkillMarkdown('kit') });
  home.write({ '.npmrc': `registry=http://${host}/\n` });
  await kit.fails('unauthorized', 'publish');

  home.write({ '.npmrc': `registry=http://${host}/\n//${host}/:_authToken=${token}\n` });
  const { integrity } = await kit.json('publish');
  await kit.fails('version-exists', 'publish');
  kit.write({ 'package.json': kit.read('package.json').replace('0.1.0', '1.0.0-rc.1') });
  await kit.ok('publish', '--tag', 'next');
  expect((await project.ok('search', 'kit')).stdout).toContain('skillyard add @acme/kit');

  project.write({ 'package.json': '{}' });
  const runNpm = (...args) => runProgram('npm', args, { cwd: project.root, env: project.env });
  expect(await runNpm('install', '--no-audit', '@acme/kit')).toMatchObject({ code: 0 });
  expect(project.read('package-lock.json')).toContain(integrity);
  const path = 'skills/kit/SKILL.md';
  expect(project.read(join('node_modules/@acme/kit', path))).toBe(kit.read(path));
  expect((await runNpm('dist-tag', 'ls', '@acme/kit')).stdout).toBe(
    'latest: 0.1.0\nnext: 1.0.0-rc.1\n',
  );
});

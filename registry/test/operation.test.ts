import { once } from 'node:events';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { extract } from 'tar';
import { expect, test, vi } from 'vitest';
import { buildNpmTarball, buildSkillFiles } from '../../test/support/archive.ts';
import { createTempDirectory, repositoryRoot, runProgram } from '../../test/support/sandbox.ts';
import {
  buildPublishBody,
  createRegistryFixture,
  createRegistryStorage,
  postgresUrl,
  queryPostgres,
  waitForListening,
} from './support.ts';

test('--seed loads swarm and docker, once', async () => {
  const { serve } = await createRegistryStorage();
  const [server] = await Promise.all([1, 2].map(() => serve('--seed', '--public')));
  expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  const { body } = await server.createClient().get('/-/v1/search');
  const names = body.objects.map((result) => result.package.name);
  expect(names.sort()).toEqual(['@skillyard/docker', '@skillyard/swarm']);
});

test('its tarball runs outside the checkout with no other package', async () => {
  const { base, env } = await createRegistryStorage();
  const args = ['pack', '--ignore-scripts', '--offline', join(repositoryRoot, 'registry')];
  const { stdout } = await runProgram('npm', args, { cwd: base, env });
  await extract({ file: join(base, stdout.trim()), cwd: base });
  const { bin, dependencies } = JSON.parse(
    readFileSync(join(base, 'package/package.json'), 'utf8'),
  );
  expect(dependencies).toBeUndefined();
  const command = [join(base, 'package', bin['skillyard-registry']), 'serve', '--seed', '--public'];
  const server = await waitForListening(
    runProgram(process.execPath, [...command, '--port', '0'], { cwd: base, env }),
  );
  expect((await server.createClient().searchSkills('docker'))[0]).toBe('docker');
});

test('shutdown lets an in-flight publish finish, and the log is JSON', async () => {
  const { server, url, adaToken, serve } = await createRegistryFixture();
  const tarball = buildNpmTarball(
    { name: 'kit', version: '1.0.0' },
    buildSkillFiles({ deploy: 'Go.' }),
  );
  const headers = { authorization: `Bearer ${adaToken}`, expect: '100-continue' };
  const upload = request(`${url}/kit`, { method: 'PUT', headers });
  await once(upload, 'continue');
  const stopResult = server.stop();
  await vi.waitFor(() => expect(fetch(`${url}/-/health`)).rejects.toThrow(), { timeout: 10_000 });
  const [response] = await once(
    upload.end(JSON.stringify(buildPublishBody('kit', '1.0.0', tarball))),
    'response',
  );
  expect(response.resume().statusCode).toBe(201);

  const { code, stderr } = await stopResult;
  expect(code).toBe(0);
  const lines = stderr
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const expectedLine = {
    level: 'info',
    event: 'request',
    method: 'PUT',
    path: '/kit',
    user: 'ada',
  };
  expect(lines).toContainEqual(expect.objectContaining({ ...expectedLine, status: 201 }));
  expect((await (await serve()).createClient(adaToken).get('/kit')).status).toBe(200);
});

test('URLs follow --url, and forwarded headers only with --trust-proxy', async () => {
  const { ada, adaToken, url, serve } = await createRegistryFixture();
  await ada.publish('kit', '1.0.0');
  const headers = { 'x-forwarded-host': 'proxy.invalid', 'x-forwarded-proto': 'https' };
  const getTarballUrl = async (client) =>
    (await client.get('/kit/1.0.0', headers)).body.dist.tarball;
  const trustProxyClient = (await serve('--trust-proxy')).createClient(adaToken);
  const fixedUrlClient = (await serve('--url', 'https://acme.invalid/skills/')).createClient(
    adaToken,
  );
  expect(await getTarballUrl(ada)).toBe(`${url}/kit/-/kit-1.0.0.tgz`);
  expect(await getTarballUrl(trustProxyClient)).toBe('https://proxy.invalid/kit/-/kit-1.0.0.tgz');
  expect(await getTarballUrl(fixedUrlClient)).toBe(
    'https://acme.invalid/skills/kit/-/kit-1.0.0.tgz',
  );
  const links = (await fixedUrlClient.get('/-/web/kit')).text.match(
    /(?:href|src|action)="\/[^"]*/g,
  );
  expect(links.filter((link) => !link.includes('"/skills/'))).toEqual([]);
});

test.skipIf(postgresUrl)('a backup taken while serving is a complete registry', async () => {
  const { ada, adaToken, base, ok, run } = await createRegistryFixture();
  const tarball = await ada.publish('kit', '1.0.0');
  const restoredStorage = await createRegistryStorage();
  const file = join(restoredStorage.data, 'registry.db');
  await ok('backup', file);
  expect((await run('backup', file)).stderr).toContain('[file-exists]');
  for (const path of [file, join(base, 'data/registry.db')]) {
    expect(statSync(path).mode & 0o077).toBe(0);
  }
  expect(readFileSync(file).includes(adaToken.slice(4))).toBe(false);
  const restoredClient = (await restoredStorage.serve()).createClient(adaToken);
  expect((await restoredClient.get('/kit/-/kit-1.0.0.tgz')).bytes).toEqual(tarball);
  expect(await restoredClient.searchSkills('deploy')).toEqual(['deploy']);
});

test('a database of a later release is rejected', async () => {
  const { token, run, env, data } = await createRegistryStorage();
  await token('ada');
  const statement = 'update state set migration = 999';
  if (postgresUrl) await queryPostgres(env.DATABASE_URL, statement);
  else new DatabaseSync(join(data, 'registry.db')).exec(statement);
  expect(await run('serve', '--port', '0')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('[newer-database]'),
  });
});

test('command line errors are reported', async () => {
  const { run, url, env } = await createRegistryFixture();
  const cases = [
    [['serve', '--host', ''], 2, 'empty'],
    [['serve', '--port', 'http'], 2, 'up to 65535'],
    [['token', 'create', 'ada', '--expires', '30'], 2, 'such as 30d'],
    [['token', 'revoke', 'nothing'], 1, '[unknown-token]'],
    [['serve', '--port', new URL(url).port], 1, '[cannot-listen]'],
  ];
  for (const [args, code, text] of cases) {
    expect(await run(...args)).toMatchObject({
      code,
      stdout: '',
      stderr: expect.stringContaining(text),
    });
  }
  env.DATABASE_URL = 'mysql://ada:hunter2@127.0.0.1/db';
  const { stderr } = await run('token', 'list');
  expect(stderr).toContain('[database-error]');
  expect(stderr).not.toContain('hunter2');
});

test.skipIf(postgresUrl)(
  'npm run registry runs in the working directory of its caller, and stops on a signal',
  async () => {
    const cwd = createTempDirectory();
    const env = { PATH: process.env.PATH, HOME: cwd, npm_config_update_notifier: 'false' };
    const runNpm = (...args) =>
      runProgram('npm', ['--prefix', repositoryRoot, 'run', '-s', 'registry', '--', ...args], {
        cwd,
        env,
      });
    expect((await runNpm('token', 'list', '--data', 'here')).stderr).toContain('[no-database]');
    expect((await runNpm('token', 'create', 'ada', '--data', 'here')).stdout).toMatch(
      /^sky_\w{64}\n$/,
    );
    expect(existsSync(join(cwd, 'here/registry.db'))).toBe(true);
    for (const signal of ['SIGTERM', 'SIGINT']) {
      const server = await waitForListening(runNpm('serve', '--port', '0', '--data', 'here'));
      expect((await server.stop(signal)).stderr).toContain('"event":"stopped"');
    }
  },
);

import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { buildSkillFiles } from '../../test/support/archive.ts';
import { runProgram } from '../../test/support/sandbox.ts';
import {
  createRegistryStorage,
  findFreePort,
  postgresUrl,
  queryPostgres,
  redisUrl,
} from './support.ts';

test.skipIf(!postgresUrl)('one command moves everything from SQLite to PostgreSQL', async () => {
  const { env, ok, run, serve, token } = await createRegistryStorage();
  const { DATABASE_URL } = env;
  delete env.DATABASE_URL;
  const [adaToken, graceToken] = [await token('ada'), await token('grace')];
  const sqliteServer = await serve('--url', 'http://127.0.0.1');
  const ada = sqliteServer.createClient(adaToken);
  const files = { ...buildSkillFiles({ deploy: 'Café.' }), 'noise.bin': randomBytes(1_300_000) };
  for (const version of ['1.0.0', '1.1.0']) await ada.publish('kit', version, files);
  await ok('withdraw', 'kit@1.0.0', '--reason', 'Wrong.');
  await ok('team', 'add', 'leads', 'grace');
  await ok('scope', 'add', '@acme', '--owner', 'ada', '--reviewer', 'leads', '--review');
  const reviewPath = new URL((await ada.upload('@acme/new', '1.0.0')).body.review).pathname;
  const paths = [
    ...['/kit', '/kit/-/kit-1.1.0.tgz', '/kit/-/kit-1.0.0.tgz', '/marketplace.json'],
    ...[
      '/-/skillyard/search?text=cafe',
      '/-/v1/search?text=deploy',
      '/.well-known/agent-skills/index.json',
    ],
  ];
  const fetchBodies = (client) =>
    Promise.all(paths.map(async (path) => (await client.get(path)).bytes.toString('latin1')));
  const runListCommands = () =>
    Promise.all([['downloads'], ['token', 'list'], ['scope', 'list']].map((args) => ok(...args)));
  const expectedBodies = await fetchBodies(ada);
  await sqliteServer.stop();
  const [expectedLists, events] = [await runListCommands(), await ok('events')];
  expect((await run('move-to-postgres')).stderr).toContain('DATABASE_URL is not set');

  env.DATABASE_URL = DATABASE_URL;
  expect(await ok('move-to-postgres')).toContain('Moved 1 package and 2 users');
  expect((await run('move-to-postgres')).stderr).toContain('already contains a registry');
  expect(await runListCommands()).toEqual(expectedLists);
  expect(await ok('events')).toContain(events);
  const postgresServer = await serve('--url', 'http://127.0.0.1');
  expect(await fetchBodies(postgresServer.createClient(adaToken))).toEqual(expectedBodies);
  expect((await postgresServer.createClient(graceToken).post(`${reviewPath}/approve`)).status).toBe(
    303,
  );
});

// The server of .ci/with-services has a self-signed certificate for the host "database".
test.skipIf(!postgresUrl)('DATABASE_URL is interpreted as psql interprets it', async () => {
  const { env, run } = await createRegistryStorage();
  const url = env.DATABASE_URL;
  const { port, pathname } = new URL(url);
  const getSetting = async (name) => (await queryPostgres(url, `show ${name}`)).rows[0][name];
  const rootCert = join(await getSetting('data_directory'), 'server.crt');
  const socket = await getSetting('unix_socket_directories');
  for (const [databaseUrl, shouldConnect] of [
    ...['disable', 'allow', 'prefer', 'require'].map((mode) => [`${url}?sslmode=${mode}`, true]),
    [`${url}?sslmode=verify-ca&sslrootcert=${rootCert}`, true],
    [`postgres://postgres@${pathname}?host=${socket}&port=${port}&sslmode=require`, true],
    [`postgresql://${pathname}?host=127.0.0.1&port=${port}&user=postgres`, true],
    ...['verify-ca', 'verify-full', 'requir'].map((mode) => [`${url}?sslmode=${mode}`, false]),
    [`${url}?sslmode=verify-full&sslrootcert=${rootCert}`, false],
  ]) {
    env.DATABASE_URL = databaseUrl;
    const psql = await runProgram('psql', [databaseUrl, '-c', 'select 1'], { cwd: '/', env });
    const { code, stderr } = await run('token', 'list');
    expect([psql.code === 0, code === 0], databaseUrl + stderr).toEqual([
      shouldConnect,
      shouldConnect,
    ]);
    expect(stderr).toMatch(shouldConnect ? /^$/ : /\[database-error\]/);
  }
});

test.skipIf(!redisUrl)('Redis Cluster is rejected with a specific error', async () => {
  const { base: cwd, env, run } = await createRegistryStorage();
  const [port, clusterPort] = [await findFreePort(), await findFreePort()];
  const options = ['--bind', '127.0.0.1', '--port', port, '--cluster-port', clusterPort];
  const redis = runProgram('redis-server', [...options, '--cluster-enabled', 'yes'], { cwd, env });
  onTestFinished(() => redis.child.kill('SIGKILL') && redis.then(() => {}));
  const runRedisCli = async (...args) =>
    (await runProgram('redis-cli', ['-p', port, ...args], { cwd, env })).stdout;
  const waitOptions = { timeout: 30_000, interval: 200 };
  await vi.waitFor(
    async () => expect(await runRedisCli('cluster', 'addslotsrange', '0', '16383')).toContain('OK'),
    waitOptions,
  );
  await vi.waitFor(
    async () => expect(await runRedisCli('cluster', 'info')).toContain('state:ok'),
    waitOptions,
  );
  const serverProcess = run('serve', '--port', '0', '--redis', `redis://127.0.0.1:${port}`);
  serverProcess.child.stdout.on('data', () => serverProcess.child.kill());
  expect((await serverProcess).stderr).toMatch(/Redis Cluster.*\[not-supported\]/);
});

import { expect, test, vi } from 'vitest';
import { buildSkillFiles } from '../../test/support/archive.ts';
import { runProgram } from '../../test/support/sandbox.ts';
import {
  createRegistryFixture,
  createRegistryProject,
  encodeAsStored,
  readStoredText,
  redisUrl,
} from './support.ts';

const INDEX_PATH = '/.well-known/agent-skills/index.json';
const TARBALL_PATH = '/kit/-/kit-1.1.0.tgz';
const SECRET = 'quokkazq';
const FILES_WITH_SECRET = buildSkillFiles({ deploy: `The password is ${SECRET}.` });
const waitUntil = (check) => vi.waitFor(check, { timeout: 30_000, interval: 200 });

test.each(['latest', 'an older version'])(
  'withdrawing %s leaves none of its bytes',
  async (target) => {
    const registry = await createRegistryFixture();
    const { ada, adaToken, ok, serve } = registry;
    const replicaClient = (await serve()).createClient(adaToken);
    await ada.publish('kit', '1.0.0');
    const tarball = await ada.publish('kit', '1.1.0', FILES_WITH_SECRET, {
      description: SECRET,
      tag: 'latest',
    });
    await ada.request('PUT', '/-/package/kit/dist-tags/beta', '1.1.0');
    const archiveUrl = (await ada.get(INDEX_PATH)).body.skills[0].url;
    const archive = (await ada.get(archiveUrl)).bytes;
    const listPaths = [
      '/kit',
      '/',
      '/marketplace.json',
      '/-/v1/search',
      '/-/web/kit/skills/deploy',
    ];
    for (const path of [...listPaths, TARBALL_PATH]) await replicaClient.get(path);
    const patterns = [
      SECRET.slice(2),
      ...[tarball, archive].map((bytes) => encodeAsStored(bytes.subarray(20, 80))),
    ];
    const countRemainingPatterns = async () => {
      const stored = await readStoredText(registry);
      return patterns.filter((pattern) => stored.includes(pattern)).length;
    };
    expect(await countRemainingPatterns()).toBe(3);
    if (target !== 'latest') await ada.publish('kit', '1.2.0');
    await ada.publish('kit', '2.0.0-rc.1', undefined, { tag: 'next' });

    await ok('withdraw', 'kit@1.1.0', '--reason', 'It held a password.');
    expect(await countRemainingPatterns()).toBe(0);
    for (const client of [ada, replicaClient]) {
      for (const path of [TARBALL_PATH, '/kit/1.1.0', '/-/web/kit/files?version=1.1.0']) {
        const { status, text } = await client.get(path);
        expect([status, text]).toEqual([410, expect.stringContaining('It held a password.')]);
      }
      for (const accept of ['application/json', 'application/vnd.npm.install-v1+json']) {
        const { body } = await client.get('/kit', { accept });
        expect(body.versions).not.toHaveProperty(['1.1.0']);
        const latest = target === 'latest' ? '1.0.0' : '1.2.0';
        expect(body['dist-tags']).toEqual({ latest, next: '2.0.0-rc.1' });
        expect(body.withdrawn).toEqual({
          '1.1.0': { reason: 'It held a password.', time: expect.stringMatching(/^\d{4}-.*Z$/) },
        });
      }
      for (const path of listPaths) expect((await client.get(path)).text).not.toContain(SECRET);
      expect([await client.searchSkills(SECRET), await client.searchSkills('deploy')]).toEqual([
        [],
        ['deploy'],
      ]);
    }
    expect((await ada.get(archiveUrl)).status).toBe(404);
    expect((await ada.upload('kit', '1.1.0')).body.code).toBe('version-exists');
  },
);

test('a package with no version left keeps its owners, and an identical package keeps its archive', async () => {
  const { ada, ok, run, server, token } = await createRegistryFixture();
  for (const name of ['kit', 'twin']) await ada.publish(name, '1.0.0');
  for (const _ of ['once', 'again']) await ok('withdraw', 'kit@1.0.0', '--reason', 'Wrong.');
  expect((await ada.get('/kit')).body).toMatchObject({ versions: {}, 'dist-tags': {} });
  expect((await ada.get('/-/v1/search')).body.total).toBe(1);
  expect((await ada.get((await ada.get(INDEX_PATH)).body.skills[0].url)).bytes).not.toHaveLength(0);
  expect((await server.createClient(await token('eve')).upload('kit', '2.0.0')).status).toBe(403);
  await ada.publish('kit', '2.0.0', undefined, { tag: 'next' });
  expect((await ada.get('/kit/latest')).body.version).toBe('2.0.0');

  expect((await run('withdraw', 'kit@9.0.0', '--reason', 'No.')).stderr).toContain('[not-found]');
  for (const args of [['kit@2.0.0'], ['kit@^2', '--reason', 'No.'], ['kit', '--reason', 'No.']]) {
    expect((await run('withdraw', ...args)).code).toBe(2);
  }
  const { _rev } = (await ada.get('/kit')).body;
  for (const versions of [{}, { '9.0.0': {} }, { '2.0.0': {} }]) {
    expect((await ada.request('PUT', `/kit/-rev/${_rev}`, { versions })).status).toBe(400);
  }
  expect((await ada.request('DELETE', '/kit/-rev/stale')).status).toBe(409);
  expect((await ada.get('/kit/2.0.0')).status).toBe(200);
});

test('a range skips a withdrawn version, and a pin of it fails', async () => {
  const { ada, adaToken, url, ok } = await createRegistryFixture();
  for (const version of ['1.0.0', '1.1.0']) await ada.publish('kit', version);
  const [original, clone, freshProject] = [1, 2, 3].map(() => createRegistryProject(url, adaToken));
  await original.ok('add', 'kit@1.1.0');
  await ok('withdraw', 'kit@1.1.0', '--reason', 'It held a password.');
  clone.write(
    Object.fromEntries(
      ['skillyard.json', 'skillyard.lock'].map((file) => [file, original.read(file)]),
    ),
  );
  expect((await clone.fails('withdrawn', 'install')).stderr).toMatch(
    /1\.1\.0.* was withdrawn.*It held a password/,
  );
  expect((await freshProject.ok('add', 'kit@^1')).stderr).toContain('1.0.0');
});

test('the operator sees who fetched a version, on any replica', async () => {
  const { ada, server, serve, token, ok } = await createRegistryFixture('--public');
  await ada.publish('kit', '1.1.0');
  const secondServer = await serve();
  const grace = secondServer.createClient(await token('grace'));
  for (const client of [ada, ada, grace, server.createClient()]) await client.get(TARBALL_PATH);
  await ada.request('HEAD', TARBALL_PATH);
  await grace.get('/-/web/kit/files/package.json');
  await secondServer.stop();
  await waitUntil(async () => expect(await ok('downloads')).toMatch(/kit +1\.1\.0 +4/));
  const { fetches } = JSON.parse(await ok('withdraw', 'kit@1.1.0', '--reason', 'No.', '--json'));
  expect(fetches.map(({ user, kind, count }) => `${user} ${kind} ${count}`).sort()).toEqual([
    ...['ada tarball 2', 'grace page 1', 'grace tarball 1', 'null tarball 1'],
  ]);
  expect(await ok('downloads', 'kit@1.1.0')).toMatch(/grace +tarball +1 .*127\.0\.0\.1/);
});

test.skipIf(!redisUrl)('a withdrawn version is evicted from Redis', async () => {
  const url = `${redisUrl}/7`;
  const { ada, ok, env } = await createRegistryFixture('--redis', url);
  const getKeyCount = async () =>
    (await runProgram('redis-cli', ['-u', url, 'dbsize'], { cwd: '/', env })).stdout.trim();
  await ada.publish('kit', '1.1.0', FILES_WITH_SECRET);
  await ada.get(TARBALL_PATH);
  expect(await getKeyCount()).toBe('1');
  await ok('withdraw', 'kit@1.1.0', '--reason', 'No.');
  await waitUntil(async () => expect(await getKeyCount()).toBe('0'));
});

import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { buildSkillFiles } from '../../test/support/archive.ts';
import {
  computeSha512Integrity,
  createRegistryStorage,
  postgresUrl,
  redisUrl,
  setDatabaseUnavailable,
} from './support.ts';

/** Starts two servers concurrently on an empty database. */
async function startTwoReplicas(...args) {
  const storage = await createRegistryStorage();
  const [token, ...servers] = await Promise.all([
    storage.token('ada'),
    storage.serve(...args),
    storage.serve(...args),
  ]);
  return { ...storage, clients: servers.map((server) => server.createClient(token)) };
}

const runFiftyConcurrently = (job) =>
  Promise.all(Array.from({ length: 50 }, (_, index) => job(index)));

test('of 50 racing publishes of one version, exactly one wins', async () => {
  const { clients } = await startTwoReplicas();
  // The first round also races to create the package.
  for (const version of ['1.0.0', '1.0.1']) {
    const responses = await runFiftyConcurrently((index) =>
      clients[index % 2].upload('kit', version, buildSkillFiles({ [`racer-${index}`]: version })),
    );
    expect(responses.map(({ status }) => status).sort()).toEqual([201, ...Array(49).fill(409)]);
    const winnerIndex = responses.findIndex(({ status }) => status === 201);
    for (const client of clients) {
      expect((await client.get(`/kit/-/kit-${version}.tgz`)).bytes).toEqual(
        responses[winnerIndex].tarball,
      );
      expect(await client.searchSkills('racer')).toEqual([`racer-${winnerIndex}`]);
    }
  }
});

test('50 racing publishes of different versions are all stored', async () => {
  const { clients } = await startTwoReplicas();
  await runFiftyConcurrently((index) =>
    clients[index % 2].publish('kit', `1.0.${index}`, undefined, { tag: `tag-${index}` }),
  );
  const { body } = await clients[0].get('/kit');
  expect(Object.keys(body.versions)).toHaveLength(50);
  expect(Object.keys(body['dist-tags'])).toHaveLength(51);
});

const CACHES = [['memory'], ...(redisUrl ? [['Redis', '--redis', redisUrl]] : [])];

test.each(CACHES)(
  'a cache in %s is never stale after a change on another replica',
  async (_, ...args) => {
    const [writer, reader] = (await startTwoReplicas(...args)).clients;
    expect((await reader.get('/kit')).status).toBe(404);
    for (let round = 0; round < 10; round++) {
      const version = `1.0.${round}`;
      const tarball = await writer.publish(
        'kit',
        version,
        buildSkillFiles({ [`step-${round}`]: 'Go.' }),
      );
      for (const _ of ['cold', 'cached']) {
        expect((await reader.get('/kit')).body['dist-tags'].latest).toBe(version);
        expect((await reader.get(`/kit/-/kit-${version}.tgz`)).bytes).toEqual(tarball);
        expect(await reader.searchSkills('step')).toEqual([`step-${round}`]);
      }
    }
    await writer.request('PUT', '/-/package/kit/dist-tags/latest', '1.0.3');
    expect(await reader.searchSkills('step')).toEqual(['step-3']);
    await writer.request('PUT', '/kit', { versions: { '1.0.3': { deprecated: 'Old.' } } });
    expect((await reader.get('/kit')).body.versions['1.0.3'].deprecated).toBe('Old.');
  },
);

test('kill -9 during publishes loses no acknowledged version, and leaves no partial version', async () => {
  const storage = await createRegistryStorage();
  const token = await storage.token('ada');
  const acknowledged = new Map();
  let publishCount = 0;
  for (const acknowledgedPerRun of [1, 5, 9, 14]) {
    const server = await storage.serve();
    const targetCount = acknowledged.size + acknowledgedPerRun;
    async function publishUntilKilled() {
      for (;;) {
        const [name, version] = [`kit-${publishCount % 3}`, `1.0.${publishCount++}`];
        const randomData = randomBytes((publishCount % 4) * 200_000);
        const files = { ...buildSkillFiles({ deploy: version }), 'noise.bin': randomData };
        const response = await server
          .createClient(token)
          .upload(name, version, files)
          .catch(() => undefined);
        if (!response) return;
        expect(response.status).toBe(201);
        acknowledged.set(`${name}@${version}`, computeSha512Integrity(response.tarball));
        if (acknowledged.size >= targetCount) server.stop('SIGKILL');
      }
    }
    await Promise.all(Array.from({ length: 6 }, publishUntilKilled));
    expect((await server.ended).signal).toBe('SIGKILL');
  }

  const ada = (await storage.serve()).createClient(token);
  const storedIntegrities = new Map();
  for (const { extension } of (await ada.get('/-/skillyard/search?text=deploy')).body.skills) {
    const { body } = await ada.get(extension.name);
    expect(body['dist-tags'].latest).toBe(extension.version);
    for (const { _id, dist } of Object.values(body.versions)) {
      expect(computeSha512Integrity((await ada.get(dist.tarball)).bytes)).toBe(dist.integrity);
      storedIntegrities.set(_id, dist.integrity);
    }
  }
  expect(Object.fromEntries(storedIntegrities)).toMatchObject(Object.fromEntries(acknowledged));
});

/** Starts a TCP proxy to Redis, if there is one. While `isSilent` is set, it forwards nothing. */
async function startRedisProxy() {
  const proxy = { isSilent: !redisUrl, received: '' };
  const server = createServer((socket) => {
    const redis = redisUrl && connect(new URL(redisUrl).port, new URL(redisUrl).hostname);
    redis?.pipe(socket);
    socket.on('error', () => {}).on('close', () => redis?.destroy());
    socket.on('data', (bytes) => {
      proxy.received += bytes;
      if (!proxy.isSilent) redis.write(bytes);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return Object.assign(proxy, { url: `redis://127.0.0.1:${server.address().port}` });
}

test('the registry responds while Redis is unresponsive', async () => {
  const [storage, proxy] = await Promise.all([createRegistryStorage(), startRedisProxy()]);
  const server = await storage.serve('--redis', proxy.url);
  const ada = server.createClient(await storage.token('ada'));
  await ada.publish('kit', '1.0.0');
  expect((await ada.get('/kit')).status).toBe(200);
  if (redisUrl) expect(proxy.received).toMatch(/SET\r\n\$\d+\r\nskillyard-registry/);
  proxy.isSilent = true;
  expect((await ada.get('/kit')).body.name).toBe('kit');
  expect(await server.stop()).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('cache-unavailable'),
  });
});

test.skipIf(!postgresUrl)(
  'a replica reports an unavailable database, and recovers when it returns',
  async () => {
    const { env, clients } = await startTwoReplicas();
    await clients[0].publish('kit', '1.0.0');
    await setDatabaseUnavailable(env, true);
    expect((await clients[0].get('/-/health')).status).toBe(503);
    expect((await clients[0].get('/kit')).body.code).toBe('server-error');
    await setDatabaseUnavailable(env, false);
    await clients[0].publish('kit', '1.0.1');
  },
);

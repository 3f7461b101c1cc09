import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { request } from 'node:http';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { buildSkillFiles } from '../../test/support/archive.ts';
import { createRegistryFixture, postgresUrl } from './support.ts';

const signIn = (server, token) =>
  server.createClient().request('POST', '/-/sign-in', Buffer.from(`token=${token}`));

test('a stalled upload does not block other uploads', async () => {
  const { ada, adaToken, url } = await createRegistryFixture();
  const authorization = `Bearer ${adaToken}`;
  for (const lengthHeader of [{ 'content-length': 5_000_000 }, {}]) {
    const headers = { authorization, expect: '100-continue', ...lengthHeader };
    const stalledRequest = request(`${url}/slow`, { method: 'PUT', headers }).on('error', () => {});
    onTestFinished(() => void stalledRequest.destroy());
    await once(stalledRequest, 'continue');
    stalledRequest.write('{"name":');
  }
  const files = { ...buildSkillFiles({ deploy: 'Go.' }), 'noise.bin': randomBytes(2_000_000) };
  await ada.publish('kit', '1.0.0', files);
});

test('sign-ins, sign-outs and tokens leave the cached lists valid', async () => {
  const { ada, adaToken, server, token, ok } = await createRegistryFixture();
  await ada.publish('kit', '1.0.0');
  const getEtag = async () =>
    (await ada.get('/-/skillyard/search?text=deploy')).headers.get('etag');
  const initialEtag = await getEtag();
  const cookie = (await signIn(server, adaToken)).headers.get('set-cookie').split(';')[0];
  await server.createClient().request('POST', '/-/sign-out', undefined, { cookie });
  await ok('token', 'revoke', await token('grace'));
  await server.createClient('unknown').get('/kit');
  await ada.get('/kit/-/kit-1.0.0.tgz');
  expect(await getEtag()).toBe(initialEtag);
  await ada.publish('kit', '1.0.1');
  expect(await getEtag()).not.toBe(initialEtag);
});

/**
 * Acquires the locks that a publish holds while it stores a version. Returns a function that
 * releases them.
 */
async function holdWriteLock({ env, data }) {
  if (!postgresUrl) {
    const database = new DatabaseSync(join(data, 'registry.db'));
    database.exec('pragma busy_timeout = 10000; begin immediate');
    return () => database.exec('rollback');
  }
  const client = new pg.Client(env.DATABASE_URL);
  await client.connect();
  await client.query('begin; select pg_advisory_xact_lock(7505211); update state set id = 1');
  return () => client.end();
}

test('reads continue while a publish and a sign-in wait for the database', async () => {
  const registry = await createRegistryFixture();
  const { ada, adaToken, server } = registry;
  await ada.publish('kit', '1.0.0');
  const releaseLock = await holdWriteLock(registry);
  const [publishResponse, signInResponse] = [ada.upload('kit', '2.0.0'), signIn(server, adaToken)];
  for (let round = 0; round < 50; round++) {
    expect((await ada.get('/kit/-/kit-1.0.0.tgz')).status).toBe(200);
  }
  // SQLite has one writer at a time. On PostgreSQL, a sign-in needs none of a publish's locks.
  if (postgresUrl) await signInResponse;
  await releaseLock();
  expect([(await publishResponse).status, (await signInResponse).status]).toEqual([201, 303]);
});

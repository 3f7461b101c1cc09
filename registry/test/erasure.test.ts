import { readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { describe, expect, onTestFinished, test } from 'vitest';
import { buildSkillFiles } from '../../test/support/archive.ts';
import {
  createRegistryFixture,
  createRegistryStorage,
  postgresUrl,
  queryPostgres,
} from './support.ts';

const SECRET = 'quokkazq';
const FILES_WITH_SECRET = buildSkillFiles({ deploy: `The password is ${SECRET}.` });
const WITHDRAW_ARGS = ['withdraw', 'kit@1.1.0', '--reason', 'A leak.'];

/** Returns the names of the files in `directory` that contain any of `patterns`. */
function findFilesContaining(directory, patterns) {
  return readdirSync(directory).filter((name) => {
    const bytes = readFileSync(join(directory, name));
    return patterns.some((pattern) => bytes.includes(pattern));
  });
}

async function findTableFilesContaining({ query }, patterns) {
  await query('checkpoint');
  const [{ directory }] = await query(`select current_setting('data_directory') || '/base/' || oid
    as directory from pg_database where datname = current_database()`);
  return findFilesContaining(directory, patterns);
}

/** Publishes the version in `WITHDRAW_ARGS`, and returns byte patterns that detect a stored copy. */
async function publishSecret(client) {
  const tarball = await client.publish('kit', '1.1.0', FILES_WITH_SECRET, { description: SECRET });
  return [SECRET.slice(2), tarball.subarray(20, 80)];
}

test('withdraw prints where copies remain, and how to erase them', async () => {
  const { ada, ok } = await createRegistryFixture();
  await ada.publish('kit', '1.0.0');
  await publishSecret(ada);
  const output = await ok(...WITHDRAW_ARGS);
  expect(output).toMatch(/Other versions of kit: 1\.0\.0.*Backups.*Revoke any secret/s);
  expect(output.includes('write-ahead log')).toBe(!!postgresUrl);
  expect(output).not.toMatch(/table files|statistics|move-to-postgres|paused/);
});

describe.skipIf(!postgresUrl)('on PostgreSQL', () => {
  test.each(['withdraw', 'unpublish'])('%s erases table files and statistics', async (command) => {
    const registry = await createRegistryFixture();
    const { ada, ok, query } = registry;
    const patterns = await publishSecret(ada);
    await ada.publish('kit', '1.2.0', FILES_WITH_SECRET, { description: SECRET });
    await query('analyze');
    await ok('withdraw', 'kit@1.2.0', '--reason', 'A leak.');
    expect(await findTableFilesContaining(registry, patterns)).not.toEqual([]);
    if (command === 'withdraw') await ok(...WITHDRAW_ARGS);
    else await ada.request('DELETE', `/kit/-rev/${(await ada.get('/kit')).body._rev}`);
    expect(await findTableFilesContaining(registry, patterns)).toEqual([]);
    await ada.publish('kit', '2.0.0');
    expect(await ada.searchSkills('deploy')).toEqual(['deploy']);
  });

  test('an open snapshot is reported, and a second run finishes the erasure', async () => {
    const registry = await createRegistryFixture();
    const patterns = await publishSecret(registry.ada);
    const client = new pg.Client(registry.env.DATABASE_URL);
    await client.connect();
    await client.query('begin isolation level repeatable read; select 1');
    const output = await registry.ok(...WITHDRAW_ARGS).finally(() => client.end());
    expect(output).toMatch(/table files \(an older transaction.*withdraw` again/);
    expect(await registry.ok(...WITHDRAW_ARGS)).not.toContain('table files');
    expect(await findTableFilesContaining(registry, patterns)).toEqual([]);
  });

  test('a role that does not own the database gets a warning about the statistics', async () => {
    const role = `role_${crypto.randomUUID().slice(0, 8)}`;
    await queryPostgres(postgresUrl, `create role ${role} login`);
    onTestFinished(() => queryPostgres(postgresUrl, `drop role ${role}`));
    const { env, ok, query, serve, token } = await createRegistryStorage();
    await query(`grant all on schema public to ${role}`);
    env.DATABASE_URL = env.DATABASE_URL.replace('postgres@', `${role}@`);
    await publishSecret((await serve()).createClient(await token('ada')));
    const output = await ok(...WITHDRAW_ARGS);
    expect(output).toContain('vacuum full pg_statistic');
    expect(output).not.toContain('table files');
  });

  async function createMovedRegistry() {
    const storage = await createRegistryStorage();
    const { DATABASE_URL } = storage.env;
    delete storage.env.DATABASE_URL;
    const server = await storage.serve();
    const patterns = await publishSecret(server.createClient(await storage.token('ada')));
    await server.stop();
    storage.env.DATABASE_URL = DATABASE_URL;
    await storage.ok('move-to-postgres');
    expect(findFilesContaining(storage.data, patterns)).toEqual(['registry.db']);
    return { ...storage, patterns };
  }

  test('withdraw erases the SQLite file of a move, whatever --data is', async () => {
    const [movedRegistry, otherStorage] = await Promise.all([
      createMovedRegistry(),
      createRegistryStorage(),
    ]);
    delete otherStorage.env.DATABASE_URL;
    const server = await otherStorage.serve();
    await publishSecret(server.createClient(await otherStorage.token('ada')));
    await server.stop();
    otherStorage.env.DATABASE_URL = movedRegistry.env.DATABASE_URL;
    const { erasedFiles } = JSON.parse(await otherStorage.ok(...WITHDRAW_ARGS, '--json'));
    expect(erasedFiles).toEqual([join(movedRegistry.data, 'registry.db')]);
    expect(findFilesContaining(movedRegistry.data, movedRegistry.patterns)).toEqual([]);
    expect(findFilesContaining(otherStorage.data, [SECRET])).toEqual(['registry.db']);
  });

  test('a missing file is reported, and the file of an earlier move is found by --data', async () => {
    const { base, data, ok, query, patterns } = await createMovedRegistry();
    renameSync(data, join(base, 'renamed'));
    expect(await ok(...WITHDRAW_ARGS)).toContain(
      `${join(data, 'registry.db')} from before move-to-postgres`,
    );
    renameSync(join(base, 'renamed'), data);
    await query("update events set details = '{}' where action = 'move-to-postgres'");
    expect(await ok(...WITHDRAW_ARGS)).toContain('Erased it from');
    expect(findFilesContaining(data, patterns)).toEqual([]);
  });

  test('withdraw without DATABASE_URL reports that the moved registry still serves it', async () => {
    const { env, ok } = await createMovedRegistry();
    delete env.DATABASE_URL;
    expect(await ok(...WITHDRAW_ARGS)).toContain('still serves it. Set DATABASE_URL');
  });
});

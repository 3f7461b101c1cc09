import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test, vi } from 'vitest';
import { writeFiles } from '../../test/support/sandbox.ts';
import {
  computeSha512Integrity,
  createRegistryStorage,
  postgresUrl,
  queryPostgres,
  readStoredText,
} from './support.ts';

const readFixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));

/** Creates a storage from a database fixture: its SQLite file, or a `pg_dump` of it. */
async function createStorageInFormat(format) {
  const storage = await createRegistryStorage();
  const decompressDump = (extension) => gunzipSync(readFixture(`format-${format}.${extension}.gz`));
  if (postgresUrl) await queryPostgres(storage.env.DATABASE_URL, String(decompressDump('sql')));
  else writeFiles(storage.data, { 'registry.db': decompressDump('db') });
  const tokensByEngine = JSON.parse(readFixture(`format-${format}-tokens.json`));
  return { ...storage, tokens: tokensByEngine[postgresUrl ? 'postgres' : 'sqlite'] };
}

// Format 1 was written by release 20835a9.

test('a database of 0.1.0 keeps its tokens, owners and packages', async () => {
  const { serve, tokens, ok, query } = await createStorageInFormat(1);
  const [server] = await Promise.all([serve(), serve()]);
  const [ada, grace, reader, revoked] = Object.values(tokens).map(server.createClient);
  expect((await revoked.get('/-/whoami')).body.error).toContain('revoked');
  expect((await reader.get('/notes')).status).toBe(403);
  expect((await reader.upload('@acme/new', '1.0.0')).status).toBe(403);
  for (const { dist } of Object.values((await reader.get('/@acme/kit')).body.versions)) {
    expect(computeSha512Integrity((await reader.get(dist.tarball)).bytes)).toBe(dist.integrity);
  }
  await vi.waitFor(
    async () => expect(await query('select id from packages where index_format < 2')).toEqual([]),
    { timeout: 30_000 },
  );
  expect(await ada.searchSkills('zeppelin')).toEqual(['k8s-deployment']);
  for (const { url } of (await ada.get('/.well-known/agent-skills/index.json')).body.skills) {
    expect((await ada.get(url)).bytes.length).toBeGreaterThan(0);
  }
  expect(await ok('owner', 'list', '@acme/kit')).toBe('ada\ngrace\n');
  await grace.publish('@acme/kit', '2.0.0');
  expect((await grace.upload('notes', '2.0.0')).status).toBe(403);
  await ok('owner', 'add', 'bo', 'notes');
});

test('its access levels come from publishConfig', async () => {
  const { serve, tokens } = await createStorageInFormat(1);
  const server = await serve('--public');
  expect(await server.createClient().searchSkills('')).toEqual([
    'deploy',
    'k8s-deployment',
    'notes',
  ]);
  expect(await server.createClient(tokens.ada).searchSkills('')).toContain('heist');
});

test('a version that 0.1.0 had indexed can be withdrawn and fully erased', async () => {
  const storage = await createStorageInFormat(1);
  expect(await readStoredText(storage)).toContain('okkazq');
  await storage.ok('withdraw', '@acme/kit@1.0.0', '--reason', 'It held a password.');
  expect(await readStoredText(storage)).not.toContain('okkazq');
  const archives = await storage.query("select digest from blobs where digest like 'sha256:%'");
  expect(archives).toHaveLength(4);
});

test.skipIf(!postgresUrl)(
  "its text indexes get PostgreSQL's default for pending entries",
  async () => {
    const { ok, query } = await createStorageInFormat(1);
    const listTunedIndexes = () =>
      query("select 1 from pg_indexes where indexdef like '%gin_pending_list_limit%'");
    expect(await listTunedIndexes()).toHaveLength(6);
    await ok('token', 'list');
    expect(await listTunedIndexes()).toEqual([]);
  },
);

/**
 * Formats 2 and 3 both hold:
 *
 * - the tokens `ada`, `grace` (expires in 2999), `reader` (read-only, for `@acme`) and `revoked`,
 *   and a session of ada's, whose cookie is `cookie`
 * - `@acme/kit` 1.0.0, 1.1.0 and 2.0.0-rc.1, owned by ada and grace; `notes`; and the restricted
 *   `@acme/vault`
 *
 * Commit 0d86504, the last before the third migration, wrote format 2. Release 09387f8 wrote format 3.
 */
test.each([2, 3])(
  'format %i keeps its tokens, sessions, packages and search index',
  async (format) => {
    const { serve, tokens, query } = await createStorageInFormat(format);
    // A session lasts 12 hours, so the fixture's session has expired.
    await query("update sessions set expires = '2999-01-01T00:00:00.000Z' returning hash");
    const server = await serve('--public');
    const [ada, grace, reader, revoked] = Object.values(tokens).map(server.createClient);
    expect((await revoked.get('/-/whoami')).body.code).toBe('unauthorized');
    expect((await reader.upload('@acme/new', '1.0.0')).body.code).toBe('forbidden');
    expect((await server.createClient().get('/@acme/vault')).body.code).toBe('not-found');
    expect((await reader.get('/@acme/vault')).status).toBe(200);
    expect((await server.createClient({ cookie: tokens.cookie }).get('/-/tokens')).status).toBe(
      200,
    );

    const { versions, 'dist-tags': tags } = (await reader.get('/@acme/kit')).body;
    expect(tags).toEqual({ latest: '1.1.0', next: '2.0.0-rc.1' });
    expect(Object.keys(versions).sort()).toEqual(['1.0.0', '1.1.0', '2.0.0-rc.1']);
    for (const { dist } of Object.values(versions)) {
      expect(computeSha512Integrity((await reader.get(dist.tarball)).bytes)).toBe(dist.integrity);
    }
    expect(await ada.searchSkills('zeppelins')).toEqual(['deploy']);
    expect((await grace.upload('notes', '2.0.0')).body.code).toBe('forbidden');
    await grace.publish('@acme/kit', '2.0.0');
    expect(await ada.searchSkills('zeppelins')).toEqual([]);
  },
);

/**
 * Format 3 has rows in every table. Beside the above:
 *
 * - `@acme/kit` 1.0.0 is deprecated, 0.9.0 is withdrawn, and grace has downloaded 1.1.0
 * - the private scope `@sec` needs review, and has every role; its owner is the team `security`
 * - `@sec/scan` 1.0.0 is approved and 1.1.0 is pending; a CI job has used the scope's trust rule
 * - `mirrored` was imported from a loopback registry
 * - grace has an identity provider's account, `gone` is removed, one sign-in failed, and one
 *   `npm login` is confirmed
 */
describe('format 3', () => {
  test('keeps its scopes, reviews and withdrawals', async () => {
    const { serve, tokens, query } = await createStorageInFormat(3);
    const server = await serve('--public');
    const [ada, grace] = [tokens.ada, tokens.grace].map(server.createClient);
    expect((await ada.get('/@acme/kit')).body).toMatchObject({
      versions: { '1.0.0': { deprecated: 'Use 1.1.0.' }, '1.1.0': { license: 'MIT' } },
      withdrawn: { '0.9.0': { reason: 'It held a password.' } },
    });
    expect((await ada.get('/@acme/kit/-/kit-0.9.0.tgz')).body.code).toBe('withdrawn');
    expect((await server.createClient().get('/@sec/scan')).body.code).toBe('not-found');
    expect((await ada.get('/@sec/scan/latest')).body.version).toBe('1.0.0');
    const [{ id }] = await query('select id from submissions');
    expect((await grace.post(`/-/reviews/${id}/approve`)).status).toBe(303);
    const approvedVersion = (await ada.get('/@sec/scan/latest')).body;
    expect(approvedVersion).toMatchObject({ version: '1.1.0', _npmUser: { name: 'ada' } });
    expect((await ada.upload('@sec/scan', '1.2.0')).status).toBe(202);
  });

  test('keeps its users, trust rules, mirrors and history', async () => {
    const { ok } = await createStorageInFormat(3);
    const readJson = async (...args) => JSON.parse(await ok(...args, '--json'));
    expect((await readJson('user', 'list')).users).toMatchObject([
      { name: 'ada', removed: null },
      { name: 'bo' },
      { name: 'ci' },
      { name: 'gone', removed: expect.any(String) },
      { name: 'grace', identity: 'https://id.example.invalid id-1' },
      { name: 'reader' },
    ]);
    expect((await readJson('trust', 'list')).rules).toMatchObject([
      { target: '@sec', user: 'ci', claims: { repository: 'acme/skills' } },
    ]);
    expect((await readJson('mirror', 'list')).mirrors).toMatchObject([
      { name: 'mirrored', source: 'mirrored@latest', owner: 'ada' },
    ]);
    expect((await readJson('downloads', '@acme/kit@1.1.0')).fetches).toMatchObject([
      { user: 'grace', kind: 'tarball', count: 1 },
    ]);
    expect((await readJson('events', '--subject', 'security')).events).toMatchObject([
      { id: 20, actor: null, action: 'team-add', details: { users: ['grace'] } },
    ]);
  });

  test('dates provider groups from their last sign-in, and pauses withdrawn packages', async () => {
    const { ok, query } = await createStorageInFormat(3);
    const [recentTime, expiredTime] = [0, 25].map((hours) =>
      new Date(Date.now() - hours * 3_600_000).toJSON(),
    );
    for (const statement of [
      "insert into members values ('ada', 'idp', 1), ('bo', 'idp', 1), ('reader', 'idp', 1)",
      `insert into events (time, actor, action, subject, details) values
        ('${recentTime}', 'ada', 'sign-in', 'ada', '{"address":"::1"}'),
        ('${expiredTime}', 'bo', 'sign-in', 'bo', '{"address":"::1"}'),
        ('${recentTime}', 'bo', 'sign-in', 'bo', '{"token":"1","address":"::1"}')`,
      `insert into withdrawals values ('mirrored', '0.1.0', 'Leak.', '${expiredTime}')`,
    ]) {
      await query(statement);
    }
    const { members } = JSON.parse(await ok('team', 'list', '--json'));
    expect(members.map(({ user, team, isExpired }) => `${team} ${user} ${isExpired}`)).toEqual(
      expect.arrayContaining([
        'idp ada false',
        'idp bo true',
        'idp reader true',
        'security grace false',
      ]),
    );
    expect(await ok('mirror', 'list')).toContain('paused: mirrored@0.1.0');
  });

  test('has the same columns as a new database, once it is migrated', async () => {
    const columnQuery = postgresUrl
      ? `select table_name, column_name, data_type, is_nullable from information_schema.columns
        where table_schema = 'public' order by 1, 2`
      : `select t.name as table_name, c.name, c.type, c."notnull"
        from sqlite_master t, pragma_table_info(t.name) c where t.type = 'table' order by 1, 2`;
    const [migratedStorage, freshStorage] = [
      await createStorageInFormat(3),
      await createRegistryStorage(),
    ];
    for (const { token } of [migratedStorage, freshStorage]) await token('new');
    const columns = await freshStorage.query(columnQuery);
    expect(columns.map((column) => column.table_name)).toContain('trust_rules');
    expect(await migratedStorage.query(columnQuery)).toEqual(columns);
  });

  /** A server published `notes` 1.1.0 on that database, and was killed before a checkpoint. */
  test.skipIf(postgresUrl)('keeps the writes that are only in the write-ahead log', async () => {
    const { serve, tokens, data } = await createStorageInFormat(3);
    writeFiles(data, { 'registry.db-wal': gunzipSync(readFixture('format-3.db-wal.gz')) });
    const ada = (await serve()).createClient(tokens.ada);
    const { version, dist } = (await ada.get('/notes/latest')).body;
    expect(version).toBe('1.1.0');
    expect(computeSha512Integrity((await ada.get(dist.tarball)).bytes)).toBe(dist.integrity);
    expect(await ada.searchSkills('quokka')).toEqual(['notes']);
  });
});

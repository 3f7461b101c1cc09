import { randomUUID } from 'node:crypto';
import { getField, SkillyardError } from '@skillyard/core/base';
import { sql } from 'kysely';
import type { DatabaseEngine } from './engine.ts';
import { addExpiryAndPauses } from './expiry-migration.ts';
import { addGovernance } from './governance-migration.ts';
import type { Sql } from './schema.ts';

type Migration = (db: Sql, engine: DatabaseEngine) => Promise<void>;

/** Append only. A released migration must never change. */
const MIGRATIONS: readonly Migration[] = [
  createTables,
  addAccessLevels,
  addGovernance,
  addExpiryAndPauses,
];

/**
 * Applies the pending migrations in one transaction. Kysely's migrator takes neither a lock nor a
 * transaction on SQLite, where `serve` and `token create` may start concurrently.
 */
export function migrateDatabase(database: Sql, engine: DatabaseEngine): Promise<void> {
  return engine.transaction(database, async (db) => {
    await engine.lock(db);
    await sql`create table if not exists state (
      id integer primary key, migration integer not null, revision text not null
    )`.execute(db);
    const state = await db.selectFrom('state').select('migration').executeTakeFirst();
    const appliedCount = state?.migration ?? 0;
    if (appliedCount === MIGRATIONS.length) return;
    if (appliedCount > MIGRATIONS.length) {
      const message = `${engine.label} has format ${appliedCount}, and this release supports up to ${MIGRATIONS.length}.`;
      throw new SkillyardError('newer-database', message, {
        hint: 'Run the newer skillyard-registry that wrote it. Nothing was changed.',
      });
    }
    if (!state)
      await db.insertInto('state').values({ id: 1, migration: 0, revision: '' }).execute();
    for (const migration of MIGRATIONS.slice(appliedCount)) await migration(db, engine);
    await db.updateTable('state').set({ migration: MIGRATIONS.length }).execute();
  });
}

async function createTables(db: Sql, engine: DatabaseEngine): Promise<void> {
  const statements = [
    `create table packages (
      id integer primary key, name text not null unique, scope text not null,
      revision text not null, listed text not null, tags text not null, owners text not null,
      created text not null, modified text not null
    )`,
    'create index packages_by_change on packages (modified)',
    `create table versions (
      package_id integer not null references packages, version text not null,
      integrity text not null, shasum text not null, size integer not null,
      publisher text, published text not null, deprecated text,
      about text not null, manifest text not null,
      primary key (package_id, version)
    )`,
    `create table skills (
      id integer primary key, package_id integer not null references packages,
      name text not null, description text not null, tokens text not null,
      archive text not null, since text not null
    )`,
    'create index skills_by_package on skills (package_id, name)',
    'create index skills_by_name on skills (name, since, package_id)',
    `create table blobs (
      digest text not null, part integer not null, bytes ${engine.bytesType} not null,
      primary key (digest, part)
    )`,
    `create table tokens (
      id text primary key, hash text not null unique, username text not null,
      read_only integer not null, scopes text not null,
      created text not null, expires text, revoked text
    )`,
    `create table sessions (
      hash text primary key, token_id text not null references tokens, expires text not null
    )`,
    'create table failures (address text primary key, attempts integer not null, expires text not null)',
  ];
  for (const statement of statements) await sql.raw(statement).execute(db);
  await engine.text.create(db, [
    ...['skills_names', 'skills_summaries', 'skills_texts'],
    ...['packages_names', 'packages_summaries', 'packages_texts'],
  ]);
}

/**
 * Format 1 stored no access level, except as `publishConfig` in the manifests, so use the last
 * published version that has one.
 */
async function addAccessLevels(db: Sql): Promise<void> {
  await sql`alter table packages add column restricted integer not null default 0`.execute(db);
  await sql`create index packages_by_access on packages (restricted)`.execute(db);
  const versions = await db
    .selectFrom('versions')
    .select(['package_id', 'manifest'])
    .where('manifest', 'like', '%"publishConfig"%"access"%')
    .orderBy('published')
    .execute();
  const levels = new Map<number, unknown>();
  for (const { package_id, manifest } of versions) {
    const level = getField(getField(JSON.parse(manifest), 'publishConfig'), 'access');
    if (level) levels.set(package_id, level);
  }
  for (const [id, level] of levels) {
    if (level === 'public') continue;
    await db.updateTable('packages').set({ restricted: 1 }).where('id', '=', id).execute();
  }
  // Redis may contain lists that were cached under the old revision.
  await db.updateTable('state').set({ revision: randomUUID() }).execute();
}

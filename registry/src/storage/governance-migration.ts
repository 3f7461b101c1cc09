import { sql } from 'kysely';
import type { DatabaseEngine } from './engine.ts';
import type { Sql } from './schema.ts';

/** Format 3: users, scopes, withdrawals, review, mirrors and the logs. */
export async function addGovernance(db: Sql, engine: DatabaseEngine): Promise<void> {
  const statements = [
    'create table access_state (id integer primary key, revision text not null)',
    "insert into access_state values (1, '')",
    "alter table state add column erasure text not null default ''",
    'alter table packages add column index_format integer not null default 1',
    'create index skills_by_archive on skills (archive)',
    // Earlier formats kept the archives of skills that were no longer listed.
    `delete from blobs where digest like 'sha256:%'
      and not exists (select 1 from skills where archive = digest)`,

    `create table people (
      name text primary key, identity text unique, created text not null, removed text
    )`,
    'insert into people (name, created) select username, min(created) from tokens group by username',
    `create table members (
      username text not null, team text not null, from_provider integer not null,
      primary key (username, team, from_provider)
    )`,
    'create table scopes (name text primary key, private integer not null, review integer not null)',
    `create table roles (
      scope text not null, holder text not null, role text not null,
      primary key (scope, holder, role)
    )`,
    "alter table tokens add column label text not null default ''",
    'alter table tokens add column parent_id text',
    'alter table tokens add column only_package text',
    'create index tokens_by_user on tokens (username)',
    'alter table sessions rename to token_sessions',
    `create table sessions (
      hash text not null unique, username text not null, token_id text, expires text not null
    )`,
    `insert into sessions select token_sessions.hash, username, token_id, token_sessions.expires
      from token_sessions join tokens on tokens.id = token_id`,
    'drop table token_sessions',
    'create table logins (id text primary key, session text not null, expires text not null)',
    `create table trust_rules (
      id text primary key, target text not null, username text not null,
      issuer text not null, claims text not null
    )`,
    'create table used_identities (hash text primary key, expires text not null)',

    `create table withdrawals (
      name text not null, version text not null, reason text not null, time text not null,
      primary key (name, version)
    )`,
    `create table submissions (
      id text primary key, name text not null, version text not null, integrity text not null,
      submitted text not null, details text not null, unique (name, version)
    )`,
    `create table mirrors (
      name text not null, source text not null, options text not null, primary key (name, source)
    )`,
    `create table origins (
      name text not null, version text not null, source text not null, revision text not null,
      content text not null, skills text not null, time text not null, primary key (name, version)
    )`,
    `create table events (
      id ${engine.serialKey}, time text not null, actor text,
      action text not null, subject text not null, details text not null
    )`,
    `create table downloads (
      name text not null, version text not null, day text not null, username text not null,
      kind text not null, count integer not null, last text not null, address text not null,
      primary key (name, version, day, username, kind)
    )`,
  ];
  for (const statement of statements) await sql.raw(statement).execute(db);
  await engine.text.enableBatchUpdates(db);
}

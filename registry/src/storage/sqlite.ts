import { closeSync, mkdirSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite';
import { setTimeout as sleep } from 'node:timers/promises';
import { getField, SkillyardError } from '@skillyard/core/base';
import { type SqliteDatabase, SqliteDialect, type SqliteStatement, sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import type { DatabaseEngine, ResidualCopy, TextEngine, TextQuery } from './engine.ts';
import type { Sql } from './schema.ts';

/** Long enough for another process to rewrite a large file after a withdrawal. */
const LOCK_TIMEOUT_MS = 120_000;
const SQLITE_BUSY = 5;

export function createSqliteEngine(file: string): DatabaseEngine {
  return {
    label: file,
    dialect: new SqliteDialect({ database: () => openConnection(file) }),
    bytesType: 'blob',
    serialKey: 'integer primary key',
    transaction: (database, callback) =>
      retryWhileBusy(() => database.transaction().execute(callback)),
    // Nothing to do: transactions start with `begin immediate`, which takes the write lock.
    lock: async () => {},
    eraseDeleted,
    text: textEngine,
  };
}

async function openConnection(file: string): Promise<SqliteDatabase> {
  mkdirSync(dirname(file), { recursive: true });
  // Create the file for its owner only. SQLite copies that mode to its write-ahead log.
  closeSync(openSync(file, 'a', 0o600));
  const database = new DatabaseSync(file, { timeout: LOCK_TIMEOUT_MS });
  database.exec('pragma synchronous = full');
  // This pragma ignores the busy timeout, and two processes may create the file at the same time.
  await retryWhileBusy(async () => database.exec('pragma journal_mode = wal'));
  // Statements are reused because Node frees one only at garbage collection, and V8 does not see
  // the native memory that it holds.
  const statements = new LRUCache<string, SqliteStatement>({
    max: 200,
    memoMethod: (query) => adaptStatement(database.prepare(query)),
  });
  return {
    prepare: (query) =>
      query === 'begin' ? createBeginImmediateStatement(database) : statements.memo(query),
    close() {
      database.exec('pragma busy_timeout = 0; pragma wal_checkpoint(truncate)');
      database.close();
    },
  };
}

/** Kysely passes parameters as one array, and returns rows only if `reader` is true. */
function adaptStatement(statement: StatementSync): SqliteStatement {
  const reader = statement.columns().length > 0;
  // `run` returns the last inserted rowid, and throws if it is not a safe integer, which FTS5's
  // rowids may not be.
  statement.setReadBigInts(!reader);
  return {
    reader,
    all: (parameters) => statement.all(...(parameters as SQLInputValue[])),
    run: (parameters) => statement.run(...(parameters as SQLInputValue[])),
    iterate: (parameters) => statement.iterate(...(parameters as SQLInputValue[])),
  };
}

/** The low byte of an extended result code is its primary code. */
function isBusyError(error: unknown): boolean {
  return (Number(getField(error, 'errcode')) & 0xff) === SQLITE_BUSY;
}

/**
 * Replaces `begin`. It takes the write lock or fails immediately, because SQLite's busy wait would
 * block the thread. `retryWhileBusy` retries it.
 */
function createBeginImmediateStatement(database: DatabaseSync): SqliteStatement {
  function run() {
    try {
      database.exec('pragma busy_timeout = 0; begin immediate');
    } finally {
      database.exec(`pragma busy_timeout = ${LOCK_TIMEOUT_MS}`);
    }
    return { changes: 0, lastInsertRowid: 0 };
  }
  return { reader: false, run, all: () => [], iterate: () => [].values() };
}

/** Retries `attempt` while another connection holds the write lock, for up to `LOCK_TIMEOUT_MS`. */
async function retryWhileBusy<T>(attempt: () => Promise<T>): Promise<T> {
  for (const deadline = Date.now() + LOCK_TIMEOUT_MS; ; await sleep(5)) {
    try {
      return await attempt();
    } catch (error) {
      if (!isBusyError(error) || Date.now() > deadline) throw error;
    }
  }
}

/**
 * A full-text table retains deleted words until its segments are merged. Deleted rows remain in
 * free pages, in the unused space of other pages and in the write-ahead log, until the file is
 * rewritten.
 */
async function eraseDeleted(db: Sql): Promise<ResidualCopy[]> {
  const { rows } = await sql<{ name: string }>`select name from sqlite_master
    where sql like 'create virtual table%'`.execute(db);
  for (const { name } of rows) {
    await sql`insert into ${sql.table(name)} (${sql.ref(name)}) values ('optimize')`.execute(db);
  }
  await sql`vacuum`.execute(db);
  const checkpoint = await sql<{ busy: number }>`pragma wal_checkpoint(truncate)`.execute(db);
  if (checkpoint.rows[0]?.busy === 0) return [];
  throw new SkillyardError(
    'database-error',
    'The version is withdrawn, but its bytes are still on disk.',
    {
      hint: 'Another program is reading the database. Run `skillyard-registry withdraw` once it ends.',
    },
  );
}

/** Encodes `scope` as one token that the tokenizer neither splits nor stems. */
function encodeScopeToken(scope: string): string {
  return `zq${Buffer.from(scope).toString('hex')}0`;
}

function buildMatchClause(table: string, { words, isPrefix, scopes, hiddenIds }: TextQuery) {
  const terms = [words.map((word) => `"${word}"`).join(' AND ') + (isPrefix ? '*' : '')];
  if (scopes.length > 0) terms.push(`scope: (${scopes.map(encodeScopeToken).join(' OR ')})`);
  const visibilityCondition = hiddenIds ? sql`and rowid not in (${hiddenIds})` : sql``;
  return sql`from ${sql.table(table)} where ${sql.table(table)} match ${terms.join(' AND ')} ${visibilityCondition}`;
}

const textEngine: TextEngine = {
  async create(db, tables) {
    for (const table of tables) {
      await sql`create virtual table ${sql.table(table)} using fts5(
        words, scope, content = '', contentless_delete = 1,
        tokenize = "porter unicode61 remove_diacritics 0 categories 'L* N* M*'"
      )`.execute(db);
    }
  },
  enableBatchUpdates: async () => {},
  insert: (table, rows) =>
    sql`insert into ${sql.table(table)} (rowid, words, scope)
      values ${sql.join(rows.map((row) => sql`(${row.id}, ${row.words}, ${encodeScopeToken(row.scope)})`))}`,
  remove: (table, ids) =>
    sql`delete from ${sql.table(table)}
      where rowid in (select value from json_each(${JSON.stringify(ids)}))`,
  withSearchConnection: (db, callback) => callback(db),
  count: (table, query) => sql`select count(*) as total ${buildMatchClause(table, query)}`,
  rank: (table, query, maxCount) =>
    sql`select id from (
      select rowid as id, bm25(${sql.table(table)}, 1, 0) as score ${buildMatchClause(table, query)}
      order by rowid desc limit ${maxCount}
    ) order by score, id desc`,
};

import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { getErrorCode, getErrorMessage, SkillyardError } from '@skillyard/core/base';
import { Kysely } from 'kysely';
import pLimit from 'p-limit';
import type { DatabaseEngine, ResidualCopy, TextEngine } from './engine.ts';
import { migrateDatabase } from './migrations.ts';
import type { Sql, Tables } from './schema.ts';

export interface DatabaseLocation {
  /** The directory of the SQLite file. */
  data: string;
  /** A PostgreSQL URL, which overrides `data`. */
  url?: string | undefined;
}

export interface Reader {
  db: Sql;
  text: TextEngine;
}

export interface Transaction extends Reader {
  now: string;
}

/** A transaction that may change packages. */
export interface Writer extends Transaction {
  /** The registry's revision once this transaction commits. */
  revision: string;
}

export interface Database extends Reader, AsyncDisposable {
  label: string;
  location: DatabaseLocation;
  /**
   * Changes packages. It locks out the writers of all replicas, and gives the registry a new
   * revision. Revisions are random, not sequential, so that a restored backup never reuses a
   * revision that is still in a cache.
   */
  write<T>(callback: (writer: Writer) => Promise<T>): Promise<T>;
  /** Changes permissions. Replicas invalidate only their cached access data. */
  writeAccess<T>(callback: (transaction: Transaction) => Promise<T>): Promise<T>;
  /** Writes data that no replica caches, such as a new session or a count. */
  record<T>(callback: (transaction: Transaction) => Promise<T>): Promise<T>;
  /** See `DatabaseEngine`. It may take as long as copying the database. */
  eraseDeleted(): Promise<ResidualCopy[]>;
}

export interface OpenOptions {
  mayCreate?: boolean;
  /** The maximum number of PostgreSQL connections. */
  connections?: number;
}

export async function openDatabase(
  location: DatabaseLocation,
  options: OpenOptions = {},
): Promise<Database> {
  const engine = await selectEngine(location, options);
  const { label, text } = engine;
  const database = new Kysely<Tables>({ dialect: engine.dialect });
  try {
    await migrateDatabase(database, engine);
  } catch (cause) {
    if (cause instanceof SkillyardError) throw cause;
    const reason = getErrorMessage(cause) || getErrorCode(cause);
    throw new SkillyardError('database-error', `Could not open ${label}: ${reason}`, {
      hint: location.url
        ? 'Check DATABASE_URL. The database must exist, and contain only this registry.'
        : 'Give --data a directory that this user can write, or restore a backup.',
      cause,
    });
  }
  // Writes wait in these queues, not in the connection pool, so that a burst of them leaves
  // connections free for reads.
  const [packageQueue, otherQueue] = [pLimit(1), pLimit(1)];
  const createTransaction = (db: Sql) => ({ db, text, now: new Date().toISOString() });
  const record: Database['record'] = (callback) =>
    otherQueue(() => engine.transaction(database, (db) => callback(createTransaction(db))));
  return {
    db: database,
    text,
    label,
    location,
    write: (callback) =>
      packageQueue(() =>
        engine.transaction(database, async (db) => {
          await engine.lock(db);
          const revision = randomUUID();
          await db.updateTable('state').set({ revision }).execute();
          return callback({ ...createTransaction(db), revision });
        }),
      ),
    writeAccess: (callback) =>
      record(async (transaction) => {
        await renewAccessRevision(transaction);
        return callback(transaction);
      }),
    record,
    eraseDeleted: () => engine.eraseDeleted(database),
    [Symbol.asyncDispose]: () => database.destroy(),
  };
}

/** Replaces the access revision. The lock on its row serializes access changes. */
export async function renewAccessRevision({ db }: Transaction): Promise<void> {
  await db.updateTable('access_state').set({ revision: randomUUID() }).execute();
}

async function selectEngine(
  { data, url }: DatabaseLocation,
  { mayCreate, connections = 7 }: OpenOptions,
): Promise<DatabaseEngine> {
  if (url) {
    try {
      if (!/^postgres(?:ql)?:\/\//.test(url)) throw new Error('It is not a PostgreSQL URL.');
      return (await import('./postgres.ts')).createPostgresEngine(url, connections);
    } catch (cause) {
      throw new SkillyardError(
        'database-error',
        `DATABASE_URL cannot be used: ${getErrorMessage(cause)}`,
        {
          hint: 'Write it as postgres://host/database, or unset it to use SQLite.',
        },
      );
    }
  }
  const file = resolve(data, 'registry.db');
  if (!mayCreate && !existsSync(file)) {
    throw new SkillyardError('no-database', `There is no registry in ${resolve(data)}.`, {
      hint: 'Pass the --data or DATABASE_URL that `serve` runs with.',
    });
  }
  return (await import('./sqlite.ts')).createSqliteEngine(file);
}

/**
 * Returns the highest id of `table` plus one. Writers are serialized, so neither database needs a
 * sequence.
 */
export async function getNextId({ db }: Writer, table: 'packages' | 'skills'): Promise<number> {
  const lastRows = await db.selectFrom(table).select('id').orderBy('id', 'desc').limit(1).execute();
  return (lastRows[0]?.id ?? 0) + 1;
}

/** Yields batches that stay far below either database's limit on the parameters of one statement. */
export function* splitIntoBatches<T>(rows: readonly T[]): Generator<T[]> {
  for (let start = 0; start < rows.length; start += 50) yield rows.slice(start, start + 50);
}

/** PostgreSQL rejects text that contains a NUL. */
export function stripNul(text: string): string {
  return text.replaceAll('\0', '');
}

import type { Dialect, RawBuilder } from 'kysely';
import type { Sql } from './schema.ts';

export interface TextRow {
  id: number;
  scope: string;
  /** Space-separated lower-case words. */
  words: string;
}

export interface TextQuery {
  /** All must match. They contain only letters, digits and combining marks. */
  words: readonly string[];
  /** Whether the last word matches as a prefix. */
  isPrefix: boolean;
  /** The scopes that the caller may read. An empty list means all of them. */
  scopes: readonly string[];
  /** A subquery for the ids of the rows to exclude. */
  hiddenIds: RawBuilder<unknown> | undefined;
}

/** Full-text search, for which SQLite and PostgreSQL share no SQL. */
export interface TextEngine {
  create(db: Sql, tables: readonly string[]): Promise<void>;
  /** Used by the format 3 migration: resets a setting that `create` applied. */
  enableBatchUpdates(db: Sql): Promise<void>;
  insert(table: string, rows: readonly TextRow[]): RawBuilder<unknown>;
  remove(table: string, ids: readonly number[]): RawBuilder<unknown>;
  /** Calls `callback` with a connection configured for `count` and `rank`. */
  withSearchConnection<T>(db: Sql, callback: (db: Sql) => Promise<T>): Promise<T>;
  count(table: string, query: TextQuery): RawBuilder<{ total: number }>;
  /** Ranks the newest `maxCount` matches, best first. */
  rank(table: string, query: TextQuery, maxCount: number): RawBuilder<{ id: number }>;
}

/** A location that still contains deleted content, and how the operator can erase it. */
export interface ResidualCopy {
  location: string;
  remedy: string;
}

/** The operations that differ between SQLite and PostgreSQL. Every other query is shared. */
export interface DatabaseEngine {
  /** Names the database in messages, without credentials. */
  label: string;
  dialect: Dialect;
  bytesType: 'blob' | 'bytea';
  /** The SQL type of an auto-incrementing primary key. */
  serialKey: string;
  /** Runs every write. Waiting for a lock does not block the event loop. */
  transaction<T>(database: Sql, callback: (db: Sql) => Promise<T>): Promise<T>;
  /** Locks out other package writers until the transaction ends. */
  lock(db: Sql): Promise<unknown>;
  /** Erases deleted rows from the database's files. Returns the locations where it could not. */
  eraseDeleted(db: Sql): Promise<ResidualCopy[]>;
  text: TextEngine;
}

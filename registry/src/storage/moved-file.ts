import { resolve } from 'node:path';
import { getStringField } from '@skillyard/core/base';
import { sql } from 'kysely';
import type { Database, Reader } from './database.ts';

/** `move-to-postgres` records this event in both databases. */
export const MOVE_ACTION = 'move-to-postgres';

/** Returns the details of the last move out of or into this database, if there was one. */
export async function findMove({ db }: Reader) {
  const event = await db
    .selectFrom('events')
    .select('details')
    .where('action', '=', MOVE_ACTION)
    .orderBy('id', 'desc')
    .limit(1)
    .executeTakeFirst();
  if (!event) return undefined;
  const details: unknown = JSON.parse(event.details);
  // Format 3 recorded neither `file` nor `target`.
  return { file: getStringField(details, 'file'), target: getStringField(details, 'target') };
}

/** Returns where the SQLite file of a move may be: at its `recordedFile`, or under `--data`. */
export function listCandidateFiles({ location }: Database, recordedFile: string | undefined) {
  const files = [recordedFile ?? [], resolve(location.data, 'registry.db')].flat();
  return [...new Set(files)];
}

/**
 * Whether the SQLite `file` contains an earlier state of `database`. It opens the file read-only,
 * so that another registry's file is never migrated or changed.
 */
export async function isCopyOf(file: string, { db }: Database): Promise<boolean> {
  const { DatabaseSync } = await import('node:sqlite');
  using copy = new DatabaseSync(file, { readOnly: true, timeout: 10_000 });
  // Rows are never deleted from either table, and their timestamps have millisecond precision.
  for (const [table, column] of [
    ['packages', 'created'],
    ['events', 'time'],
  ] as const) {
    const query = `select min(${column}) as earliest from ${table}`;
    const earliest = copy.prepare(query).get()?.earliest;
    const { rows } = await sql.raw<{ earliest: string | null }>(query).execute(db);
    if (earliest) return earliest === rows[0]?.earliest;
  }
  return false;
}

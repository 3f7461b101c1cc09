import { SkillyardError } from '@skillyard/core/base';
import { type Kysely, sql } from 'kysely';
import { renewAccessRevision, type Transaction, type Writer } from './database.ts';

/** Small, because a row may be a chunk of a tarball. */
const BATCH_ROW_COUNT = 40;
/** Not copied: they contain only the database's format and revisions. */
const STATE_TABLES = ['state', 'access_state'];

type Row = Record<string, unknown>;

/**
 * Copies every table from SQLite into an empty PostgreSQL database, and returns each table's row
 * count. The full-text formats are incompatible, so the packages are marked for reindexing.
 */
export async function copyTables(
  source: Transaction,
  destination: Writer,
): Promise<Record<string, number>> {
  // Other tables reference `packages`, so it is copied first.
  const { rows: tables } = await sql<{ name: string }>`select name from pragma_table_list
    where schema = 'main' and type = 'table' and name not like 'sqlite%'
    order by name <> 'packages', name`.execute(source.db);
  const rowCounts: Record<string, number> = {};
  for (const { name } of tables) {
    if (!STATE_TABLES.includes(name)) rowCounts[name] = await copyTable(source, destination, name);
  }
  await destination.db.updateTable('packages').set({ index_format: 0 }).execute();
  await sql`select setval(pg_get_serial_sequence('events', 'id'), max(id)) from events`.execute(
    destination.db,
  );
  await renewAccessRevision(destination);
  return rowCounts;
}

async function copyTable(source: Transaction, destination: Writer, table: string): Promise<number> {
  const target = destination.db as unknown as Kysely<Record<string, Row>>;
  if (await target.selectFrom(table).select(sql`1`.as('one')).limit(1).executeTakeFirst()) {
    throw new SkillyardError(
      'database-error',
      'The PostgreSQL database already contains a registry.',
      {
        hint: 'Nothing was copied. Point DATABASE_URL at an empty database.',
      },
    );
  }
  for (let [rowCount, lastPosition] = [0, 0]; ;) {
    const { rows } = await sql<Row & { position: number }>`select rowid as position, *
      from ${sql.table(table)} where rowid > ${lastPosition} order by rowid limit ${BATCH_ROW_COUNT}`.execute(
      source.db,
    );
    const lastRow = rows.at(-1);
    if (!lastRow) return rowCount;
    await target
      .insertInto(table)
      .values(rows.map(({ position, ...row }) => row))
      .execute();
    [rowCount, lastPosition] = [rowCount + rows.length, lastRow.position];
  }
}

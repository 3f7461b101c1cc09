import { setTimeout as sleep } from 'node:timers/promises';
import { getErrorMessage } from '@skillyard/core/base';
import type pg from 'pg';
import type { ResidualCopy } from './engine.ts';

/** Short, because reads queue behind a statement that waits for a table lock. */
const LOCK_TIMEOUT_MS = 5000;
const SNAPSHOT_TIMEOUT_MS = 10_000;
const POLL_INTERVAL_MS = 50;

/** The tables that store a version's content, with their content columns and column types. */
const CONTENT_COLUMNS: Record<string, Record<string, string>> = {
  blobs: { bytes: 'bytea' },
  versions: { about: 'text', manifest: 'text' },
  skills: { name: 'text', description: 'text' },
  submissions: { details: 'text' },
  ...Object.fromEntries(
    ['skills', 'packages'].flatMap((prefix) =>
      ['names', 'summaries', 'texts'].map((suffix) => [
        `${prefix}_${suffix}`,
        { words: 'tsvector' },
      ]),
    ),
  ),
};

const WRITE_AHEAD_LOG: ResidualCopy = {
  location: "PostgreSQL's write-ahead log (pg_wal), its archives, and any standby's copy of it",
  remedy:
    'Later writes overwrite the log. To erase it now, restore a new `pg_dump` into a new cluster and delete the old cluster. Delete the archived segments.',
};

/**
 * Rewrites the tables and the planner statistics that contained deleted rows. `client` must have no
 * query timeout. Returns the locations where the rows remain, including any table that cannot be
 * rewritten.
 */
export async function eraseDeletedRows(client: pg.Client): Promise<ResidualCopy[]> {
  const residualCopies: ResidualCopy[] = [];
  async function tryErase(location: string, remedy: string, erase: () => Promise<void>) {
    try {
      await erase();
    } catch (error) {
      residualCopies.push({ location: `${location} (${getErrorMessage(error)})`, remedy });
    }
  }

  await client.query(`set lock_timeout = ${LOCK_TIMEOUT_MS}; set statement_timeout = 0`);
  await tryErase(
    "PostgreSQL's table files",
    "Run `skillyard-registry withdraw` again as the tables' owner, once long transactions such as `pg_dump` have ended.",
    async () => {
      for (const [table, columns] of Object.entries(CONTENT_COLUMNS)) {
        await resetStatistics(client, table, columns);
      }
      await waitForOlderSnapshots(client);
      for (const table of Object.keys(CONTENT_COLUMNS)) await rewriteTable(client, table);
    },
  );
  await tryErase(
    "PostgreSQL's planner statistics",
    'Run `vacuum full pg_statistic` in this database as its owner or a superuser.',
    () => rewriteTable(client, 'pg_statistic'),
  );
  return [...residualCopies, WRITE_AHEAD_LOG];
}

/**
 * Statistics contain sample values, and `analyze` keeps the old ones if the table is now empty.
 * Setting a column to its current type deletes them.
 */
async function resetStatistics(client: pg.Client, table: string, columns: Record<string, string>) {
  const clauses = Object.entries(columns).map(([name, type]) => `alter ${name} type ${type}`);
  await client.query(`alter table ${table} ${clauses.join(', ')}`);
  await client.query(`analyze ${table}`);
}

/** `vacuum full` copies a deleted row for as long as any snapshot can see it. */
async function waitForOlderSnapshots(client: pg.Client): Promise<void> {
  const { rows } = await client.query('select pg_current_xact_id()::xid as id');
  // A transaction that writes, in any database, holds back the snapshot of the vacuum itself.
  const blockerQuery = `select 1 from pg_stat_activity
    where pid <> pg_backend_pid() and backend_type is distinct from 'autovacuum worker' and (
      age(backend_xid) >= age($1::xid)
      or (coalesce(datname = current_database(), true) and age(backend_xmin) >= age($1::xid))
    )
    union all select 1 from pg_replication_slots where age(xmin) >= age($1::xid)
    union all select 1 from pg_prepared_xacts where age(transaction) >= age($1::xid)`;
  const deadline = Date.now() + SNAPSHOT_TIMEOUT_MS;
  while ((await client.query(blockerQuery, [rows[0].id])).rowCount) {
    if (Date.now() > deadline)
      throw new Error('an older transaction or a replication slot can still read the rows');
    await sleep(POLL_INTERVAL_MS);
  }
}

/** `vacuum` only warns when the role may not process `table`, so this checks for a new file. */
async function rewriteTable(client: pg.Client, table: string): Promise<void> {
  const getFileNode = async () =>
    (await client.query('select pg_relation_filenode($1) as node', [table])).rows[0].node;
  const previousNode = await getFileNode();
  await client.query(`vacuum full ${table}`);
  if ((await getFileNode()) === previousNode) throw new Error(`this role may not vacuum ${table}`);
}

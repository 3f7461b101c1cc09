import { sql } from 'kysely';
import { type Database, type Reader, splitIntoBatches } from '../storage/database.ts';
import type { Tables } from '../storage/schema.ts';

type Row = Tables['downloads'];

export type Download = Omit<Row, 'day' | 'count' | 'last'>;

export interface DownloadCounter {
  count(download: Download): void;
  /** Writes the pending counts. After a failure, the next call retries them. */
  save(): Promise<void>;
}

const DAY_MS = 86_400_000;

/** Counts in memory, so that a download never waits for a database write. */
export function createDownloadCounter(database: Database): DownloadCounter {
  let pendingCounts = new Map<string, { download: Download; count: number; time: number }>();

  function addCount(download: Download, count: number, time: number): void {
    const { name, version, username, kind } = download;
    const key = `${name} ${version} ${Math.floor(time / DAY_MS)} ${username} ${kind}`;
    pendingCounts.set(key, { download, time, count: count + (pendingCounts.get(key)?.count ?? 0) });
  }

  return {
    count: (download) => addCount(download, 1, Date.now()),
    async save() {
      if (pendingCounts.size === 0) return;
      // Replicas that write the same rows in the same order cannot deadlock.
      const sortedCounts = [...pendingCounts]
        .sort(([a], [b]) => (a < b ? -1 : 1))
        .map(([, entry]) => entry);
      pendingCounts = new Map();
      const rows = sortedCounts.map(({ download, count, time }) => {
        const last = new Date(time).toISOString();
        return { ...download, count, last, day: last.slice(0, 10) };
      });
      try {
        await addRows(database, rows);
      } catch (error) {
        for (const { download, count, time } of sortedCounts) addCount(download, count, time);
        throw error;
      }
    },
  };
}

function addRows(database: Database, rows: readonly Row[]): Promise<void> {
  return database.record(async ({ db }) => {
    for (const batch of splitIntoBatches(rows)) {
      await db
        .insertInto('downloads')
        .values(batch)
        .onConflict((conflict) =>
          conflict.columns(['name', 'version', 'day', 'username', 'kind']).doUpdateSet({
            count: sql`downloads.count + excluded.count`,
            last: sql`excluded.last`,
            address: sql`excluded.address`,
          }),
        )
        .execute();
    }
  });
}

/** Returns each version's download count. Catalog page views are excluded. */
export async function listDownloadCounts({ db }: Reader, name?: string) {
  let query = db
    .selectFrom('downloads')
    .select(({ fn }) => ['name', 'version', fn.sum('count').as('count')])
    .where('kind', '<>', 'page')
    .groupBy(['name', 'version'])
    .orderBy('name')
    .orderBy('version');
  if (name) query = query.where('name', '=', name);
  return (await query.execute()).map((row) => ({ ...row, count: Number(row.count) }));
}

/** Returns the fetches of a version, of every kind, per user and day. */
export async function listFetches({ db }: Reader, name: string, version: string) {
  const rows = await db
    .selectFrom('downloads')
    .select(['username', 'kind', 'count', 'last', 'address'])
    .where('name', '=', name)
    .where('version', '=', version)
    .orderBy('last')
    .execute();
  return rows.map(({ username, ...row }) => ({ user: username || null, ...row }));
}

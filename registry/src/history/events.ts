import type { Reader, Transaction } from '../storage/database.ts';

const PAGE_SIZE = 1000;

/** Appends to the audit log in the change's transaction, so that both commit atomically. */
export async function recordEvent(
  { db, now }: Transaction,
  actor: string | null,
  action: string,
  subject: string,
  details: object = {},
): Promise<void> {
  const event = { time: now, actor, action, subject, details: JSON.stringify(details) };
  await db.insertInto('events').values(event).execute();
}

export interface EventFilter {
  user?: string | undefined;
  /** A package name also matches its versions. */
  subject?: string | undefined;
  /** Only events with a higher id. */
  after?: number | undefined;
}

/** Yields the audit log in pages, oldest first. */
export async function* readEvents({ db }: Reader, { user, subject, after = 0 }: EventFilter) {
  let query = db.selectFrom('events').selectAll().orderBy('id').limit(PAGE_SIZE);
  if (user) query = query.where('actor', '=', user);
  for (let lastId: number | undefined = after; lastId !== undefined;) {
    const rows: Awaited<ReturnType<typeof query.execute>> = await query
      .where('id', '>', lastId)
      .execute();
    lastId = rows.at(-1)?.id;
    yield rows
      .filter((row) => !subject || `${row.subject}@`.startsWith(`${subject}@`))
      .map((row) => ({ ...row, details: JSON.parse(row.details) as object }));
  }
}

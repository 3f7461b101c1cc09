import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import type { Sql } from './schema.ts';

/** Format 4: provider groups expire, and a withdrawal pauses imports. */
export async function addExpiryAndPauses(db: Sql): Promise<void> {
  await sql`alter table members add column confirmed text`.execute(db);
  // Only a provider sign-in's `details` start with `address`; other sign-ins start with a token or
  // a rule.
  await sql`update members set confirmed = (
    select max(time) from events
    where action = 'sign-in' and actor = members.username and details like '{"address"%'
  ) where from_provider = 1`.execute(db);
  // Existing withdrawals get null, so their mirrors are paused too.
  await sql`alter table withdrawals add column resumed text`.execute(db);
  await db.updateTable('access_state').set({ revision: randomUUID() }).execute();
}

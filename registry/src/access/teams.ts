import { SkillyardError } from '@skillyard/core/base';
import { recordEvent } from '../history/events.ts';
import {
  type Database,
  type Reader,
  renewAccessRevision,
  type Transaction,
} from '../storage/database.ts';
import type { Tables } from '../storage/schema.ts';
import { requireUser } from './users.ts';

/** Distinguishes a team from a user where either is accepted. User names contain no colon. */
export const TEAM_PREFIX = 'team:';

/** How long a group from the identity provider stays valid after the sign-in that reported it. */
const GROUP_LIFETIME_MS = 86_400_000;

/** Returns the time at or before which a provider's confirmation has expired. */
export function getConfirmationCutoff(): string {
  return new Date(Date.now() - GROUP_LIFETIME_MS).toISOString();
}

export function isMembershipExpired({ from_provider, confirmed }: Tables['members']): boolean {
  return from_provider === 1 && (confirmed ?? '') <= getConfirmationCutoff();
}

/** Providers allow nearly any character in a group name, and names are case-sensitive. */
export function isTeamName(name: string): boolean {
  return /^[^\p{C}]{1,256}$/u.test(name);
}

export function listMembers({ db }: Reader) {
  return db.selectFrom('members').selectAll().orderBy('team').orderBy('username').execute();
}

export function listMemberships({ db }: Reader, user: string) {
  return db.selectFrom('members').selectAll().where('username', '=', user).execute();
}

export function describeExpiredGroups(user: string): string {
  return `The groups of ${user} have expired. Signing in to this registry's website through the identity provider renews them for a day.`;
}

export function addMembers(database: Database, team: string, users: readonly string[]) {
  return database.writeAccess(async (transaction) => {
    for (const username of users) {
      await requireUser(transaction, username);
      await transaction.db
        .insertInto('members')
        .values({ username, team, from_provider: 0 })
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    }
    await recordEvent(transaction, null, 'team-add', team, { users });
  });
}

export function removeMembers(database: Database, team: string, users: readonly string[]) {
  return database.writeAccess(async (transaction) => {
    for (const user of users) {
      const { numDeletedRows } = await transaction.db
        .deleteFrom('members')
        .where('team', '=', team)
        .where('username', '=', user)
        .executeTakeFirstOrThrow();
      if (numDeletedRows > 0) continue;
      throw new SkillyardError('unknown-user', `${user} is not in the team "${team}".`, {
        hint: '`skillyard-registry team list` shows who is.',
      });
    }
    await recordEvent(transaction, null, 'team-remove', team, { users });
  });
}

/**
 * Sets the user's provider memberships to `groups`, valid for `GROUP_LIFETIME_MS`. Memberships
 * added by the operator are unchanged.
 */
export async function syncProviderGroups(
  transaction: Transaction,
  username: string,
  groups: string[],
) {
  const { db } = transaction;
  const teams = new Set(groups.filter(isTeamName));
  const providerMembership = { username, from_provider: 1 };
  const previousRows = await db
    .selectFrom('members')
    .select('team')
    .where((row) => row.and(providerMembership))
    .execute();
  if (previousRows.length === 0 && teams.size === 0) return;
  await renewAccessRevision(transaction);
  await db
    .deleteFrom('members')
    .where((row) => row.and(providerMembership))
    .execute();
  for (const team of teams)
    await db
      .insertInto('members')
      .values({ ...providerMembership, team, confirmed: transaction.now })
      .execute();
  if (previousRows.length === teams.size && previousRows.every(({ team }) => teams.has(team)))
    return;
  await recordEvent(transaction, username, 'groups-set', username, { groups: [...teams] });
}

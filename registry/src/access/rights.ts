import { sql } from 'kysely';
import type { PackageRecord } from '../packages/records.ts';
import type { Reader } from '../storage/database.ts';
import { createForbiddenError, getPackageScope } from './grant.ts';
import { findScope, type Role } from './scopes.ts';
import {
  describeExpiredGroups,
  getConfirmationCutoff,
  isMembershipExpired,
  listMemberships,
  TEAM_PREFIX,
} from './teams.ts';
import { createRemovedUserError, findUser } from './users.ts';

/** The roles that grant each right in a scope. Every role grants read access. */
const RIGHTS = {
  publish: { roles: ['owner', 'publisher'], verb: 'publish to' },
  review: { roles: ['owner', 'reviewer'], verb: 'review in' },
  manage: { roles: ['owner'], verb: 'unpublish, or change who may read, in' },
} satisfies Record<string, { roles: Role[]; verb: string }>;

export type Right = keyof typeof RIGHTS;

export function grantsRight(role: Role, right: Right): boolean {
  return RIGHTS[right].roles.some((allowedRole) => allowedRole === role);
}

/**
 * Builds a query for the scopes in which `user` has a role, directly or through an unexpired team
 * membership.
 */
function selectUserScopes({ db }: Reader, user: string) {
  const teams = db
    .selectFrom('members')
    .select(sql<string>`${sql.lit(TEAM_PREFIX)} || team`.as('holder'))
    .where('username', '=', user)
    .where((row) =>
      row.or([row('from_provider', '=', 0), row('confirmed', '>', getConfirmationCutoff())]),
    );
  return db
    .selectFrom('roles')
    .select('scope')
    .where((row) => row.or([row('holder', '=', user), row('holder', 'in', teams)]));
}

export async function listScopesWithRight(reader: Reader, user: string, right: Right) {
  const rows = await selectUserScopes(reader, user)
    .where('role', 'in', RIGHTS[right].roles)
    .execute();
  return rows.map(({ scope }) => scope);
}

/** Returns the private scopes that `user` cannot read. `user` is empty for an anonymous reader. */
export async function listHiddenScopes(reader: Reader, user: string): Promise<string[]> {
  const rows = await reader.db
    .selectFrom('scopes')
    .select('name')
    .where('private', '=', 1)
    .where('name', 'not in', selectUserScopes(reader, user))
    .orderBy('name')
    .execute();
  return rows.map(({ name }) => name);
}

/**
 * Throws unless `user` has `right` on the package `name`. In a scope that has owners, the scope's
 * roles apply, and the error does not reveal whether the package exists. Otherwise the package's
 * owners have every right, and anyone may claim an unused name.
 */
export async function requireRight(
  reader: Reader,
  user: string,
  right: Right,
  name: string,
  record: PackageRecord | undefined,
): Promise<void> {
  // The user may have been removed during the upload.
  if ((await findUser(reader, user))?.removed) throw createRemovedUserError(user);
  const scope = await findScope(reader, getPackageScope(name));
  if (scope) {
    if ((await listScopesWithRight(reader, user, right)).includes(scope.name)) return;
    const { roles, verb } = RIGHTS[right];
    const hasExpiredGroups = (await listMemberships(reader, user)).some(isMembershipExpired);
    throw createForbiddenError(
      `${user} may not ${verb} ${scope.name}, which is for its ${roles.join('s and ')}s.`,
      hasExpiredGroups
        ? describeExpiredGroups(user)
        : `Ask the operator for \`skillyard-registry scope add ${scope.name} --${roles.at(-1)} ${user}\`.`,
    );
  }
  if (!record || record.owners.includes(user)) return;
  const { owners } = record;
  throw createForbiddenError(
    `${user} is not an owner of ${name}. ${owners.length > 0 ? `Its owners are ${owners.join(', ')}` : 'It was imported, or its owners have left'}.`,
    `Use another name, or ask the operator for \`skillyard-registry owner add ${user} ${name}\`.`,
  );
}

import { defineList, defineRecord, SkillyardError } from '@skillyard/core/base';
import { recordEvent } from '../history/events.ts';
import { createBadRequestError } from '../packages/records.ts';
import { listSubmissions } from '../review/submissions.ts';
import { type Database, type Reader, stripNul } from '../storage/database.ts';
import type { Tables } from '../storage/schema.ts';
import { getPackageScope } from './grant.ts';
import { TEAM_PREFIX } from './teams.ts';
import { findUser, requireUser } from './users.ts';

export type Role = Tables['roles']['role'];

/** A scope to which the operator has assigned owners. Its roles override each package's owners. */
export interface Scope {
  name: string;
  /** Whether reading requires a role. */
  private: boolean;
  /** Whether a new version requires approval. */
  review: boolean;
  roles: Array<{ principal: string; role: Role }>;
}

/** A scope in the audit log and in `--json` output. */
export const scopeCodec = defineRecord<Scope>({
  name: 'name',
  private: 'private',
  review: 'review',
  roles: [
    'roles',
    defineList(defineRecord<Scope['roles'][number]>({ principal: 'holder', role: 'role' })),
  ],
});

export async function findScope({ db }: Reader, name: string): Promise<Scope | undefined> {
  const row = await db
    .selectFrom('scopes')
    .selectAll()
    .where('name', '=', stripNul(name))
    .executeTakeFirst();
  if (!row) return undefined;
  const roles = await db
    .selectFrom('roles')
    .select(['holder as principal', 'role'])
    .where('scope', '=', name)
    .orderBy('holder')
    .execute();
  return { name, private: row.private === 1, review: row.review === 1, roles };
}

export async function listScopes(reader: Reader): Promise<Scope[]> {
  const rows = await reader.db.selectFrom('scopes').select('name').orderBy('name').execute();
  return Promise.all(rows.map(({ name }) => requireKnownScope(reader, name)));
}

async function requireKnownScope(reader: Reader, name: string): Promise<Scope> {
  const scope = await findScope(reader, name);
  if (scope) return scope;
  throw new SkillyardError('not-found', `The scope ${name} has no owners here.`, {
    hint: '`skillyard-registry scope list` shows those that have.',
  });
}

/** Resolves an unprefixed name to a user, or else to a team with members. `team:` selects any team. */
async function resolvePrincipal(reader: Reader, rawName: string): Promise<string> {
  if (rawName.startsWith(TEAM_PREFIX)) return rawName;
  const user = rawName.toLowerCase();
  const membersQuery = reader.db
    .selectFrom('members')
    .select('team')
    .where('team', '=', rawName)
    .limit(1);
  const isTeam = !(await findUser(reader, user)) && (await membersQuery.executeTakeFirst());
  if (isTeam) return TEAM_PREFIX + rawName;
  await requireUser(reader, user);
  return user;
}

/** Creates or updates a scope. An omitted setting keeps its value. */
export function addToScope(database: Database, changes: Partial<Scope> & { name: string }) {
  const { name, roles = [] } = changes;
  return database.writeAccess(async (transaction) => {
    const { db } = transaction;
    const previousScope = await findScope(transaction, name);
    if (!previousScope && !roles.some(({ role }) => role === 'owner')) {
      throw createBadRequestError(`${name} needs an owner.`, 'Add --owner <user or team>.');
    }
    // Adding a reader makes the scope private by default: the role has no effect on a public scope.
    const hasReaders = roles.some(({ role }) => role === 'reader');
    const settings = {
      private: Number(changes.private ?? (hasReaders || !!previousScope?.private)),
      review: Number(changes.review ?? !!previousScope?.review),
    };
    await db
      .insertInto('scopes')
      .values({ name, ...settings })
      .onConflict((conflict) => conflict.column('name').doUpdateSet(settings))
      .execute();
    for (const { principal, role } of roles) {
      await db
        .insertInto('roles')
        .values({ scope: name, holder: await resolvePrincipal(transaction, principal), role })
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    }
    const scope = await requireKnownScope(transaction, name);
    await recordEvent(transaction, null, 'scope-set', name, scopeCodec.encode(scope));
    return scope;
  });
}

/** Revokes every role that a user or a team has in the scope `name`. */
export function revokeRoles(database: Database, name: string, rawName: string) {
  return database.writeAccess(async (transaction) => {
    const principals = (await requireKnownScope(transaction, name)).roles.map(
      (assignment) => assignment.principal,
    );
    const principal = [rawName.toLowerCase(), rawName, TEAM_PREFIX + rawName].find((candidate) =>
      principals.includes(candidate),
    );
    if (!principal) {
      throw new SkillyardError('unknown-user', `${rawName} has no role in ${name}.`, {
        hint: '`skillyard-registry scope list` shows who has.',
      });
    }
    await transaction.db
      .deleteFrom('roles')
      .where((row) => row.and({ scope: name, holder: principal }))
      .execute();
    await recordEvent(transaction, null, 'scope-revoke', name, { holder: principal });
    return requireKnownScope(transaction, name);
  });
}

/** Deletes a scope, so that each of its packages is controlled by the package's owners again. */
export function removeScope(database: Database, name: string): Promise<void> {
  return database.writeAccess(async (transaction) => {
    const { db } = transaction;
    if ((await requireKnownScope(transaction, name)).private) {
      const hint = `If that is intended, first run \`skillyard-registry scope add ${name} --no-private\`.`;
      throw createBadRequestError(`${name} is private, and this would let others read it.`, hint);
    }
    if (
      (await listSubmissions(transaction)).some(
        (submission) => getPackageScope(submission.name) === name,
      )
    ) {
      throw createBadRequestError(
        `Versions in ${name} are waiting for review.`,
        'Approve or reject them first.',
      );
    }
    await db.deleteFrom('roles').where('scope', '=', name).execute();
    await db.deleteFrom('scopes').where('name', '=', name).execute();
    await recordEvent(transaction, null, 'scope-remove', name);
  });
}

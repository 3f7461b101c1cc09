import { recordEvent } from '../history/events.ts';
import { listMirrors, saveMirror } from '../mirror/mirrors.ts';
import { findPackage, savePackage } from '../packages/records.ts';
import { type Database, renewAccessRevision, type Writer } from '../storage/database.ts';
import { createUnknownUserError, findUser } from './users.ts';

/**
 * Revokes a user's tokens, sessions and rights, and blocks their sign-in. Their published versions
 * remain. Returns the scopes and packages that are left without an owner.
 */
export function removeUser(database: Database, user: string): Promise<string[]> {
  return database.write(async (writer) => {
    const { db, now } = writer;
    if (!(await findUser(writer, user))) throw createUnknownUserError(user);
    const packages = await removeOwnerships(writer, user);
    for (const { owner, ...mirror } of await listMirrors(writer))
      if (owner === user) await saveMirror(writer, mirror);
    // Runs after the slow steps, because it blocks other access changes until the commit.
    await renewAccessRevision(writer);
    await db.updateTable('people').set({ removed: now }).where('name', '=', user).execute();
    await db
      .updateTable('tokens')
      .set({ revoked: now })
      .where('username', '=', user)
      .where('revoked', 'is', null)
      .execute();
    for (const table of ['sessions', 'members', 'trust_rules'] as const) {
      await db.deleteFrom(table).where('username', '=', user).execute();
    }
    const deletedRoles = await db
      .deleteFrom('roles')
      .where('holder', '=', user)
      .returningAll()
      .execute();
    const ownerRoles = await db
      .selectFrom('roles')
      .select('scope')
      .where('role', '=', 'owner')
      .execute();
    const scopes = deletedRoles
      .filter(
        ({ role, scope }) =>
          role === 'owner' && !ownerRoles.some((ownerRole) => ownerRole.scope === scope),
      )
      .map(({ scope }) => scope);
    await recordEvent(writer, null, 'user-remove', user);
    return [...scopes, ...packages];
  });
}

/** Removes `user` from each package's owners. Returns the packages that nobody can publish to now. */
async function removeOwnerships(writer: Writer, user: string): Promise<string[]> {
  const rows = await writer.db
    .selectFrom('packages')
    .leftJoin('scopes', 'scopes.name', 'packages.scope')
    .select(['packages.name', 'scopes.name as claimedScope'])
    .where('owners', 'like', `%"${user}"%`)
    .execute();
  const ownerlessPackages = [];
  for (const { name, claimedScope } of rows) {
    const record = await findPackage(writer, name);
    if (!record?.owners.includes(user)) continue;
    const owners = record.owners.filter((owner) => owner !== user);
    await savePackage(writer, { ...record, owners });
    await recordEvent(writer, null, 'owners-set', name, { owners });
    if (owners.length === 0 && !claimedScope) ownerlessPackages.push(name);
  }
  return ownerlessPackages;
}

import { SkillyardError } from '@skillyard/core/base';
import { recordEvent } from '../history/events.ts';
import type { Database, Reader, Transaction } from '../storage/database.ts';
import { createForbiddenError } from './grant.ts';

export function isUserName(name: string): boolean {
  return /^[a-z0-9][a-z0-9._@+-]{0,99}$/.test(name);
}

export async function findUser({ db }: Reader, name: string) {
  if (!isUserName(name)) return undefined;
  return db.selectFrom('people').selectAll().where('name', '=', name).executeTakeFirst();
}

export function listUsers({ db }: Reader) {
  return db.selectFrom('people').selectAll().orderBy('name').execute();
}

export async function hasUsers({ db }: Reader): Promise<boolean> {
  return !!(await db.selectFrom('people').select('name').limit(1).executeTakeFirst());
}

export function createUnknownUserError(name: string): SkillyardError {
  return new SkillyardError('unknown-user', `There is no user called "${name}".`, {
    hint: 'Check the name. A first sign-in creates a user, and so does `skillyard-registry token create`.',
  });
}

/** Throws for a user who is unknown or was removed. */
export async function requireUser(reader: Reader, name: string): Promise<void> {
  if ((await findUser(reader, name))?.removed !== null) throw createUnknownUserError(name);
}

export function createRemovedUserError(name: string): SkillyardError {
  const hint = `Its operator can run \`skillyard-registry user add ${name}\`.`;
  return createForbiddenError(`${name} was removed from this registry.`, hint);
}

/** Creates the user `name` if it does not exist. Throws for a removed user. */
export async function ensureUser(transaction: Transaction, name: string): Promise<void> {
  await transaction.db
    .insertInto('people')
    .values({ name, created: transaction.now })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  if ((await findUser(transaction, name))?.removed) throw createRemovedUserError(name);
}

/** An issuer URL contains no space, so each issuer and subject pair gives a unique string. */
export function formatIdentity(issuer: string, subject: string): string {
  return `${issuer.replace(/\/$/, '')} ${subject}`;
}

/** Creates a user or restores a removed one, and links it to the provider `identity` if given. */
export function addUser(database: Database, name: string, identity: string | undefined) {
  return database.writeAccess(async (transaction) => {
    const { db, now } = transaction;
    const linkedUser = identity && (await findUserByIdentity(transaction, identity));
    if (linkedUser && linkedUser.name !== name) {
      throw createForbiddenError(
        `That account signs in as ${linkedUser.name}.`,
        'Check the subject.',
      );
    }
    const changes = { removed: null, ...(identity && { identity }) };
    await db
      .insertInto('people')
      .values({ name, created: now, ...changes })
      .onConflict((conflict) => conflict.column('name').doUpdateSet(changes))
      .execute();
    await recordEvent(transaction, null, 'user-add', name, { identity });
  });
}

export function findUserByIdentity({ db }: Reader, identity: string) {
  return db.selectFrom('people').selectAll().where('identity', '=', identity).executeTakeFirst();
}

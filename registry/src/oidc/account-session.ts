import { createForbiddenError } from '../access/grant.ts';
import { openSession } from '../access/sessions.ts';
import { syncProviderGroups } from '../access/teams.ts';
import {
  createRemovedUserError,
  findUser,
  findUserByIdentity,
  isUserName,
} from '../access/users.ts';
import type { Database, Transaction } from '../storage/database.ts';
import type { Account } from './provider.ts';

/** Opens a session for a provider account. The first sign-in creates the user. */
export function signInAccount(
  database: Database,
  account: Account,
  ipAddress: string,
): Promise<string> {
  return database.record(async (transaction) => {
    const existingUser = await findUserByIdentity(transaction, account.identity);
    if (existingUser?.removed) throw createRemovedUserError(existingUser.name);
    const user = existingUser?.name ?? (await createUser(transaction, account));
    await syncProviderGroups(transaction, user, account.groups);
    return openSession(transaction, { user, token: null }, ipAddress);
  });
}

/** Many providers let users choose their name, so a name is never matched to an existing user. */
async function createUser(transaction: Transaction, { identity, subject, name }: Account) {
  const issuer = identity.slice(0, identity.indexOf(' '));
  const hint = `The operator can run \`skillyard-registry user add <name> --issuer ${issuer} --subject ${subject}\`.`;
  if (!isUserName(name))
    throw createForbiddenError('The provider returned no verified, valid user name.', hint);
  if (await findUser(transaction, name))
    throw createForbiddenError(`The name ${name} is taken.`, hint);
  const { db, now: created } = transaction;
  await db.insertInto('people').values({ name, identity, created }).execute();
  return name;
}

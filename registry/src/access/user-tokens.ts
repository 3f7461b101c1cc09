import { createBadRequestError } from '../packages/records.ts';
import type { Database, Transaction } from '../storage/database.ts';
import { type Caller, createForbiddenError, rejectCiJob, requireFullToken } from './grant.ts';
import { findSession } from './sessions.ts';
import { createToken, hashSecret, type Token } from './tokens.ts';

export const MAX_TOKEN_DAYS = 90;
export const DEFAULT_TOKEN_DAYS = 30;
export const LOGIN_TIMEOUT_MS = 600_000;
const MAX_LABEL_LENGTH = 100;
const DAY_MS = 86_400_000;

type UserTokenRequest = Pick<Token, 'label' | 'readOnly' | 'scopes'> & { days: number };

export function requireTokenCreator(caller: Caller): void {
  rejectCiJob(caller);
  requireFullToken(caller);
}

/** Creates an expiring token for `caller`, with at most the permissions of the caller's token. */
export function createUserToken(
  transaction: Transaction,
  caller: Caller,
  options: UserTokenRequest,
) {
  const { user, token: parent } = caller;
  const { label, readOnly, days } = options;
  requireTokenCreator(caller);
  if (!Number.isInteger(days) || days < 1 || days > MAX_TOKEN_DAYS) {
    throw createBadRequestError(
      `A token lasts from 1 to ${MAX_TOKEN_DAYS} days.`,
      'Specify an integer.',
    );
  }
  if (label.length > MAX_LABEL_LENGTH) {
    throw createBadRequestError(`The label is over ${MAX_LABEL_LENGTH} characters.`, 'Shorten it.');
  }
  const scopes = options.scopes.length > 0 ? options.scopes : caller.scopes;
  if (caller.scopes.length > 0 && scopes.some((scope) => !caller.scopes.includes(scope))) {
    throw createForbiddenError(
      `Your current token is limited to ${caller.scopes.join(', ')}.`,
      'Request only those scopes.',
    );
  }
  const requestedExpiry = new Date(Date.now() + days * DAY_MS).toISOString();
  const expires =
    parent?.expires && parent.expires < requestedExpiry ? parent.expires : requestedExpiry;
  const request = { user, label, readOnly, scopes, expires, parentId: parent?.id };
  return createToken(transaction, request, user);
}

/**
 * `npm login` holds a secret and opens a page whose `id` is the secret's hash. Nothing is stored
 * until a signed-in user confirms on that page.
 */
export async function confirmLogin(database: Database, caller: Caller, id: string): Promise<void> {
  const { session } = caller;
  requireTokenCreator(caller);
  if (!session)
    throw createForbiddenError('A login is confirmed in a browser.', 'Sign in on the page.');
  if (!/^[\da-f]{64}$/.test(id))
    throw createBadRequestError('This login URL is incomplete.', 'Copy it again.');
  await database.record(async ({ db, now }) => {
    await db.deleteFrom('logins').where('expires', '<', now).execute();
    await db
      .insertInto('logins')
      .values({ id, session, expires: new Date(Date.now() + LOGIN_TIMEOUT_MS).toISOString() })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  });
}

/** Returns the token for a confirmed login. Each login can be redeemed once. */
export async function redeemLogin(database: Database, secret: string) {
  const id = hashSecret(secret);
  const loginQuery = database.db.selectFrom('logins').select('id').where('id', '=', id);
  if (!(await loginQuery.executeTakeFirst())) return undefined;
  return database.record(async (transaction) => {
    const { db, now } = transaction;
    const [login] = await db.deleteFrom('logins').where('id', '=', id).returningAll().execute();
    const session = login && login.expires > now && (await findSession(transaction, login.session));
    if (!session || session.expires <= now) return undefined;
    const tokenRequest = {
      label: 'npm login',
      readOnly: false,
      scopes: [],
      days: DEFAULT_TOKEN_DAYS,
    };
    return (await createUserToken(transaction, session.caller, tokenRequest)).token;
  });
}

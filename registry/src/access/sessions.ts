import { recordEvent } from '../history/events.ts';
import type { Database, Reader, Transaction } from '../storage/database.ts';
import type { Caller } from './grant.ts';
import { findToken, generateSecret, hashSecret, toCaller } from './tokens.ts';

const SESSION_LIFETIME_MS = 12 * 3_600_000;

/** Returns the secret of a session cookie, which a browser stores instead of a token. */
export async function openSession(
  transaction: Transaction,
  { user, token }: Pick<Caller, 'user' | 'token'>,
  ipAddress: string,
): Promise<string> {
  const { db, now } = transaction;
  const secret = generateSecret();
  const expires = new Date(Date.now() + SESSION_LIFETIME_MS).toISOString();
  const session = {
    hash: hashSecret(secret),
    username: user,
    token_id: token?.id ?? null,
    expires,
  };
  await db.deleteFrom('sessions').where('expires', '<', now).execute();
  await db.insertInto('sessions').values(session).execute();
  await recordEvent(transaction, user, 'sign-in', user, { token: token?.id, address: ipAddress });
  return secret;
}

/** A session created with a token has the token's restrictions, and expires no later than the token. */
export async function findSession(
  reader: Reader,
  hash: string,
): Promise<{ caller: Caller; expires: string } | undefined> {
  const row = await reader.db
    .selectFrom('sessions')
    .innerJoin('people', 'people.name', 'username')
    .selectAll('sessions')
    .where('hash', '=', hash)
    .where('removed', 'is', null)
    .executeTakeFirst();
  if (!row) return undefined;
  const { username: user, token_id, expires } = row;
  if (!token_id) {
    const caller = { user, readOnly: false, scopes: [], onlyPackage: null, token: null };
    return { caller: { ...caller, session: hash }, expires };
  }
  const token = await findToken(reader, 'id', token_id);
  if (!token || token.revoked) return undefined;
  return {
    caller: { ...toCaller(token), session: hash },
    expires: token.expires && token.expires < expires ? token.expires : expires,
  };
}

export async function closeSession(database: Database, secret: string): Promise<void> {
  const hash = hashSecret(secret);
  // Signing out needs no token and invalidates every replica's access cache, so write only if the
  // session exists.
  const user = (await findSession(database, hash))?.caller.user;
  if (!user) return;
  await database.writeAccess(async (transaction) => {
    await transaction.db.deleteFrom('sessions').where('hash', '=', hash).execute();
    await recordEvent(transaction, user, 'sign-out', user);
  });
}

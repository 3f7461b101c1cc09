import { SkillyardError } from '@skillyard/core/base';
import { LRUCache } from 'lru-cache';
import { recordEvent } from '../history/events.ts';
import type { Database, Transaction } from '../storage/database.ts';
import type { RevisionSnapshot } from '../storage/snapshots.ts';
import { findToken, getTokenState, hashSecret, type Token } from './tokens.ts';

export const MAX_SIGN_IN_FAILURES = 10;
export const FAILURE_WINDOW_SECONDS = 60;

export function createUnauthorizedError(message: string): SkillyardError {
  return new SkillyardError('unauthorized', message, {
    hint: "Run `npm login`, or ask this registry's operator for a token.",
  });
}

/**
 * Verifies tokens, and counts failed attempts per IP address in the database, which replicas share.
 * Over the limit, the IP address is rejected whether or not its token is valid, so guessing reveals
 * nothing. Tokens that this replica has already verified keep working, so that one misconfigured
 * script cannot lock out every client behind the same IP address.
 */
export function createSignIn(database: Database) {
  const verifiedHashes = new LRUCache<string, true>({ max: 10_000 });
  const blockedAddresses = new LRUCache<string, true>({
    max: 10_000,
    ttl: FAILURE_WINDOW_SECONDS * 1000,
  });

  async function isBlocked(ipAddress: string): Promise<boolean> {
    if (blockedAddresses.has(ipAddress)) return true;
    const query = database.db.selectFrom('failures').selectAll().where('address', '=', ipAddress);
    const [row] = await query.execute();
    const ttlMs =
      row && row.attempts >= MAX_SIGN_IN_FAILURES ? Date.parse(row.expires) - Date.now() : 0;
    if (ttlMs > 0) blockedAddresses.set(ipAddress, true, { ttl: ttlMs });
    return ttlMs > 0;
  }

  async function recordFailure(transaction: Transaction, ipAddress: string): Promise<number> {
    const { db } = transaction;
    await db.deleteFrom('failures').where('expires', '<=', new Date().toISOString()).execute();
    const expires = new Date(Date.now() + FAILURE_WINDOW_SECONDS * 1000).toISOString();
    const { attempts } = await db
      .insertInto('failures')
      .values({ address: ipAddress, attempts: 1, expires })
      .onConflict((conflict) =>
        conflict
          .column('address')
          .doUpdateSet((row) => ({ attempts: row('failures.attempts', '+', 1) })),
      )
      .returning('attempts')
      .executeTakeFirstOrThrow();
    await recordEvent(transaction, null, 'sign-in-failed', '', { address: ipAddress });
    return attempts;
  }

  return async function signIn(
    secret: string,
    ipAddress: string,
    snapshot: RevisionSnapshot,
  ): Promise<Token> {
    const hash = hashSecret(secret);
    if (!verifiedHashes.get(hash) && (await isBlocked(ipAddress)))
      throw createTooManyFailuresError();
    const token = await snapshot.access.memoize(`token ${hash}`, () =>
      findToken(database, 'hash', hash),
    );
    if (!token) {
      const isOverLimit =
        (await database.record((transaction) => recordFailure(transaction, ipAddress))) >
        MAX_SIGN_IN_FAILURES;
      throw isOverLimit
        ? createTooManyFailuresError()
        : createUnauthorizedError('This token is not known here.');
    }
    if (!verifiedHashes.has(hash)) verifiedHashes.set(hash, true);
    const state = getTokenState(token);
    if (state !== 'active') throw createUnauthorizedError(`This token is ${state}.`);
    return token;
  };
}

function createTooManyFailuresError(): SkillyardError {
  return new SkillyardError('too-many-failures', 'Too many sign-ins from this address failed.', {
    hint: 'Correct the token, and try again in a minute.',
  });
}

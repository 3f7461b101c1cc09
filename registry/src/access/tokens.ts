import { createHash, randomBytes } from 'node:crypto';
import { SkillyardError } from '@skillyard/core/base';
import { recordEvent } from '../history/events.ts';
import { type Database, type Reader, stripNul, type Transaction } from '../storage/database.ts';
import type { Tables } from '../storage/schema.ts';
import type { Caller } from './grant.ts';
import { ensureUser } from './users.ts';

export interface Token {
  /** Identifies the token in lists and logs. The secret cannot be derived from it. */
  id: string;
  user: string;
  label: string;
  readOnly: boolean;
  scopes: readonly string[];
  onlyPackage: string | null;
  created: string;
  expires: string | null;
  revoked: string | null;
}

export type TokenRequest = Pick<Token, 'user' | 'readOnly' | 'scopes' | 'expires'> &
  Partial<Pick<Token, 'label' | 'onlyPackage'>> & { parentId?: string | undefined };

/** A secret has 256 random bits, so a slow hash would add nothing but delay. */
export function hashSecret(secret: string): string {
  return createHash('sha256').update(secret).digest('hex');
}

export function generateSecret(): string {
  return `sky_${randomBytes(32).toString('hex')}`;
}

export function generateId(): string {
  return randomBytes(6).toString('hex');
}

function toToken(row: Tables['tokens']): Token {
  const { id, username: user, label, only_package: onlyPackage, created, expires, revoked } = row;
  const [readOnly, scopes] = [row.read_only === 1, JSON.parse(row.scopes)];
  return { id, user, label, readOnly, scopes, onlyPackage, created, expires, revoked };
}

export function toCaller({ id, user, readOnly, scopes, onlyPackage, expires }: Token): Caller {
  return { user, readOnly, scopes, onlyPackage, token: { id, expires } };
}

export function getTokenState({ expires, revoked }: Token): 'active' | 'expired' | 'revoked' {
  if (revoked) return 'revoked';
  return expires && Date.parse(expires) <= Date.now() ? 'expired' : 'active';
}

/** `actor` is the requesting user, or null for the operator. */
export async function createToken(
  transaction: Transaction,
  request: TokenRequest,
  actor: string | null,
): Promise<Token & { token: string }> {
  const { user, readOnly, scopes, expires, label = '', onlyPackage = null } = request;
  const secret = generateSecret();
  const row = {
    id: generateId(),
    hash: hashSecret(secret),
    username: user,
    label: stripNul(label),
    read_only: Number(readOnly),
    scopes: JSON.stringify(scopes),
    only_package: onlyPackage,
    parent_id: request.parentId ?? null,
    created: transaction.now,
    expires,
    revoked: null,
  };
  await ensureUser(transaction, user);
  await transaction.db.insertInto('tokens').values(row).execute();
  const details = { id: row.id, label, readOnly, scopes, expires };
  await recordEvent(transaction, actor, 'token-create', user, details);
  return { ...toToken(row), token: secret };
}

export async function listTokens({ db }: Reader, user?: string): Promise<Token[]> {
  const query = db.selectFrom('tokens').selectAll().orderBy('created');
  return (await (user ? query.where('username', '=', user) : query).execute()).map(toToken);
}

export async function findToken({ db }: Reader, column: 'id' | 'hash', value: string) {
  const row = await db
    .selectFrom('tokens')
    .innerJoin('people', 'people.name', 'username')
    .selectAll('tokens')
    .select('removed')
    .where(column, '=', stripNul(value))
    .executeTakeFirst();
  // A token can be created concurrently with the removal of its user.
  return row && toToken({ ...row, revoked: row.revoked ?? row.removed });
}

/**
 * Revokes the token identified by `idOrSecret` and the tokens created with it. A user can revoke
 * only their own tokens. The row is retained so that later requests get "revoked", not "unknown".
 */
export function revokeToken(database: Database, idOrSecret: string, actor: string | null) {
  return database.writeAccess(async (transaction): Promise<Token> => {
    const { db, now } = transaction;
    const token =
      (await findToken(transaction, 'id', idOrSecret)) ??
      (await findToken(transaction, 'hash', hashSecret(idOrSecret)));
    if (!token || (actor !== null && token.user !== actor)) {
      throw new SkillyardError('unknown-token', 'No token has that id or value.', {
        hint: '`skillyard-registry token list` shows the ids, and the page "Tokens" your own.',
      });
    }
    const revokeQuery = db.updateTable('tokens').set({ revoked: now }).where('revoked', 'is', null);
    const ids = [token.id];
    for (const id of ids) {
      await revokeQuery.where('id', '=', id).execute();
      const userTokensQuery = db
        .selectFrom('tokens')
        .select('id')
        .where('username', '=', token.user);
      for (const child of await userTokensQuery.where('parent_id', '=', id).execute())
        ids.push(child.id);
      await recordEvent(transaction, actor, 'token-revoke', token.user, { id });
    }
    return { ...token, revoked: token.revoked ?? now };
  });
}

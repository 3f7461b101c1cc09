import { SkillyardError } from '@skillyard/core/base';
import { getCookie } from 'hono/cookie';
import { type Caller, getPublicVisibility } from '../access/grant.ts';
import { listHiddenScopes } from '../access/rights.ts';
import { findSession } from '../access/sessions.ts';
import { createSignIn, createUnauthorizedError } from '../access/sign-in.ts';
import { isMembershipExpired, listMemberships } from '../access/teams.ts';
import { hashSecret, type Token, toCaller } from '../access/tokens.ts';
import { createSnapshotReader } from '../storage/snapshots.ts';
import { getClientIp, getHeader } from './requests.ts';
import type { RequestContext, Services } from './services.ts';

export const SESSION_COOKIE = 'skillyard-session';

/** Authenticates requests. No other code reads their tokens and sessions. */
export interface Authenticator {
  /** Stores the caller's grant on the request, or throws if the caller has no access. */
  authenticate(ctx: RequestContext): Promise<void>;
  /** Verifies a token from a form or a request body. */
  signIn(ctx: RequestContext, secret: string): Promise<Token>;
  /** Returns the caller, or throws. It requires a token or a session on a public registry too. */
  identify(ctx: RequestContext): Promise<Caller>;
}

export function createAuthenticator({ database, settings }: Services): Authenticator {
  const takeSnapshot = createSnapshotReader(database);
  const verifyToken = createSignIn(database);

  async function identify(ctx: RequestContext): Promise<Caller> {
    const snapshot = ctx.get('snapshot');
    const secret = parseAuthorization(getHeader(ctx, 'authorization'));
    if (secret) return toCaller(await verifyToken(secret, getClientIp(ctx, settings), snapshot));
    const cookie = getCookie(ctx, SESSION_COOKIE);
    if (!cookie) throw createUnauthorizedError('This needs a token.');
    const hash = hashSecret(cookie);
    const session = await snapshot.access.memoize(`session ${hash}`, () =>
      findSession(database, hash),
    );
    if (session && Date.parse(session.expires) > Date.now()) return session.caller;
    ctx.set('hasEndedSession', true);
    throw createUnauthorizedError('Your session has ended.');
  }

  /**
   * A rejected token falls back to anonymous access, so that a stale token does not break public
   * installs.
   */
  async function identifyReader(ctx: RequestContext): Promise<Caller | undefined> {
    if (!getHeader(ctx, 'authorization') && !getHeader(ctx, 'cookie')) return undefined;
    try {
      return await identify(ctx);
    } catch (error) {
      if (error instanceof SkillyardError) return undefined;
      throw error;
    }
  }

  return {
    identify,
    signIn: async (ctx, secret) =>
      verifyToken(secret.trim(), getClientIp(ctx, settings), await takeSnapshot()),
    async authenticate(ctx) {
      const snapshot = await takeSnapshot();
      ctx.set('snapshot', snapshot);
      const allowsAnonymous = settings.isPublic && ['GET', 'HEAD'].includes(ctx.req.method);
      const caller = await (allowsAnonymous ? identifyReader(ctx) : identify(ctx));
      const user = caller?.user ?? '';
      const memberships = await snapshot.access.memoize(`memberships ${user}`, () =>
        listMemberships(database, user),
      );
      // A membership expires without a new revision, so the cache key includes `expiredCount`.
      const expiredCount = memberships.filter(isMembershipExpired).length;
      ctx.set('hasExpiredGroups', expiredCount > 0);
      const hiddenScopes = await snapshot.access.memoize(`hidden ${user} ${expiredCount}`, () =>
        listHiddenScopes(database, user),
      );
      const visibility =
        caller && !allowsAnonymous ? { scopes: caller.scopes } : getPublicVisibility(caller);
      ctx.set('grant', { caller, hiddenScopes, ...visibility });
    },
  };
}

/** Returns the Bearer token, or the Basic password, which `_auth` in .npmrc sends. */
export function parseAuthorization(authorization = ''): string | undefined {
  const [, scheme = '', value = ''] = /^(bearer|basic) +(.+)/i.exec(authorization) ?? [];
  if (scheme.toLowerCase() !== 'basic') return value;
  const credentials = Buffer.from(value, 'base64').toString();
  return credentials.slice(credentials.indexOf(':') + 1).trim();
}

import { getErrorCode, getErrorMessage, SkillyardError } from '@skillyard/core/base';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import { recordEvent } from '../history/events.ts';
import { getBaseUrl, getClientIp } from '../http/requests.ts';
import type { App, RequestContext, Services } from '../http/services.ts';
import { signInAccount } from '../oidc/account-session.ts';
import { type Account, connectProvider } from '../oidc/provider.ts';
import {
  completeSignIn,
  getCookieOptions,
  sanitizeRedirectPath,
  sendSignInError,
} from './sign-in.ts';

/** The attempt is stored in a cookie, so any replica can handle the provider's callback. */
const ATTEMPT_COOKIE = 'skillyard-sign-in';
const ATTEMPT_TIMEOUT_SECONDS = 600;
const CALLBACK_PATH = '/-/oidc/callback';

/** Adds the routes for signing in through the identity provider. */
export function addProviderRoutes(app: App, services: Services): void {
  const { database, settings, log } = services;
  const providerClient = settings.oidc && connectProvider(settings.oidc);
  const getCallbackUrl = (ctx: RequestContext) => getBaseUrl(ctx, settings) + CALLBACK_PATH;

  function requireProvider() {
    if (providerClient) return providerClient;
    throw new SkillyardError('not-found', 'This registry has no identity provider.', {
      hint: 'Sign in with a token.',
    });
  }

  async function authenticateOrRecordFailure(account: Account, ipAddress: string): Promise<string> {
    try {
      return await signInAccount(database, account, ipAddress);
    } catch (error) {
      if (getErrorCode(error) !== 'forbidden') throw error;
      const details = {
        identity: account.identity,
        address: ipAddress,
        reason: getErrorMessage(error),
      };
      await database.record((transaction) =>
        recordEvent(transaction, null, 'sign-in-failed', '', details),
      );
      throw error;
    }
  }

  app.get('/-/oidc/start', async (ctx) => {
    const { url, attempt } = await requireProvider().startSignIn(getCallbackUrl(ctx));
    const cookieParams = new URLSearchParams({
      ...attempt,
      next: sanitizeRedirectPath(ctx.req.query('next')),
    });
    const options = { ...getCookieOptions(ctx, settings), maxAge: ATTEMPT_TIMEOUT_SECONDS };
    setCookie(ctx, ATTEMPT_COOKIE, String(cookieParams), options);
    return ctx.redirect(url, 303);
  });

  app.get(CALLBACK_PATH, async (ctx) => {
    const { finishSignIn } = requireProvider();
    const cookieParams = new URLSearchParams(getCookie(ctx, ATTEMPT_COOKIE));
    const { state, nonce, verifier, next = '/' } = Object.fromEntries(cookieParams);
    const ipAddress = getClientIp(ctx, settings);
    deleteCookie(ctx, ATTEMPT_COOKIE, getCookieOptions(ctx, settings));
    try {
      if (!state || !nonce || !verifier) {
        const message = 'This sign-in timed out, or was started in another browser.';
        throw new SkillyardError('unauthorized', message, { hint: 'Sign in again.' });
      }
      const responseUrl = new URL(getCallbackUrl(ctx) + new URL(ctx.req.url).search);
      const account = await finishSignIn(responseUrl, { state, nonce, verifier });
      return completeSignIn(
        ctx,
        settings,
        await authenticateOrRecordFailure(account, ipAddress),
        next,
      );
    } catch (error) {
      log.warn('sign-in-refused', { address: ipAddress, error: getErrorMessage(error) });
      return sendSignInError(ctx, services, next, error);
    }
  });
}

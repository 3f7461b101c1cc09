import { getStringField, SkillyardError } from '@skillyard/core/base';
import { createUnauthorizedError } from '../access/sign-in.ts';
import { generateSecret, hashSecret } from '../access/tokens.ts';
import { LOGIN_TIMEOUT_MS, redeemLogin } from '../access/user-tokens.ts';
import { recordEvent } from '../history/events.ts';
import { createTokenExchange } from '../oidc/exchange.ts';
import { USER_PREFIX } from './account-routes.ts';
import { type Authenticator, parseAuthorization } from './auth.ts';
import { readJson } from './bodies.ts';
import { toErrorBody, toErrorResponse } from './error-responses.ts';
import { getBaseUrl, getClientIp, getHeader } from './requests.ts';
import type { App, Services } from './services.ts';

const NO_STORE = { 'cache-control': 'no-store' };

/** Adds npm's three login flows: browser, password and CI token exchange. */
export function addLoginRoutes(app: App, services: Services, auth: Authenticator): void {
  const { database, settings, log } = services;
  const exchangeToken = createTokenExchange(database);

  app.post('/-/v1/login', (ctx) => {
    // A 404 makes npm ask for a name and a password.
    if (!settings.oidc) {
      throw new SkillyardError('not-found', 'This registry has no sign-in by browser.', {
        hint: 'Give a token as the password.',
      });
    }
    const [baseUrl, secret] = [getBaseUrl(ctx, settings), generateSecret()];
    const doneUrl = `${baseUrl}/-/v1/done?secret=${secret}&until=${Date.now() + LOGIN_TIMEOUT_MS}`;
    return ctx.json(
      { loginUrl: `${baseUrl}/-/login/${hashSecret(secret)}`, doneUrl },
      200,
      NO_STORE,
    );
  });

  app.get('/-/v1/done', async (ctx) => {
    const token = await redeemLogin(database, ctx.req.query('secret') ?? '');
    if (token) return ctx.json({ token }, 200, NO_STORE);
    // `until` is not a security check. It only stops npm from polling indefinitely.
    const isWaiting = Number(ctx.req.query('until')) > Date.now();
    if (!isWaiting) throw createUnauthorizedError('The login was not confirmed in time.');
    return ctx.json({}, 202, { ...NO_STORE, 'retry-after': '1' });
  });

  // The password is a token, which npm then saves. This never creates a user.
  app.put('/-/user/:id', async (ctx) => {
    const password = getStringField(await readJson(ctx), 'password')?.trim() ?? '';
    const { id, user } = await auth.signIn(ctx, password);
    if (ctx.req.param('id') !== USER_PREFIX + user) {
      throw createUnauthorizedError("This is another user's token.");
    }
    const details = { token: id, address: getClientIp(ctx, settings) };
    await database.record((transaction) =>
      recordEvent(transaction, user, 'sign-in', user, details),
    );
    return ctx.json({ ok: true, token: password }, 201);
  });

  app.post('/-/npm/v1/oidc/token/exchange/package/:name', async (ctx) => {
    const [name, ipAddress] = [ctx.req.param('name'), getClientIp(ctx, settings)];
    try {
      // If the audience came from the Host header, the registry would accept ID tokens issued for
      // other hosts.
      if (!settings.url) {
        throw new SkillyardError('not-supported', 'Trusted publishing needs `serve --url`.');
      }
      const audience = `npm:${new URL(settings.url).hostname}`;
      const idToken = parseAuthorization(getHeader(ctx, 'authorization')) ?? '';
      const { token, created, expires } = await exchangeToken(idToken, name, audience, ipAddress);
      return ctx.json({ token_type: 'oidc', token, created, expires }, 201, NO_STORE);
    } catch (thrown) {
      // npm continues without a token, and shows `message` only with --verbose, so log it too.
      const { error, status, headers } = toErrorResponse(thrown as Error, log);
      log.warn('exchange-refused', { name, address: ipAddress, error: error.message });
      return ctx.json({ ...toErrorBody(error), message: error.message }, status, headers);
    }
  });
}

import { once } from 'node:events';
import { createServer } from 'node:http';
import { decodeJwt, exportJWK, generateKeyPair, SignJWT } from 'jose';
import Provider from 'oidc-provider';
import { onTestFinished } from 'vitest';

export const CLIENT_SECRET = 'the-client-secret';

/**
 * Starts a real OpenID provider on loopback, which signs every client in as `account`. While
 * `alter` is set, it rewrites the claims of each ID token, which is then signed again.
 */
export async function startProvider() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const { privateKey } = await generateKeyPair('RS256', { extractable: true });
  const sign = (claims, key = privateKey) =>
    new SignJWT(claims).setProtectedHeader({ alg: 'RS256', kid: 'one' }).sign(key);
  const state = { issuer, sign, account: undefined, alter: undefined, key: undefined };

  const provider = new Provider(issuer, {
    clients: [
      {
        client_id: 'registry',
        client_secret: CLIENT_SECRET,
        // For a native client, a loopback redirect URI matches on any port.
        application_type: 'native',
        redirect_uris: ['http://127.0.0.1/-/oidc/callback'],
      },
    ],
    jwks: { keys: [{ ...(await exportJWK(privateKey)), kid: 'one' }] },
    cookies: { keys: ['cookie-key'] },
    claims: { email: ['email', 'email_verified'], profile: ['groups'] },
    features: { devInteractions: { enabled: false } },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    findAccount: (_, accountId) => ({ accountId, claims: () => state.account }),
  });
  provider.use(async (ctx, next) => {
    if (ctx.path.startsWith('/interaction/')) {
      const accountId = state.account.sub;
      const grant = new provider.Grant({ accountId, clientId: 'registry' });
      grant.addOIDCScope('openid email profile');
      const result = { login: { accountId }, consent: { grantId: await grant.save() } };
      return ctx.redirect(await provider.interactionResult(ctx.req, ctx.res, result));
    }
    await next();
    if (!state.alter || !ctx.body?.id_token) return;
    ctx.body.id_token = await sign(state.alter(decodeJwt(ctx.body.id_token)), state.key);
  });
  server.on('request', provider.callback());
  return state;
}

/** Returns the ID token that a CI service would issue for a job of the repository acme/skills. */
export function signJobToken({ issuer, sign }, claims = {}, key = undefined) {
  const exp = Math.floor(Date.now() / 1000) + 300;
  const job = { sub: 'job', jti: crypto.randomUUID(), ref: 'main', event_name: 'push' };
  const repository = { repository: 'acme/skills', repository_id: '42' };
  return sign({ iss: issuer, aud: 'npm:127.0.0.1', exp, ...job, ...repository, ...claims }, key);
}

export const EXCHANGE_PATH = '/-/npm/v1/oidc/token/exchange/package/';

import { getErrorMessage, getStringField, SkillyardError } from '@skillyard/core/base';
import * as openid from 'openid-client';
import { formatIdentity } from '../access/users.ts';
import { createProviderUnavailableError, discoverIssuer, memoizeByIssuer } from './discovery.ts';

export interface ProviderSettings {
  issuer: string;
  clientId: string;
  clientSecret: string | undefined;
  /** The OAuth scopes to request, such as `openid email groups`. */
  scope: string;
  nameClaim: string;
  groupsClaim: string;
}

/** The random values that bind the provider's response to the browser that started the sign-in. */
export interface SignInAttempt {
  state: string;
  nonce: string;
  verifier: string;
}

/** An account that the provider has authenticated. */
export interface Account {
  identity: string;
  subject: string;
  /** The user name for a first sign-in. Empty if the provider returns no verified name. */
  name: string;
  groups: string[];
}

/** OpenID Connect's code flow, with PKCE. The provider is not contacted until the first sign-in. */
export function connectProvider(settings: ProviderSettings) {
  const { issuer, clientId, clientSecret, scope, nameClaim, groupsClaim } = settings;
  const getConfiguration = memoizeByIssuer(() => discoverIssuer(issuer, clientId, clientSecret));

  async function startSignIn(
    callbackUrl: string,
  ): Promise<{ url: string; attempt: SignInAttempt }> {
    const [state, nonce] = [openid.randomState(), openid.randomNonce()];
    const verifier = openid.randomPKCECodeVerifier();
    const url = openid.buildAuthorizationUrl(await getConfiguration(issuer), {
      redirect_uri: callbackUrl,
      scope,
      state,
      nonce,
      code_challenge: await openid.calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
    });
    return { url: url.href, attempt: { state, nonce, verifier } };
  }

  async function fetchClaims(responseUrl: URL, { state, nonce, verifier }: SignInAttempt) {
    const configuration = await getConfiguration(issuer);
    const checks = { expectedState: state, expectedNonce: nonce, pkceCodeVerifier: verifier };
    const tokens = await openid.authorizationCodeGrant(configuration, responseUrl, checks);
    // With `expectedNonce`, the library rejects a response that has no ID token.
    const claims = tokens.claims() as openid.IDToken;
    const hasAllClaims = nameClaim in claims && groupsClaim in claims;
    if (hasAllClaims || !configuration.serverMetadata().userinfo_endpoint) return claims;
    const userInfo = await openid.fetchUserInfo(configuration, tokens.access_token, claims.sub);
    return { ...userInfo, ...claims };
  }

  async function finishSignIn(responseUrl: URL, attempt: SignInAttempt): Promise<Account> {
    const claims = await fetchClaims(responseUrl, attempt).catch(throwSignInError);
    const isUnverified = nameClaim === 'email' && String(claims.email_verified) === 'false';
    return {
      identity: formatIdentity(issuer, claims.sub),
      subject: claims.sub,
      name: isUnverified ? '' : (getStringField(claims, nameClaim)?.trim().toLowerCase() ?? ''),
      groups: [claims[groupsClaim]].flat().filter((group) => typeof group === 'string'),
    };
  }

  function throwSignInError(error: Error): never {
    if (error instanceof SkillyardError) throw error;
    // `fetch` reports an unreachable host as a `TypeError`.
    if (error instanceof TypeError) throw createProviderUnavailableError(issuer, error);
    const reason =
      getStringField(error, 'error') ??
      getErrorMessage(error.cause instanceof Error ? error.cause : error);
    throw new SkillyardError('unauthorized', `The sign-in was not accepted: ${reason}.`, {
      hint: 'Sign in again.',
    });
  }

  return { startSignIn, finishSignIn };
}

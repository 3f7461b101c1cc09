import { getErrorMessage, SkillyardError } from '@skillyard/core/base';
import { LRUCache } from 'lru-cache';
import * as openid from 'openid-client';

const TIMEOUT_SECONDS = 10;
const CACHE_TTL_MS = 3_600_000;

/** Keys and tokens may be sent only over TLS or loopback. */
export function isSafeIssuer({ protocol, hostname }: URL): boolean {
  const isLoopback = ['localhost', '127.0.0.1', '[::1]'].includes(hostname);
  return protocol === 'https:' || (protocol === 'http:' && isLoopback);
}

export function createProviderUnavailableError(issuer: string, cause: unknown): SkillyardError {
  const message = `The identity provider ${issuer} returned no valid response: ${getErrorMessage(cause)}`;
  return new SkillyardError('provider-unavailable', message, { hint: 'Try again later.', cause });
}

/** Fetches an issuer's OpenID configuration. Issuers come only from the operator. */
export async function discoverIssuer(issuer: string, clientId: string, secret?: string) {
  const url = new URL(issuer);
  // The library would otherwise trust the connection, and not check an ID token's signature.
  const execute = [openid.enableNonRepudiationChecks];
  if (url.protocol === 'http:') execute.push(openid.allowInsecureRequests);
  const authentication = secret ? openid.ClientSecretBasic(secret) : openid.None();
  try {
    const options = { execute, timeout: TIMEOUT_SECONDS };
    return await openid.discovery(url, clientId, undefined, authentication, options);
  } catch (cause) {
    throw createProviderUnavailableError(issuer, cause);
  }
}

/** Caches the result of `load` per issuer for an hour. Failures are not cached. */
export function memoizeByIssuer<T extends object>(load: (issuer: string) => Promise<T>) {
  const cache = new LRUCache<string, T>({ max: 100, ttl: CACHE_TTL_MS, fetchMethod: load });
  return (issuer: string) => cache.forceFetch(issuer);
}

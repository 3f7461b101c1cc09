import {
  getErrorCode,
  getErrorMessage,
  getStringField,
  SkillyardError,
} from '@skillyard/core/base';
import { isExtensionName } from '@skillyard/core/model';
import { createRemoteJWKSet, decodeJwt, type JWTPayload, jwtVerify } from 'jose';
import { getPackageScope } from '../access/grant.ts';
import { createToken, hashSecret } from '../access/tokens.ts';
import { recordEvent } from '../history/events.ts';
import type { Database, Transaction } from '../storage/database.ts';
import { createProviderUnavailableError, discoverIssuer, memoizeByIssuer } from './discovery.ts';
import { findJobViolation, type TrustRule } from './trust-policy.ts';
import { listTrustRules } from './trust-rules.ts';

const TOKEN_LIFETIME_MS = 15 * 60_000;
const CLOCK_TOLERANCE_SECONDS = 30;
/**
 * The jose error codes for an invalid token. Any other code means that the keys could not be
 * fetched.
 */
const INVALID_TOKEN_CODE_PATTERN =
  /^ERR_(?:JWT_|JWS_|JOSE_(?:ALG_|NOT_)|JWKS_(?:NO|MULTIPLE)_MATCHING)/;

function rejectIdentity(reason: string): never {
  throw new SkillyardError('unauthorized', `This job's identity was not accepted: ${reason}.`, {
    hint: 'The operator can compare it with `skillyard-registry trust list`.',
  });
}

function decodeIdToken(idToken: string): JWTPayload {
  try {
    return decodeJwt(idToken);
  } catch {
    rejectIdentity('it is not a JSON Web Token');
  }
}

function matchesRule({ issuer, claims }: TrustRule, payload: JWTPayload): boolean {
  const hasClaim = ([name, value]: [string, string]) =>
    ['string', 'number', 'boolean'].includes(typeof payload[name]) && `${payload[name]}` === value;
  return (
    getStringField(payload, 'iss')?.replace(/\/$/, '') === issuer &&
    Object.entries(claims).every(hasClaim)
  );
}

/**
 * Trusted publishing: exchanges a CI job's OpenID Connect ID token for a token limited to one
 * package.
 */
export function createTokenExchange(database: Database) {
  const getKeySet = memoizeByIssuer(async (issuer) => {
    const { jwks_uri = '' } = (await discoverIssuer(issuer, 'unused')).serverMetadata();
    if (jwks_uri.startsWith(new URL(issuer).protocol)) return createRemoteJWKSet(new URL(jwks_uri));
    throw createProviderUnavailableError(
      issuer,
      'Its jwks_uri is missing, or does not use the protocol of the issuer URL.',
    );
  });

  async function verifyIdToken(idToken: string, issuer: string, audience: string): Promise<void> {
    const verifyOptions = {
      audience,
      requiredClaims: ['exp'],
      clockTolerance: CLOCK_TOLERANCE_SECONDS,
    };
    await jwtVerify(idToken, await getKeySet(issuer), verifyOptions).catch((error) => {
      if (INVALID_TOKEN_CODE_PATTERN.test(getErrorCode(error) ?? ''))
        rejectIdentity(getErrorMessage(error));
      throw createProviderUnavailableError(issuer, error);
    });
  }

  return async function exchangeToken(
    idToken: string,
    name: string,
    audience: string,
    ipAddress: string,
  ) {
    // The claims are not yet verified. They only select a rule, whose issuer's keys then verify
    // them.
    const payload = decodeIdToken(idToken);
    const rules = isExtensionName(name)
      ? await listTrustRules(database, [name, getPackageScope(name)])
      : [];
    const matchingRules = rules.filter((candidate) => matchesRule(candidate, payload));
    if (matchingRules.length === 0) rejectIdentity(`no rule for ${name} matches it`);
    await verifyIdToken(idToken, payload.iss ?? '', audience);
    const violations = matchingRules.map((candidate) => findJobViolation(candidate, payload));
    const rule =
      matchingRules[violations.lastIndexOf(undefined)] ??
      rejectIdentity([...new Set(violations)].join('; '));
    return database.record(async (transaction) => {
      await consumeIdToken(transaction, idToken, name, payload.exp ?? 0);
      const { user, id } = rule;
      await recordEvent(transaction, user, 'sign-in', user, {
        rule: id,
        job: payload.sub,
        address: ipAddress,
      });
      const expires = new Date(Date.now() + TOKEN_LIFETIME_MS).toISOString();
      const limits = { readOnly: false, scopes: [], onlyPackage: name, expires };
      return createToken(transaction, { user, label: `CI job for ${name}`, ...limits }, user);
    });
  };
}

/** Allows one use per package, because on GitLab a job that publishes several has only one ID token. */
async function consumeIdToken(
  { db, now }: Transaction,
  idToken: string,
  name: string,
  exp: number,
) {
  // The hash excludes the signature, because one signature has several valid encodings.
  const hash = hashSecret(`${name} ${idToken.slice(0, idToken.lastIndexOf('.'))}`);
  const expires = new Date(exp * 1000 + TOKEN_LIFETIME_MS).toISOString();
  await db.deleteFrom('used_identities').where('expires', '<', now).execute();
  const insertedRow = await db
    .insertInto('used_identities')
    .values({ hash, expires })
    .onConflict((conflict) => conflict.doNothing())
    .returning('hash')
    .executeTakeFirst();
  if (!insertedRow) rejectIdentity('it has been used before');
}

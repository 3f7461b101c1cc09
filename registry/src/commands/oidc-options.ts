import { SkillyardError } from '@skillyard/core/base';
import type { Command } from 'commander';
import type { ProviderSettings } from '../oidc/provider.ts';
import { parseIssuer, parseText } from './argument-parsers.ts';

export interface OidcOptions {
  oidcIssuer?: string;
  oidcClientId?: string;
  oidcScope: string;
  oidcNameClaim: string;
  oidcGroupsClaim: string;
}

export function addOidcOptions(serve: Command): void {
  serve
    .option('--oidc-issuer <url>', 'let users sign in at this identity provider', parseIssuer)
    .option('--oidc-client-id <id>', 'its secret goes in SKILLYARD_OIDC_CLIENT_SECRET', parseText)
    .option(
      '--oidc-scope <scopes>',
      'the OAuth scopes to request',
      parseText,
      'openid email profile',
    )
    .option('--oidc-name-claim <claim>', "the claim with a new user's name", parseText, 'email')
    .option('--oidc-groups-claim <claim>', 'the claim with their teams', parseText, 'groups');
}

export function getProviderSettings(options: OidcOptions): ProviderSettings | undefined {
  const { oidcIssuer: issuer, oidcClientId: clientId } = options;
  if (!issuer && !clientId) return undefined;
  if (!issuer || !clientId) {
    throw new SkillyardError(
      'bad-request',
      '--oidc-issuer and --oidc-client-id must be used together.',
    );
  }
  return {
    issuer,
    clientId,
    // Not an option, because other users of a machine can read a command line.
    clientSecret: process.env.SKILLYARD_OIDC_CLIENT_SECRET?.trim() || undefined,
    scope: options.oidcScope,
    nameClaim: options.oidcNameClaim,
    groupsClaim: options.oidcGroupsClaim,
  };
}

import { SkillyardError } from '@skillyard/core/base';
import { isExtensionName } from '@skillyard/core/model';

/** Which packages a caller may see. */
export interface Visibility {
  /**
   * The scopes that the caller is limited to, such as `@acme`. An empty list allows every package.
   */
  scopes: readonly string[];
  /** If set, a restricted package is hidden unless its scope is in this list. */
  restrictedScopes?: readonly string[] | undefined;
  /** The private scopes in which the caller has no role. */
  hiddenScopes: readonly string[];
}

/** A user authenticated by a token or a session, with the token's restrictions. */
export interface Caller {
  user: string;
  readOnly: boolean;
  scopes: readonly string[];
  /** Set for a CI job, which can only read and publish this package. */
  onlyPackage: string | null;
  /** Null for a session created through the identity provider. */
  token: { id: string; expires: string | null } | null;
  /** The hash of the browser session's secret. */
  session?: string;
}

/** A request's visibility and its caller. */
export interface Grant extends Visibility {
  /** Undefined for an anonymous reader of a public registry. */
  caller: Caller | undefined;
}

/** On a public registry, all public packages plus the restricted ones in the token's scopes. */
export function getPublicVisibility(caller: Caller | undefined) {
  const coversAllScopes = caller?.scopes.length === 0;
  return { scopes: [], restrictedScopes: coversAllScopes ? undefined : (caller?.scopes ?? []) };
}

/** Returns the fields of a grant that filter a package list, for use in the list's cache key. */
export function getVisibility({
  caller,
  scopes,
  restrictedScopes,
  hiddenScopes,
}: Grant): Visibility {
  rejectCiJob(caller);
  return { scopes, restrictedScopes, hiddenScopes };
}

export function getPackageScope(packageName: string): string {
  return packageName.startsWith('@') ? packageName.slice(0, packageName.indexOf('/')) : '';
}

/** Parses comma-separated scopes, such as `@acme, tools/`. Returns undefined if any is invalid. */
export function parseScopes(text: string): string[] | undefined {
  const scopes = text.split(',').map((segment) => `@${segment.trim().replace(/^@|\/\*?$/g, '')}`);
  const isValid = scopes.every((scope) => isExtensionName(`${scope}/any`));
  return isValid ? scopes.map((scope) => scope.toLowerCase()) : undefined;
}

export function createForbiddenError(message: string, hint: string): SkillyardError {
  return new SkillyardError('forbidden', message, { hint });
}

export function rejectCiJob(caller: Caller | undefined): void {
  if (!caller?.onlyPackage) return;
  throw createForbiddenError(
    `This token only reads and publishes ${caller.onlyPackage}.`,
    'Use a different token.',
  );
}

/**
 * Throws unless the grant covers the package's scope. The error does not reveal whether the package
 * exists.
 */
export function requireScope(
  { caller, scopes }: Pick<Grant, 'caller' | 'scopes'>,
  packageName: string,
): void {
  if (caller?.onlyPackage !== packageName) rejectCiJob(caller);
  if (scopes.length === 0 || scopes.includes(getPackageScope(packageName))) return;
  const message = `This token is limited to ${scopes.join(', ')}, which does not cover ${packageName}.`;
  throw createForbiddenError(message, 'Use a token that covers its scope.');
}

export function requireFullToken(caller: Caller | undefined): asserts caller is Caller {
  if (caller && !caller.readOnly) return;
  throw createForbiddenError(
    'This token is read-only.',
    'Use a token that was created without --read-only.',
  );
}

/** Returns the user if the token allows writing to the package. Rights are checked separately. */
export function requireWriter({ caller, scopes }: Grant, packageName: string): string {
  requireFullToken(caller);
  if (caller.session)
    throw createForbiddenError("A browser's session cannot change packages.", 'Use a token.');
  requireScope({ caller, scopes }, packageName);
  return caller.user;
}

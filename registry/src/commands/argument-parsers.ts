import { isExtensionName } from '@skillyard/core/model';
import { InvalidArgumentError } from 'commander';
import semver from 'semver';
import { parseScopes } from '../access/grant.ts';
import { isTeamName, TEAM_PREFIX } from '../access/teams.ts';
import { isUserName } from '../access/users.ts';
import { isSafeIssuer } from '../oidc/discovery.ts';

const SECONDS_PER_UNIT: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };
const MiB = 1024 * 1024;
const MAX_REASON_LENGTH = 1024;
const MAX_YEAR = 9999;

function rejectArgument(message: string): never {
  throw new InvalidArgumentError(message);
}

/**
 * Rejects an empty string, which usually comes from an unset shell variable. An empty --host would
 * listen on every interface.
 */
export function parseText(text: string): string {
  return text.trim() ? text : rejectArgument('It is empty.');
}

export function parsePort(text: string): number {
  const isPort = /^\d+$/.test(text.trim()) && Number(text) <= 65_535;
  return isPort
    ? Number(text)
    : rejectArgument('Give a number up to 65535, or 0 for any free port.');
}

/** Returns an http or https URL without its trailing slash. */
export function parseUrl(text: string): string {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
    rejectArgument(
      'Give a URL without credentials or a query, such as https://skills.example.com.',
    );
  }
  return url.origin + url.pathname.replace(/\/$/, '');
}

export function parseMebibytes(text: string): number {
  const size = Number(text);
  return size > 0 && size <= 256
    ? Math.ceil(size * MiB)
    : rejectArgument('Give a number of MiB up to 256.');
}

export function parseRegistryName(text: string): string {
  const isValid = /^[a-z0-9]+(?:-[a-z0-9]+)*$/.test(text);
  return isValid ? text : rejectArgument('Use lower-case letters, digits and hyphens.');
}

export function parseUser(text: string): string {
  const name = text.trim().toLowerCase();
  return isUserName(name) ? name : rejectArgument('Use letters, digits and . _ - + @.');
}

/** Collects `--scope @a --scope b,c`. */
export function appendScopes(text: string, previous: string[] = []): string[] {
  return [
    ...new Set([
      ...previous,
      ...(parseScopes(text) ?? rejectArgument('Give a scope such as @acme.')),
    ]),
  ];
}

export function parseScope(text: string): string {
  const [scope, extraScope] = appendScopes(text);
  return scope && !extraScope ? scope : rejectArgument('Give one scope.');
}

export function parsePackageName(text: string): string {
  return isExtensionName(text.trim())
    ? text.trim()
    : rejectArgument('Give a name such as @acme/kit.');
}

export function parseTeam(text: string): string {
  const name = text.trim().replace(new RegExp(`^${TEAM_PREFIX}`), '');
  return isTeamName(name) ? name : rejectArgument('Give a name of up to 256 characters.');
}

/** Collects users and teams. An unprefixed name is resolved later, against the database. */
export function parsePrincipals(text: string, previous: string[] = []): string[] {
  return [...previous, (text.trim().startsWith(TEAM_PREFIX) ? TEAM_PREFIX : '') + parseTeam(text)];
}

/** Preserves a trailing slash, which some issuer identifiers include. */
export function parseIssuer(text: string): string {
  const isSafe = isSafeIssuer(new URL(parseUrl(text)));
  return isSafe
    ? text.trim()
    : rejectArgument('An issuer needs https, unless it is on this machine.');
}

/** Collects `--claim name=value`. */
export function parseClaims(text: string, previous: Record<string, string> = {}) {
  const [, name, value] = /^([^=\s]+)\s*=\s*(.+)$/.exec(text.trim()) ?? [];
  if (!name || !value) rejectArgument('Write it as repository_id=123456.');
  if (Object.hasOwn(previous, name)) rejectArgument('A claim has one value. Add a rule for each.');
  return { ...previous, [name]: value };
}

/** Turns a duration such as `30d`, or an ISO date or time, into the ISO time of expiry. */
export function parseExpiry(text: string): string {
  const input = text.trim();
  const [, amount, unit = ''] = /^(\d+) ?([smhdw])$/.exec(input) ?? [];
  const day = /^\d{4}-\d\d-\d\d(?=$|T[\d:.]+(?:Z|[+-][\d:]+)$)/.exec(input)?.[0];
  // `Date` would parse February 30 as a day in March.
  const isDate = day && new Date(day).toJSON()?.startsWith(day);
  const expiry = new Date(
    isDate ? input : Date.now() + Number(amount) * (SECONDS_PER_UNIT[unit] ?? 0) * 1000,
  );
  if (expiry.getTime() > Date.now() && expiry.getUTCFullYear() <= MAX_YEAR)
    return expiry.toISOString();
  rejectArgument(
    'Give a duration such as 30d (s, m, h, d or w), or a future date such as 2040-12-31.',
  );
}

export function parseCount(text: string): number {
  return /^\d{1,9}$/.test(text.trim())
    ? Number(text)
    : rejectArgument('Give a non-negative integer.');
}

export function parseReason(text: string): string {
  const reason = parseText(text).trim();
  return reason.length <= MAX_REASON_LENGTH
    ? reason
    : rejectArgument(`Use at most ${MAX_REASON_LENGTH} characters.`);
}

export interface NamedVersion {
  name: string;
  version: string;
}

export function parseNamedVersion(text: string): NamedVersion {
  const [, name = '', version = ''] = /^(.+)@(.+)$/.exec(text.trim()) ?? [];
  if (isExtensionName(name) && semver.valid(version) === version) return { name, version };
  rejectArgument('Give a name and one exact version, such as @acme/kit@1.2.0.');
}

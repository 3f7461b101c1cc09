import { getOwnProperty, SkillyardError } from '@skillyard/core/base';
import semver from 'semver';
import { getVisibility, rejectCiJob, requireScope, requireWriter } from '../access/grant.ts';
import type { Download } from '../history/downloads.ts';
import { getTarballName } from '../packages/documents.ts';
import {
  createBadRequestError,
  findPackage,
  findVersion,
  findWithdrawal,
  throwNotFound,
} from '../packages/records.ts';
import type { Search } from '../search/text-index.ts';
import type { Settings } from '../settings.ts';
import { stripNul } from '../storage/database.ts';
import type { RequestContext, Services } from './services.ts';

const MAX_PAGE_SIZE = 250;
const MAX_QUERY_LENGTH = 256;
const HOST_PATTERN = /^(?:[\w.-]+|\[[\da-f:.]+\])(?::\d+)?$/i;
const SCOPED_NAME_PATTERN =
  /^(\/(?:-\/(?:package|web|npm\/v1\/oidc\/token\/exchange\/package|skillyard\/archives)\/)?(?:@|%40)[^/%]+)\//;

/**
 * Returns the path for the router. Clients encode `@acme/kit` in three ways; each is normalized to
 * one path segment. A trailing slash is removed.
 */
export function getRoutePath({ url }: Request): string {
  const [path = '/'] = url.slice(url.indexOf('/', 'https://'.length)).split('?', 1);
  return path.replace(/(?<=.)\/$/, '').replace(SCOPED_NAME_PATTERN, '$1%2f');
}

export function getHeader(ctx: RequestContext, name: string): string | undefined {
  return ctx.env.incoming.headers[name]?.toString();
}

/**
 * Returns the last value of an X-Forwarded header. The trusted proxy appended it; the client could
 * have forged the earlier values.
 */
function getForwardedHeader(
  ctx: RequestContext,
  name: string,
  { trustsProxy }: Settings,
): string | undefined {
  return trustsProxy ? getHeader(ctx, `x-forwarded-${name}`)?.split(',').at(-1)?.trim() : undefined;
}

export function getClientIp(ctx: RequestContext, settings: Settings): string {
  return (
    getForwardedHeader(ctx, 'for', settings)?.slice(0, 64) ||
    (ctx.env.incoming.socket.remoteAddress ?? '')
  );
}

/** Returns the registry's URL as the client sees it, without a trailing slash. */
export function getBaseUrl(ctx: RequestContext, settings: Settings): string {
  if (settings.url) return settings.url;
  const host = getForwardedHeader(ctx, 'host', settings) ?? getHeader(ctx, 'host') ?? '';
  if (!HOST_PATTERN.test(host))
    throw createBadRequestError('The Host header is not a host name.', 'Correct it.');
  return `${getForwardedHeader(ctx, 'proto', settings) === 'https' ? 'https' : 'http'}://${host}`;
}

export function readCount(ctx: RequestContext, name: string, defaultValue: number): number {
  const text = ctx.req.query(name)?.trim() || String(defaultValue);
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw createBadRequestError(
    `"${name}" must be a non-negative integer.`,
    `Try ${name}=${defaultValue}.`,
  );
}

/** Parses the `text`, `from` and `size` of an npm search, and adds the caller's visibility. */
export function readSearch(ctx: RequestContext): Search {
  const text = stripNul(ctx.req.query('text') ?? '').trim();
  if (text.length > MAX_QUERY_LENGTH) {
    throw createBadRequestError(
      `The search is over ${MAX_QUERY_LENGTH} characters.`,
      'Use fewer words.',
    );
  }
  const from = readCount(ctx, 'from', 0);
  const size = Math.min(readCount(ctx, 'size', 20), MAX_PAGE_SIZE);
  return { text, from, size, ...getVisibility(ctx.get('grant')) };
}

/**
 * Returns the package named by the route's `:name`, if the caller may read it. A hidden package
 * gets the same response as a missing one.
 */
export async function loadRequestedPackage(ctx: RequestContext, { database }: Services) {
  const name = ctx.req.param('name') ?? '';
  const grant = ctx.get('grant');
  requireScope(grant, name);
  const recordPromise = ctx
    .get('snapshot')
    .memoize(`package ${name}`, () => findPackage(database, name));
  const record = await recordPromise;
  const isHidden =
    record &&
    (grant.hiddenScopes.includes(record.scope) ||
      (record.restricted && grant.restrictedScopes?.includes(record.scope) === false));
  return record && !isHidden ? record : throwNotFound(name);
}

/** Returns the requested package and its version for `versionOrTag`. */
export async function loadRequestedVersion(
  ctx: RequestContext,
  services: Services,
  versionOrTag: string,
) {
  const record = await loadRequestedPackage(ctx, services);
  const versionNumber = getOwnProperty(record.tags, versionOrTag) ?? versionOrTag;
  const version = await ctx
    .get('snapshot')
    .memoize(`version ${record.id} ${versionNumber}`, () =>
      findVersion(services.database, record, versionNumber),
    );
  if (version) return { record, version };
  const { reason } =
    (await findWithdrawal(services.database, record.name, versionNumber)) ??
    throwNotFound(`${record.name}@${versionOrTag}`);
  throw new SkillyardError('withdrawn', `${record.name}@${versionNumber} was withdrawn: ${reason}`);
}

/** Parses the version from the route's `:file`, which is a tarball name. */
export function parseTarballVersion(ctx: RequestContext): string {
  const { name = '', file = '' } = ctx.req.param();
  const version = file.slice(getTarballName(name, '').length - '.tgz'.length, -'.tgz'.length);
  return file === getTarballName(name, version) && semver.valid(version)
    ? version
    : throwNotFound(file);
}

/** Records the user who fetches a version. HEAD requests are not counted. */
export function recordFetch(
  ctx: RequestContext,
  { downloads, metrics, settings }: Services,
  kind: Download['kind'],
  name: string,
  version: string,
): void {
  if (ctx.req.method !== 'GET') return;
  const username = ctx.get('grant').caller?.user ?? '';
  downloads.count({ name, version, kind, username, address: getClientIp(ctx, settings) });
  if (kind !== 'page') metrics.downloads.inc();
}

/** Returns the route's `:name` and the publishing user. Throws unless the token allows the write. */
export function authorizePublish(ctx: RequestContext) {
  const name = ctx.req.param('name') ?? '';
  return { name, user: requireWriter(ctx.get('grant'), name) };
}

/** Like `authorizePublish`, for any other change. Rejects a CI job's token. */
export function authorizeChange(ctx: RequestContext) {
  rejectCiJob(ctx.get('grant').caller);
  return authorizePublish(ctx);
}

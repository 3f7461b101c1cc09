import { posix } from 'node:path';
import { getOwnProperty } from '../../base/collections.ts';
import { isUnder, listAncestorPaths } from '../../base/files/paths.ts';

export const GIT_HOST_SHORTCUTS: Record<string, string> = {
  github: 'github.com',
  gitlab: 'gitlab.com',
  bitbucket: 'bitbucket.org',
};
/** Hosts on which every `owner/repo` is a repository, case-insensitively. */
export const FORGES = new Set([...Object.values(GIT_HOST_SHORTCUTS), 'codeberg.org']);

/** Lowercases `path` for comparison if `host` is case-insensitive. */
export function normalizePathCase(host: string, path: string): string {
  return FORGES.has(host) ? path.toLowerCase() : path;
}

/** A source's location, or the locations that a pattern matches. */
export interface SourceLocation {
  kind: 'npm' | 'dep' | 'file' | 'host';
  /** Includes the port. Empty unless `kind` is `host`. */
  host: string;
  path: string;
}

/** Whether the pattern `outer` allows everything that `inner` allows. */
export function coversPattern(outer: string, inner: string): boolean {
  if (outer === '*' || inner === '*') return outer === '*';
  const [outerLocation, innerLocation] = [parsePattern(outer), parsePattern(inner)];
  return (
    (innerLocation.path !== '' || outerLocation.path === '') &&
    coversLocation(outerLocation, innerLocation)
  );
}

/** Rebases a path pattern for a nested manifest at `relativePath` from the pattern's manifest. */
export function rebasePattern(pattern: string, relativePath: string): string[] {
  const { kind, path } = parsePattern(pattern);
  if (kind !== 'file' || path === '' || isAbsolute(path)) return [pattern];
  // The base is deep enough that no ".." in the pattern is lost at the root.
  const basePath = '/_'.repeat(path.length);
  const rebasedPath =
    posix.relative(posix.join(basePath, relativePath), posix.join(basePath, path)) || '.';
  // An ancestor of the nested directory also contains the paths with fewer ".." segments.
  const nearerAncestors = /^\.\.(?:\/\.\.)*$/.test(rebasedPath)
    ? [...listAncestorPaths(rebasedPath)]
    : [];
  return [rebasedPath, ...nearerAncestors].map((rebased) => `file:${rebased || '.'}`);
}

function isAbsolute(path: string): boolean {
  return /^(?:\/|[a-z]:)/i.test(path);
}

export function createLocalLocation(path: string): SourceLocation {
  return { kind: 'file', host: '', path: posix.normalize(path).replace(/(?<=.)\/$/, '') };
}

/** Formats a pattern that allows exactly this location. */
export function formatLocation({ kind, host, path }: SourceLocation): string {
  if (kind === 'host') return `${/[.:]/.test(host) ? '' : 'https://'}${host}${path && `/${path}`}`;
  return kind === 'npm' && !/^[^@].*\./.test(path) ? path : `${kind}:${path}`;
}

export function parsePattern(pattern: string): SourceLocation {
  const text = pattern.replace(/(?:\/|(?<=:))\*{0,2}$/, '');
  const [, scheme = '', rest = ''] = /^([a-z]+):(.*)$/s.exec(text) ?? [];
  if (scheme === 'npm' || scheme === 'dep') return { kind: scheme, host: '', path: rest };
  if (scheme === 'file' && rest === '') return { kind: 'file', host: '', path: '' };
  if (scheme === 'file') return createLocalLocation(rest);
  if (/^\.{1,2}(?:\/|$)|^\//.test(text)) return createLocalLocation(text);
  // A bare name with a dot is a host, because anyone could publish a package called "github.com".
  if (/^@|^[^.:/]+$/.test(text) && text !== 'localhost') {
    return { kind: 'npm', host: '', path: text };
  }
  const shortcut = getOwnProperty(GIT_HOST_SHORTCUTS, scheme);
  const hostAndPath = shortcut
    ? `${shortcut}/${rest}`
    : text.replace(/^(?:[\w+]+:\/\/)?(?:git@)?/, '');
  const [authority = '', ...segments] = hostAndPath
    .replace(/:(?!\d+(?:\/|$))(?!.*\])/, '/')
    .split('/');
  const host = authority.toLowerCase();
  return {
    kind: 'host',
    host,
    path: normalizePathCase(host, segments.join('/').replace(/\.git$/, '')),
  };
}

export function coversLocation(pattern: SourceLocation, location: SourceLocation): boolean {
  if (pattern.kind !== location.kind) return false;
  const isSubdomain =
    pattern.host.startsWith('*.') && location.host.endsWith(pattern.host.slice(1));
  if (pattern.host !== location.host && !isSubdomain) return false;
  if (pattern.kind !== 'file' || pattern.path === '') return isUnder(pattern.path, location.path);
  // "file:." is the project, and "file:.." does not match "../..".
  if (isAbsolute(pattern.path) !== isAbsolute(location.path)) return false;
  const relativePath =
    pattern.path === '.' ? location.path : location.path.slice(pattern.path.length + 1);
  return (
    (pattern.path === '.' || isUnder(pattern.path, location.path)) && !isUnder('..', relativePath)
  );
}

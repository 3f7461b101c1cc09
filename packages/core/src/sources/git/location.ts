import { fileURLToPath } from 'node:url';
import { getOwnProperty } from '../../base/collections.ts';
import { findPathViolation } from '../../base/files/paths.ts';
import { FORGES, GIT_HOST_SHORTCUTS, normalizePathCase } from '../../model/policy/patterns.ts';
import { createBadSpecError } from '../bad-spec.ts';
import { ARCHIVE_EXTENSION } from '../path/spec.ts';

export interface GitRemote {
  /**
   * The remote passed to git: a URL, an scp-style location, or a path relative to the manifest's
   * directory.
   */
  remote: string;
  /** Lowercase, with the port unless it is the default. Empty for a local repository. */
  host: string;
  /** The repository's path on that host, without `.git`. */
  repository: string;
}

/** The portion of a git spec before any `#`. */
export interface GitLocation extends GitRemote {
  /** The original text without credentials. */
  displayText: string;
  /** The `directory` of `owner/repo/folder`. */
  directory?: string;
  /** The path after `/tree/` in a web page's URL, split as if the ref has no slash. */
  page?: { ref: string; directory: string };
}

const DEFAULT_PORTS: Record<string, string> = { 'ssh:': '22', 'git:': '9418' };
const HOST = /^(?:\w[\w.-]*|\[[\da-f:]+\])$/i;
const SHORTHAND = /^(?:(github|gitlab|bitbucket):)?(\w[\w.-]*\/[\w.-]+)((?:\/[^@:]*)?)$/;
const SCP =
  /^(?:git\+ssh:\/\/)?((?:\w[\w.-]*@(\w[\w.-]*)|(\w[\w-]*\.[\w.-]+)):(?!\d+\/|[-:]|\/\/)(.+))$/;
const PAGE = /^([^/]+)\/(?:tree|blob|src\/(?:branch|tag|commit)|src)\/([^/]+)\/?(.*)$/;
const GITLAB_PAGE = /^(.+?)\/(?:-\/)?(?:tree|blob)\/([^/]+)\/?(.*)$/;

export function parseGitLocation(text: string): GitLocation | undefined {
  const shorthandMatch = SHORTHAND.exec(text);
  if (shorthandMatch) return parseShorthand(text, shorthandMatch);
  if (/^git\+file:/i.test(text)) return parseLocalLocation(text);
  const [, remote, host, bareHost, path = ''] = SCP.exec(text) ?? [];
  if (remote)
    return {
      remote,
      displayText: text,
      ...parseRepositoryIdentity(text, host ?? bareHost ?? '', path),
    };
  return /^(?:(?:git\+)?(?:https?|ssh)|git):\/\//i.test(text) ? parseUrlLocation(text) : undefined;
}

function parseRepositoryIdentity(text: string, hostName: string, path: string) {
  const host = hostName.toLowerCase();
  const repository = path.replace(/^\/|(?:\/?\.git)?\/*$/g, '');
  // A server may decode or resolve these, and serve a different repository than the named one.
  if (findPathViolation(repository) || /%(?!20)|[;?]/.test(repository)) {
    throw createBadSpecError(text, 'does not name a repository plainly');
  }
  return { host, repository: normalizePathCase(host, repository) };
}

function parseShorthand(text: string, [, shortcut, repository = '', rest = '']: string[]) {
  // `github.com/owner/repo`: a GitHub owner's name never contains a dot.
  if (!shortcut && /^[^/]*\./.test(text)) {
    const location = parseUrlLocation(`https://${text}`);
    return location && { ...location, displayText: text };
  }
  const host = getOwnProperty(GIT_HOST_SHORTCUTS, shortcut ?? 'github') ?? '';
  // GitLab's groups nest, so the entire path is the repository.
  const [path, directory] = shortcut === 'gitlab' ? [repository + rest, ''] : [repository, rest];
  const remote = `https://${host}/${path.replace(/(?:\.git)?\/*$/, '')}.git`;
  return {
    remote,
    displayText: text,
    directory: directory.slice(1),
    ...parseRepositoryIdentity(text, host, path),
  };
}

function parseLocalLocation(text: string): GitLocation {
  const url = text.slice('git+'.length);
  let path = url.slice('file:'.length);
  try {
    if (path.startsWith('//')) path = fileURLToPath(url);
  } catch {
    throw createBadSpecError(
      text,
      'is not a file URL',
      'Use git+file:///absolute/path or git+file:../path.',
    );
  }
  if (path === '' || /\p{Cc}/u.test(path)) throw createBadSpecError(text);
  const repository = path.replaceAll('\\', '/').replace(/(?:\/?\.git)?\/*$/, '');
  return { remote: path, displayText: text, host: '', repository };
}

function parseUrlLocation(text: string): GitLocation | undefined {
  const urlText = text.replace(/^git\+/i, '');
  if (!URL.canParse(urlText) || /[\p{Cc}\\]/u.test(urlText))
    throw createBadSpecError(text, 'is not a valid URL');
  const url = new URL(urlText);
  if (url.hostname === 'www.github.com') url.hostname = 'github.com';
  const isWeb = url.protocol.startsWith('http');
  const port = url.port === DEFAULT_PORTS[url.protocol] ? '' : url.port;
  const host = port ? `${url.hostname}:${port}` : url.hostname;
  const isForge = FORGES.has(host) && !ARCHIVE_EXTENSION.test(url.pathname);
  const hasPages = isWeb && (isForge || /\/-\/(?:tree|blob)\//.test(url.pathname));
  if (isWeb && urlText === text && !hasPages && !/\.git\/?$|\/_git\//.test(url.pathname)) {
    return undefined;
  }
  if (!HOST.test(url.hostname) || (!isWeb && !/^(?:\w[\w.-]*)?$/.test(url.username))) {
    throw createBadSpecError(text, 'has no valid host or user');
  }
  const { path, page } = hasPages
    ? splitPageUrl(text, url)
    : { path: url.pathname, page: undefined };
  const identity = parseRepositoryIdentity(text, host, path);
  // For ssh the username identifies the remote; for HTTP it is often a token.
  const user = url.username && !isWeb ? `${url.username}@` : '';
  const userInfo = isWeb && url.username + url.password ? `${url.username}:${url.password}@` : user;
  const scheme = `${urlText === text ? '' : 'git+'}${url.protocol}//`;
  return {
    remote: `${url.protocol}//${userInfo}${url.host}${path}`,
    displayText: `${scheme}${user}${url.host}${url.pathname}`,
    page,
    ...identity,
  };
}

function splitPageUrl(text: string, { pathname, hostname }: URL) {
  // An owner or a repository may be called "tree", so the first two segments are skipped.
  const [, head = '', tail = ''] = /^(\/[^/]+\/)([^/].*)$/.exec(pathname) ?? [];
  const isGitLab = tail.includes('/-/') || hostname === GIT_HOST_SHORTCUTS.gitlab;
  const pattern = isGitLab ? GITLAB_PAGE : PAGE;
  const [, name = tail, ref, directory = ''] = pattern.exec(tail) ?? [];
  if (!name || (isGitLab ? /\/-\// : /\/./).test(name)) {
    throw createBadSpecError(text, 'is not the page of a repository or of one of its directories');
  }
  try {
    const page = ref && { ref: decodeURIComponent(ref), directory: decodeURIComponent(directory) };
    return { path: head + name, page: page || undefined };
  } catch {
    throw createBadSpecError(text, 'is not a valid URL');
  }
}

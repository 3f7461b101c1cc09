import { validRange } from 'semver';
import { getOwnProperty } from '../../base/collections.ts';
import { findPathViolation, getParentPath } from '../../base/files/paths.ts';
import { createLocalLocation, GIT_HOST_SHORTCUTS } from '../../model/policy/patterns.ts';
import { isSkillFile } from '../../model/skill-name.ts';
import { createBadSpecError } from '../bad-spec.ts';
import { rebasePath } from '../path/spec.ts';
import type { Spec, SpecSyntax } from '../source.ts';
import { type GitLocation, type GitRemote, parseGitLocation } from './location.ts';

export interface GitSpec extends Spec, GitRemote {
  /** The subdirectory that is the extension. Empty for the entire repository. */
  directory: string;
  /**
   * Whether the spec is a web page's URL, in which the boundary between the ref and the directory
   * is ambiguous.
   */
  isPage: boolean;
}

type GitSelection = Pick<GitSpec, 'ref' | 'range' | 'directory'>;

const INVALID_REF_PATTERN = /^[-+/.]|[\p{Cc} ~^:?*[\\]|\.\.|@\{|\/[/.]|[/.]$|\.lock(?:\/|$)/u;
const FRAGMENT_KEYS: Record<string, keyof GitSelection> = { semver: 'range', path: 'directory' };
const RELATIVE_PREFIX = 'git+file:.';
const FRAGMENT_HINT =
  'After "#", give a ref or semver:<range>, and path:<directory>, joined by "::".';

export const gitSyntax: SpecSyntax<GitSpec> = {
  schemes: Object.keys(GIT_HOST_SHORTCUTS),
  parse: parseGitSpec,
  normalizeArgument(text, cwd, root) {
    const [, repository, refOrSkill] = /^(\w[\w.-]*\/[\w.-]+)@([\w.-]+)$/.exec(text) ?? [];
    if (repository) {
      const hint = `Write ${repository}#${refOrSkill} for a ref, or ${repository} --skill ${refOrSkill} for a skill.`;
      throw createBadSpecError(text, 'could name a ref or a skill', hint);
    }
    const spec = text.startsWith(RELATIVE_PREFIX) ? parseGitSpec(text) : undefined;
    return spec && text.replace(spec.remote, (path) => rebasePath(path, cwd, root));
  },
  formatArgument: ({ text, remote }, toCwdPath) =>
    text.startsWith(RELATIVE_PREFIX)
      ? text.replace(remote, (path) => toCwdPath(path).replace(/^(?!\.)/, './'))
      : text,
};

export function isGitSpec(spec: Spec | undefined): spec is GitSpec {
  return spec?.kind === 'git';
}

/** Parses any form of git spec. Returns undefined if `text` is not one. */
function parseGitSpec(text: string): GitSpec | undefined {
  const [locationText = '', ...fragments] = text.split('#');
  const location = parseGitLocation(locationText);
  if (!location) return undefined;
  // In a web page's URL, the fragment is an anchor in that page.
  const fragment = location.page ? '' : fragments.join('#');
  const { ref, range, directory } = parseGitSelection(text, location, fragment);
  if (ref !== undefined && INVALID_REF_PATTERN.test(ref))
    throw createBadSpecError(text, 'has no valid git ref', FRAGMENT_HINT);
  if (range !== undefined && !validRange(range, true)) {
    throw createBadSpecError(text, 'has no valid semver range', FRAGMENT_HINT);
  }
  if (ref !== undefined && range !== undefined)
    throw createBadSpecError(text, 'has a ref and a range', FRAGMENT_HINT);
  const problem = directory && findPathViolation(directory);
  if (problem) throw createBadSpecError(text, `has a path that ${problem}`, FRAGMENT_HINT);
  const { remote, host, repository, page, displayText } = location;
  return {
    kind: 'git',
    text: fragment ? `${displayText}#${fragment}` : displayText,
    origin: `git:${host}/${repository}${directory && `#${directory}`}`,
    ...{ remote, host, repository, ref, range, directory },
    location: host ? { kind: 'host', host, path: repository } : createLocalLocation(repository),
    isPage: page !== undefined,
    isRepository: true,
    hasCredentials: /^https?:\/\/[^/]*@/.test(remote),
  };
}

function parseGitSelection(text: string, location: GitLocation, fragment: string): GitSelection {
  const selection: Partial<GitSelection> = {
    ...location.page,
    ...(location.directory && { directory: location.directory }),
  };
  // npm separates the segments with "::", and pnpm with "&".
  for (const segment of fragment.split(/::|&(?=(?:path|semver):)/).filter(Boolean)) {
    const [, label = '', rest = ''] = /^(\w+):(.*)$/s.exec(segment) ?? [];
    const key = getOwnProperty(FRAGMENT_KEYS, label) ?? 'ref';
    if (selection[key] !== undefined)
      throw createBadSpecError(text, `has more than one ${key}`, FRAGMENT_HINT);
    selection[key] = key === 'ref' ? segment : rest;
  }
  const path = (selection.directory ?? '').replace(/^\.?\/|^\.$|\/$/g, '');
  const directory = isSkillFile(path.slice(path.lastIndexOf('/') + 1)) ? getParentPath(path) : path;
  return { ref: selection.ref, range: selection.range, directory };
}

/** Formats a git spec in the form that `parseGitSpec` parses. */
export function formatGitSpec(
  locationText: string,
  { ref, range, directory }: Partial<GitSelection>,
): string {
  const segments = [ref, range && `semver:${range}`, directory && `path:${directory}`].filter(
    Boolean,
  );
  return segments.length > 0 ? `${locationText}#${segments.join('::')}` : locationText;
}

import { dirname } from 'node:path';
import { memoize } from '../collections.ts';
import type { Context } from '../context.ts';
import { getParentPath, isInside, toPortablePath } from '../files/paths.ts';
import { IGNORES_CASE } from './ignore-rules.ts';
import { findGitRoot, queryGitPaths } from './repository.ts';

/** After this many partial listings of one repository, the next covers all of it. */
const MAX_PARTIAL_LISTINGS = 4;
/** These files keep an otherwise ignored directory in git, and do not make it visible. */
const PLACEHOLDER_FILE_PATTERN = /(?:^|\/)\.(?:gitignore|gitkeep|keep)$/;

interface Listing {
  scope: string;
  /** Files and their ancestors, relative to the repository. Undefined if git failed. */
  paths: Set<string> | undefined;
}

/** On macOS and Windows, git's index may spell a name differently from the disk. */
const normalizePath = (path: string) => (IGNORES_CASE ? path.normalize().toLowerCase() : path);

/**
 * Returns a predicate for whether git tracks a path or `git add` would add it; for a directory, any
 * file under it. The predicate returns undefined outside a repository and if git fails. No ancestor
 * of `path` may be a symlink. One git process lists all of `scope`, which should contain the paths
 * that are tested next.
 */
export function createVisibilityTest(context: Context) {
  const findRepository = memoize(findGitRoot);
  const listingsByRepository = new Map<string, Listing[]>();

  function listScope(repository: string, scope: string): Listing {
    const pathspec = toPortablePath(repository, scope) || '.';
    const args = ['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--', pathspec];
    const entries = queryGitPaths(context, repository, args);
    if (!entries) return { scope: repository, paths: undefined };
    const paths = new Set<string>();
    for (const entry of entries) {
      // An untracked repository is listed with a trailing slash.
      let path = normalizePath(entry).replace(/\/$/, '');
      if (PLACEHOLDER_FILE_PATTERN.test(path)) paths.add(path);
      else for (; path && !paths.has(path); path = getParentPath(path)) paths.add(path);
    }
    return { scope, paths };
  }

  return function isVisible(path: string, scope: string): boolean | undefined {
    const repository = findRepository(dirname(path));
    if (!repository) return undefined;
    const listings = listingsByRepository.getOrInsertComputed(repository, () => []);
    let listing = listings.find((candidate) => isInside(candidate.scope, path));
    if (!listing) {
      const isPartial =
        listings.length < MAX_PARTIAL_LISTINGS &&
        isInside(repository, scope) &&
        isInside(scope, path);
      listing = listScope(repository, isPartial ? scope : repository);
      listings.push(listing);
    }
    return listing.paths?.has(normalizePath(toPortablePath(repository, path)));
  };
}

import { basename, dirname, join } from 'node:path';
import { memoize } from '../collections.ts';
import type { Context } from '../context.ts';
import { listDirectoryNames, readLinkTarget, resolveRealPath, tryLstat } from '../files/disk.ts';
import { isInside, isUnder, joinPath, listAncestorPaths, toPortablePath } from '../files/paths.ts';
import { createRuleEvaluator, type PathMatcher, type RuleOptions } from './ignore-rules.ts';
import { findGitRoot } from './repository.ts';
import { createVisibilityTest } from './visible-files.ts';

export interface OriginOptions extends RuleOptions {
  /** Portable paths that the author declared for distribution, such as build output. */
  declaredPaths?: readonly string[];
  /** The directory for git to list. Pass the parent if sibling directories are tested next. */
  scope?: string;
}

/**
 * Determines what git ignores at the origin of a copy. It caches results, so it must not outlive
 * one command.
 */
export interface GitIgnore {
  /**
   * Matches the paths in `directory` that git ignores and does not track. A symlink matches if it
   * or its target does. A rule that ignores all of `directory` or one of `declaredPaths` is
   * skipped, because the caller requested them; all other rules apply inside them.
   */
  matchOrigin(directory: string, options?: OriginOptions): PathMatcher;
  /** Matches by the ignore rules only, regardless of what git tracks. `directory` need not exist. */
  matchRules(directory: string, options?: RuleOptions): PathMatcher;
  /** Whether `directory` is in a repository that ignores all of it. */
  isDirectoryIgnored(directory: string): boolean;
}

/** Starts no process until a path is tested. */
export function openGitIgnore(context: Context): GitIgnore {
  const matchRules = createRuleEvaluator(context);
  const isVisible = createVisibilityTest(context);
  const getRealPath = memoize((path: string) => resolveRealPath(path));
  const getDirectoryMatcher = memoize((directory: string) => matchRules(directory));

  function matchOrigin(directory: string, options: OriginOptions = {}): PathMatcher {
    const { declaredPaths = [], contentDirectory, isSelfContained } = options;
    // A directory that is yet to be written may replace a symlink.
    const root = contentDirectory
      ? join(getRealPath(dirname(directory)), basename(directory))
      : getRealPath(directory);
    const contentRoot = contentDirectory ? getRealPath(contentDirectory) : root;
    const scope = options.scope ? getRealPath(options.scope) : root;
    const queryVisibility = (path: string) =>
      isSelfContained ? undefined : isVisible(path, scope);
    const getMatcher = memoize((relativePath: string) =>
      matchRules(
        relativePath ? joinPath(root, relativePath) : root,
        relativePath ? { isSelfContained, baseDirectory: root } : options,
      ),
    );

    /** Whether git lists individual files under `relativePath`, as opposed to ignoring all of it. */
    const isListedByGit = memoize((relativePath: string): boolean => {
      const path = relativePath ? joinPath(root, relativePath) : root;
      if (contentDirectory || isSelfContained) return false;
      return findGitRoot(path) === path || queryVisibility(path) === true;
    });
    const isEntirelyIgnored = memoize((relativePath: string): boolean => {
      if (isListedByGit('')) return !isListedByGit(relativePath);
      return listDirectoryNames(joinPath(root, relativePath)).every((name) =>
        getMatcher('')(`${relativePath}/${name}`, false),
      );
    });

    function isRelativePathIgnored(path: string, isDirectory: boolean): boolean {
      const visibility = queryVisibility(joinPath(root, path));
      if (visibility || declaredPaths.some((declaredPath) => isUnder(path, declaredPath)))
        return false;
      const base =
        [...listAncestorPaths(path)].find(
          (relativePath) => declaredPaths.includes(relativePath) && isEntirelyIgnored(relativePath),
        ) ?? '';
      if (visibility === false && isListedByGit(base)) return true;
      return getMatcher(base)(base ? path.slice(base.length + 1) : path, isDirectory);
    }

    function isAbsolutePathIgnored(path: string, isDirectory: boolean): boolean {
      if (path === contentRoot) return false;
      if (isInside(contentRoot, path))
        return isRelativePathIgnored(toPortablePath(contentRoot, path), isDirectory);
      const visibility = queryVisibility(path);
      if (visibility !== undefined) return !visibility;
      return getDirectoryMatcher(dirname(path))(basename(path), isDirectory);
    }

    return (relativePath, isDirectory) => {
      const lexicalPath = joinPath(contentRoot, relativePath);
      const path = join(getRealPath(dirname(lexicalPath)), basename(lexicalPath));
      if (!readLinkTarget(path)) return isAbsolutePathIgnored(path, isDirectory);
      return (
        isAbsolutePathIgnored(path, false) || isAbsolutePathIgnored(getRealPath(path), isDirectory)
      );
    };
  }

  function isDirectoryIgnored(directory: string): boolean {
    const path = getRealPath(directory);
    return !!tryLstat(path) && findGitRoot(path) !== path && isVisible(path, path) === false;
  }

  return { matchOrigin, matchRules, isDirectoryIgnored };
}

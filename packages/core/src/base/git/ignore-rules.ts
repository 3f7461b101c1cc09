import { join, parse, resolve } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { memoize } from '../collections.ts';
import type { Context } from '../context.ts';
import { readText, tryLstat } from '../files/disk.ts';
import { joinPath, listAncestorPaths, toPortablePath } from '../files/paths.ts';
import { findGitRoot, queryGit } from './repository.ts';

export const IGNORE_FILE = '.gitignore';
/** A name that is matched only by a pattern for an entire directory, such as `*` or `build/**`. */
const PROBE_NAME = 'skillyard0probe';
/** Git sets `core.ignoreCase` on the default file systems of these platforms. */
export const IGNORES_CASE = process.platform === 'darwin' || process.platform === 'win32';

/** Tests a portable path, relative to some directory. */
export type PathMatcher = (path: string, isDirectory: boolean) => boolean;

export interface RuleOptions {
  /** The current location of the directory's files, if it is not written yet. */
  contentDirectory?: string | undefined;
  /** Outside a repository, the outermost ancestor whose `.gitignore` applies. */
  baseDirectory?: string | undefined;
  /** Use only the `.gitignore` files from `baseDirectory` down, so that the result is the same on every machine. */
  isSelfContained?: boolean | undefined;
}

/** An ignore file's patterns, and the path from their base directory to the directory under test. */
interface RuleSet {
  patterns: readonly string[];
  prefix: string;
}

/**
 * Evaluates git's ignore files in-process, for a directory that git cannot be queried about: one
 * that is outside any repository, does not exist yet, or is entirely ignored. Patterns that ignore
 * the entire directory are skipped, including all that Skillyard generates. The others apply as in
 * git.
 */
export function createRuleEvaluator(context: Context) {
  const compileRules = memoize((text: string) =>
    ignore({ ignoreCase: IGNORES_CASE, allowRelativePaths: true }).add(text),
  );
  const getAncestorPatterns = memoize(readIgnoreFile);
  const getExcludePatterns = memoize(readPatterns);

  /** `info/exclude`, then the user's global excludes file. */
  const findExcludeFiles = memoize((repository: string | undefined) => {
    const cwd = repository ?? parse(context.cwd).root;
    const queryPath = (...args: string[]) => queryGit(context, cwd, args)?.trimEnd();
    const configHome = context.env.XDG_CONFIG_HOME || join(context.home, '.config');
    return [
      repository && (queryPath('rev-parse', '--git-path', 'info/exclude') ?? '.git/info/exclude'),
      queryPath('config', '--path', 'core.excludesFile') ?? join(configHome, 'git', 'ignore'),
    ].flatMap((file) => (file ? resolve(cwd, file) : []));
  });

  function removeCatchAllPatterns({ patterns, prefix }: RuleSet): RuleSet {
    const shouldRetain = (pattern: string) =>
      canMatchDescendants(pattern, prefix) &&
      !compileRules(pattern.replace(/^!/, '')).ignores(prefix + PROBE_NAME);
    return { patterns: patterns.filter(shouldRetain), prefix };
  }

  /** The rule sets from outside `directory`, in descending precedence. */
  function findInheritedRules(directory: string, options: RuleOptions): RuleSet[] {
    const { baseDirectory = directory, isSelfContained } = options;
    const repository = isSelfContained ? undefined : findGitRoot(directory);
    const base = repository ?? baseDirectory;
    const relative = toPortablePath(base, directory);
    const ancestors = [...listAncestorPaths(relative)].map((ancestor) => resolve(base, ancestor));
    const getPrefix = (from: string) =>
      from === directory ? '' : `${toPortablePath(from, directory)}/`;
    return [
      ...ancestors.map((ancestor) => ({
        patterns: getAncestorPatterns(ancestor),
        prefix: getPrefix(ancestor),
      })),
      ...(isSelfContained ? [] : findExcludeFiles(repository)).map((file) => ({
        patterns: getExcludePatterns(file),
        prefix: getPrefix(base),
      })),
    ].map(removeCatchAllPatterns);
  }

  return function createMatcher(directory: string, options: RuleOptions = {}): PathMatcher {
    const { contentDirectory = directory } = options;
    const inheritedRules = findInheritedRules(directory, options).map(({ patterns, prefix }) => ({
      rules: compileRules(patterns.join('\n')),
      prefix,
    }));
    const getNestedRules = memoize((subdirectory: string): Ignore => {
      const patterns = readIgnoreFile(
        subdirectory ? joinPath(contentDirectory, subdirectory) : contentDirectory,
      );
      // `*` with negated patterns is an allowlist. Without any, it ignores the entire directory.
      const isAllowlist = patterns.some((pattern) => /^!(?!\/?\.gitignore\s*$)/.test(pattern));
      const ruleSet = { patterns, prefix: '' };
      const effectiveRuleSet =
        subdirectory || isAllowlist ? ruleSet : removeCatchAllPatterns(ruleSet);
      return compileRules(effectiveRuleSet.patterns.join('\n'));
    });
    /** `path` ends with a slash if it is a directory. */
    const isIgnored = memoize((path: string): boolean => {
      const ancestors = [...listAncestorPaths(path.replace(/\/$/, ''))];
      if (ancestors[0] && isIgnored(`${ancestors[0]}/`)) return true;
      const results = [
        ...ancestors.map((subdirectory) =>
          getNestedRules(subdirectory).test(
            subdirectory ? path.slice(subdirectory.length + 1) : path,
          ),
        ),
        ...inheritedRules.map(({ rules, prefix }) => rules.test(prefix + path)),
      ];
      return results.find(({ ignored, unignored }) => ignored || unignored)?.ignored ?? false;
    });
    return (path, isDirectory) => isIgnored(isDirectory ? `${path}/` : path);
  };
}

function readPatterns(file: string): string[] {
  return (readText(file) ?? '')
    .replace(/^\ufeff/, '')
    .split(/\r?\n/)
    .filter((line) => line.trim() !== '' && !line.startsWith('#'));
}

/** Git does not follow a `.gitignore` that is a symlink. */
function readIgnoreFile(directory: string): string[] {
  const file = join(directory, IGNORE_FILE);
  return tryLstat(file)?.isFile() ? readPatterns(file) : [];
}

/** A fast rejection of anchored patterns for other directories, of which there can be thousands. */
function canMatchDescendants(pattern: string, prefix: string): boolean {
  const literal = /^!?\/([^*?[\\]*)/.exec(pattern)?.[1]?.toLowerCase();
  const lowerPrefix = prefix.toLowerCase();
  return (
    literal === undefined || literal.startsWith(lowerPrefix) || lowerPrefix.startsWith(literal)
  );
}

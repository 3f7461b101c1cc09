import packlist from 'npm-packlist';
import picomatch from 'picomatch';

/** A negated name, such as `!*.tmp`. npm 12 excludes it only at the root, and would publish the rest. */
const UNANCHORED_NEGATION = /^!(?=[^/]+\/?$)/;

/** The package.json keys that determine which files npm packs. */
export interface PackedKeys {
  files: readonly string[] | undefined;
  main: unknown;
  bin: readonly string[];
}

/**
 * Returns the portable paths that `npm pack` would include from `root`. A negated name is excluded
 * at every depth, as by npm 11.
 *
 * npm-packlist turns each match of a pattern in `files` into a rule, and tests each path against
 * each rule, which takes minutes for 7,000 matches. So it gets only the base directory of each
 * pattern, and the patterns filter its result.
 */
export async function listPackedPaths(root: string, keys: PackedKeys): Promise<string[]> {
  async function listWithFiles(files: PackedKeys['files']): Promise<string[]> {
    const paths = await packlist({ path: root, package: { ...keys, files }, isProjectRoot: true });
    return paths.map((path) => path.replace(/^\.\//, ''));
  }
  if (!keys.files) return listWithFiles(undefined);

  const rules = keys.files.flatMap((entry) => {
    const pattern = entry.replace(UNANCHORED_NEGATION, '!**/').replace(/^!*(?:\.?\/)?|\/+$/g, '');
    if (pattern === '') return [];
    const isMatch = picomatch([pattern, `${pattern}/**`], { dot: true });
    return { isMatch, isNegated: entry.startsWith('!'), base: picomatch.scan(pattern).base };
  });
  const bases = rules.filter(({ isNegated }) => !isNegated).map(({ base }) => base || '*');
  const alwaysPacked = new Set(await listWithFiles([]));
  const isSelected = (path: string) =>
    rules.findLast(({ isMatch }) => isMatch(path))?.isNegated === false;
  return (await listWithFiles(bases)).filter((path) => alwaysPacked.has(path) || isSelected(path));
}

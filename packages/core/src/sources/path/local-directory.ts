import { globSync } from 'node:fs';
import { join, posix, sep } from 'node:path';
import { isRecord } from '../../base/collections.ts';
import { readDirectoryTree } from '../../base/files/directory.ts';
import { readJsonRecord, tryStat } from '../../base/files/disk.ts';
import { isNeverPinned } from '../../base/files/ignored-names.ts';
import { resolvePortablePath } from '../../base/files/paths.ts';
import type { FileTree } from '../../base/files/tree.ts';
import type { PathMatcher } from '../../base/git/ignore-rules.ts';
import { type GitIgnore, openGitIgnore } from '../../base/git/ignored-files.ts';
import type { Session } from '../source.ts';

/** The default location of built skills. */
const BUILT_SKILLS = 'dist/skills';
const GLOB_SYNTAX = /[*?[{]/;
const TRAILING_GLOB_SEGMENTS = /(?:(?:^|\/)[^/]*[*?[{][^/]*)+$/;

/** Reads the directory of a `file:` or `dep:` source, without the files that git ignores there. */
export function readLocalDirectory(directory: string, session: Session): FileTree {
  return readDirectoryTree(directory, {
    confinedTo: directory,
    skip: isNeverPinned,
    exclude: session.includesIgnoredFiles
      ? undefined
      : createIgnoredFilesMatcher(openGitIgnore(session.context), directory),
  });
}

/**
 * Matches the git-ignored files in an extension's directory, except build output that package.json
 * declares for distribution.
 */
export function createIgnoredFilesMatcher(gitIgnore: GitIgnore, directory: string): PathMatcher {
  return gitIgnore.matchOrigin(directory, {
    declaredPaths: findDeclaredPaths(directory),
    // The project's and the user's ignore rules do not apply to the files of an installed package.
    isSelfContained: directory.split(sep).includes('node_modules'),
  });
}

/** Lists the existing paths in `files`, `main` and `bin`. `dist/**\/*.js` yields `dist`. */
function findDeclaredPaths(directory: string): string[] {
  const { files, main, bin } =
    readJsonRecord<Record<string, unknown>>(join(directory, 'package.json')) ?? {};
  return [BUILT_SKILLS, files, main, isRecord(bin) ? Object.values(bin) : bin]
    .flat()
    .filter((entry) => typeof entry === 'string')
    .filter((entry) => !entry.startsWith('!'))
    .flatMap((entry) => resolvePortablePath('', entry.replace(/^\/+/, '')) || [])
    .map((entry) => entry.replace(TRAILING_GLOB_SEGMENTS, ''))
    .filter((entry) => entry !== '' && !entry.includes('**') && !entry.includes('..'))
    .flatMap((entry) => (GLOB_SYNTAX.test(entry) ? globSync(entry, { cwd: directory }) : entry))
    .map((path) => path.replaceAll(sep, posix.sep))
    .filter((path) => tryStat(join(directory, path)));
}

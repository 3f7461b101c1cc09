import { basename, dirname, join } from 'node:path';
import { AGENTS } from '../agents/table.ts';
import { getField, isRecord } from '../base/collections.ts';
import type { Context } from '../base/context.ts';
import { ignoreErrors } from '../base/errors.ts';
import { readText, tryStat } from '../base/files/disk.ts';
import { isInside, joinPath, toPortablePath } from '../base/files/paths.ts';
import { findGitRoot } from '../base/git/repository.ts';
import { createProjectLayer, isGlobal, type Layer } from '../model/layer.ts';
import { getLockfilePath } from '../model/lockfile.ts';
import { PACKAGE_KEY } from '../model/manifest.ts';
import { SKILL_FILE } from '../model/skill-name.ts';
import { isHomeDirectory } from './find-project.ts';
import { listFilesMatchingGlobs } from './git.ts';
import { hasManifest, MANIFEST_FILES, PACKAGE_FILE } from './manifest-file.ts';
import { listKnownProjects } from './projects.ts';
import { ignorePermissionDenied, readDirectoryEntries } from './read-entries.ts';

/** Directories whose manifests and skills belong to a tool, a dependency or a test. */
const SKIPPED_DIRECTORY_PATTERN =
  /^(?:\..*|node_modules|(?:__)?(?:tests?|testdata|fixtures?|templates?)(?:__)?)$/;
/** Above this many directories, git is faster than a walk, because it skips ignored paths. */
const MAX_WALKED_DIRECTORIES = 300;

export function isInSkippedDirectory(root: string, directory: string): boolean {
  return toPortablePath(root, directory)
    .split('/')
    .some((name) => SKIPPED_DIRECTORY_PATTERN.test(name));
}

/**
 * An extension lists its dependencies under the same key as a manifest. Only a manifest gets a
 * lockfile.
 */
function declaresOnlyDependencies(directory: string): boolean {
  const otherManifestNames = MANIFEST_FILES.filter((name) => name !== PACKAGE_FILE);
  if (
    [...otherManifestNames.map((name) => join(directory, name)), getLockfilePath(directory)].some(
      tryStat,
    )
  )
    return false;
  const packageJson = ignoreErrors((): unknown =>
    JSON.parse(readText(join(directory, PACKAGE_FILE))?.trim() ?? ''),
  );
  // Reading the file as a manifest reports the syntax error.
  if (packageJson === undefined) return false;
  const settings = getField(packageJson, PACKAGE_KEY);
  const keys = isRecord(settings) ? Object.keys(settings) : [];
  const isPreset = keys.includes('extensions') && !getField(packageJson, 'private');
  return (
    keys.every((key) => ['extensions', 'skills', 'lint'].includes(key)) &&
    (isPreset ||
      keys.includes('skills') ||
      ['skills', SKILL_FILE].some((name) => tryStat(join(directory, name))))
  );
}

function isPackage(directory: string): boolean {
  return hasManifest(directory) && !declaresOnlyDependencies(directory);
}

/** Yields each descendant directory of `root` that belongs to its project, with its entry names. */
function* walkProject(
  context: Context,
  root: string,
): Generator<[directory: string, names: string[]]> {
  const queue = [root];
  for (const directory of queue) {
    // Agents cannot read an unreadable directory either.
    const entries = ignorePermissionDenied(() => readDirectoryEntries(directory)) ?? [];
    const names = entries.map(({ name }) => name);
    if (directory !== root) {
      if (names.includes('.git') || isHomeDirectory(context, directory)) continue;
      yield [directory, names];
    }
    for (const entry of entries)
      if (entry.isDirectory() && !SKIPPED_DIRECTORY_PATTERN.test(entry.name))
        queue.push(joinPath(directory, entry.name));
  }
}

/** Most projects have no package, and a short walk shows that without starting git. */
function mayHaveMatchingDirectory(
  context: Context,
  root: string,
  predicate: DirectoryPredicate,
): boolean {
  let directoryCount = 0;
  for (const [directory, names] of walkProject(context, root))
    if (++directoryCount > MAX_WALKED_DIRECTORIES || predicate(directory, names)) return true;
  return false;
}

type DirectoryPredicate = (directory: string, names?: readonly string[]) => boolean;

/**
 * Lists the descendants of `root` that satisfy `predicate` and in which git does not ignore every
 * match of `globs`.
 */
function findMatchingDirectories(
  context: Context,
  root: string,
  globs: readonly string[],
  predicate: DirectoryPredicate,
) {
  const isInGit = findGitRoot(root) !== undefined;
  if (isInGit && !mayHaveMatchingDirectory(context, root, predicate)) return [];
  const patterns = globs.map((glob) => `*/**/${glob}`);
  // Git would match each managed symlink in the agent directories against every ignore pattern.
  const excludedPatterns = globs.some((glob) => glob.startsWith('.')) ? [] : ['.*/'];
  const files = isInGit
    ? listFilesMatchingGlobs(context, root, patterns, excludedPatterns)
    : undefined;
  if (!files)
    return [...walkProject(context, root)].flatMap((walkEntry) =>
      predicate(...walkEntry) ? walkEntry[0] : [],
    );
  const ownerDirectories = files.map((file) => {
    const [beforeAgentDirectory = ''] = file.split(/\/\.[^/]+\/skills\//);
    return joinPath(root, beforeAgentDirectory === file ? dirname(file) : beforeAgentDirectory);
  });
  return [...new Set(ownerDirectories)].filter(
    (directory) => !isInSkippedDirectory(root, directory) && predicate(directory),
  );
}

/** Returns the layers of the manifests under `layer` in its repository, sorted by path. */
export function findPackages(context: Context, layer: Layer): Layer[] {
  if (isGlobal(layer)) return [];
  const { root } = layer;
  const packageRoots = findMatchingDirectories(
    context,
    root,
    MANIFEST_FILES,
    (directory, names) =>
      (!names || names.some((name) => MANIFEST_FILES.includes(name))) && isPackage(directory),
  );
  return packageRoots.sort().map(createProjectLayer);
}

/**
 * Returns the layers under `layer` in which this user has installed and whose manifest is missing,
 * as on another branch.
 */
export function findFormerPackages(context: Context, layer: Layer): Layer[] {
  return (isGlobal(layer) ? [] : listKnownProjects(context)).filter(
    ({ root }) =>
      root !== layer.root &&
      isInside(layer.root, root) &&
      findGitRoot(root) === findGitRoot(layer.root) &&
      !hasManifest(root),
  );
}

/** Returns the layers under `layer` that have an agent's skills directory, sorted by path. */
export function findLayersWithSkills(context: Context, layer: Layer): Layer[] {
  if (isGlobal(layer)) return [];
  const directories = [...new Set(AGENTS.flatMap(({ project = '' }) => project))].filter(
    (directory) => basename(directory) === 'skills',
  );
  const globs = directories.map((directory) => `${directory}/**`);
  const hasSkillsDirectory: DirectoryPredicate = (ownerDirectory, names) =>
    directories.some(
      (directory) =>
        (!names || names.includes(dirname(directory))) &&
        tryStat(joinPath(ownerDirectory, directory)),
    );
  return findMatchingDirectories(context, layer.root, globs, hasSkillsDirectory)
    .sort()
    .map(createProjectLayer);
}

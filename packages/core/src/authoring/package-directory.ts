import { join, posix } from 'node:path';
import { getField } from '../base/collections.ts';
import type { Context } from '../base/context.ts';
import { readDirectoryTree, readFileTreeFromPaths } from '../base/files/directory.ts';
import { resolveRealPath, tryStat } from '../base/files/disk.ts';
import { isIgnoredFileName } from '../base/files/ignored-names.ts';
import {
  getParentPath,
  hasAncestorIn,
  listAncestorPaths,
  resolvePortablePath,
} from '../base/files/paths.ts';
import type { FileTree } from '../base/files/tree.ts';
import { sumFileSizes } from '../base/files/tree.ts';
import { openGitIgnore } from '../base/git/ignored-files.ts';
import { enforceLimit, limits } from '../base/limits.ts';
import { createBadPackageError, readTreeJson } from '../base/package-data.ts';
import { DECLARING_MANIFESTS } from '../bundle/formats/table.ts';
import { locateSkills } from '../bundle/skills/locate.ts';
import { readDirectoryEntry } from '../load/directory-entries.ts';
import { createIgnoredFilesMatcher } from '../sources/path/local-directory.ts';
import { findSkillFiles } from './find-skills.ts';
import { finalizeFindings, lintTree, PACKAGE_FILE } from './lint.ts';
import { lintVersions } from './lint-plugins.ts';
import { readLintSettings } from './lint-settings.ts';
import { listPackedPaths } from './list-packed-paths.ts';
import { completeManifests } from './packed-manifests.ts';
import {
  findUnpackedComponents,
  type PluginDirectory,
  readPluginDirectory,
} from './plugin-directory.ts';
import { createFinding, type Finding, RULES } from './rules.ts';

const RESOURCE_PATH = /^(?:scripts|references|assets)\/(?!(?:.*\/)?\.)(?!.*\.(?:pyc|log|orig)$)/;
/** Matches an agent copy's marker file, and the stage directory of a pending change. */
const MANAGED_FILE = /(?:^|\/)\.skillyard-(?:copy$|stage)/;
/** Matches the per-user manifest and lockfile of `--local`. */
const LOCAL_FILE = /(?:^|\/)skillyard\.local\.[^/]+$/i;
const LINK_FIX = 'npm does not pack symlinks: replace the symlink with a copy.';

/** An author's directory with a package.json. */
export interface PackageDirectory {
  root: string;
  packageJson: Record<string, unknown>;
  /** The SKILL.md path of each skill in the directory, whether or not it would be packed. */
  skillFiles: string[];
  plugin: PluginDirectory;
}

export function readPackageDirectory(root: string): PackageDirectory {
  const manifestTree = readFileTreeFromPaths(root, [
    PACKAGE_FILE,
    ...DECLARING_MANIFESTS,
    ...findSkillFiles(root),
  ]);
  const { skills } = locateSkills(manifestTree, false);
  const skillFiles = skills.map(({ directory, fileName }) => posix.join(directory, fileName));
  return {
    root,
    packageJson: readTreeJson(manifestTree, PACKAGE_FILE),
    skillFiles,
    plugin: readPluginDirectory(root),
  };
}

/**
 * Whether the directory is an extension. An application may also have a package.json and a skills
 * directory.
 */
export function isExtension({ packageJson, skillFiles, plugin }: PackageDirectory): boolean {
  const { name, version, skillyard } = packageJson;
  if (!name || (packageJson.private && !version)) return false;
  const isBundle = getField(skillyard, 'extensions') && version && !packageJson.private;
  const isPlugin =
    [...plugin.plugins.filter(({ root }) => root === ''), ...plugin.findings].length > 0;
  return skillFiles.length > 0 || isPlugin || Boolean(getField(skillyard, 'skills') || isBundle);
}

/**
 * Returns the files that `npm pack` would include, except ignored files, previous tarballs,
 * git-ignored files and placements. Runs no script and follows no symlink.
 */
export async function selectPackedFiles(
  context: Context,
  directory: PackageDirectory,
): Promise<FileTree> {
  const { root, packageJson } = directory;
  const { files, main, bin } = packageJson;
  if (
    files !== undefined &&
    !(Array.isArray(files) && files.every((entry) => typeof entry === 'string'))
  ) {
    throw createBadPackageError('"files" in package.json must be a list of paths.');
  }
  const bins = Object.values(typeof bin === 'object' ? (bin ?? {}) : [bin]);
  const packedKeys = { files, main, bin: bins.map((path) => posix.normalize(String(path))) };
  const paths = await listPackedPaths(root, packedKeys);
  const isIgnored = createIgnoredFilesMatcher(openGitIgnore(context), root);
  const isExcluded = (path: string) =>
    path.split('/').some(isIgnoredFileName) ||
    /^[^/]+\.tgz$/.test(path) ||
    LOCAL_FILE.test(path) ||
    (path !== PACKAGE_FILE && isIgnored(path, false));
  const selectedPaths = excludePlacements(
    root,
    paths.filter((path) => !isExcluded(path)),
  );
  enforceLimit(limits.unpackedFiles, selectedPaths.length, 'The package');
  const tree = readFileTreeFromPaths(root, selectedPaths);
  const byteCount = sumFileSizes(tree.values());
  enforceLimit(limits.unpackedBytes, byteCount, 'The package');
  return completeManifests(tree, directory, readLintSettings(context, root));
}

/**
 * Excludes placements, which contain an extension's skill or a personal one. The author's copy of a
 * placement is packed, without the marker file.
 */
function excludePlacements(root: string, paths: readonly string[]): string[] {
  const directories = new Set(paths.flatMap((path) => [...listAncestorPaths(path)]));
  const placementDirectories = new Set(
    [...directories].filter(
      (directory) => readDirectoryEntry(join(root, directory)).type !== 'other',
    ),
  );
  return paths.filter(
    (path) => !MANAGED_FILE.test(path) && !hasAncestorIn(path, placementDirectories),
  );
}

/** Checks the files packed from a directory, and reports required files that were omitted. */
export function lintPacked(directory: PackageDirectory, packedTree: FileTree): Finding[] {
  const { root, skillFiles, plugin, packageJson } = directory;
  const isOmittedFromTarball = (path: string) =>
    resolvePortablePath('', path) !== undefined && (tryStat(join(root, path))?.isFile() ?? false);
  const findings = lintTree(packedTree, {
    isOmittedFromTarball,
    isOnDisk: (path) => !!tryStat(join(root, path)),
  });
  const omittedFindings = skillFiles.flatMap((path) => [
    ...findOmittedFiles(root, path, packedTree),
  ]);
  const versionFindings = [
    ...lintVersions(plugin.tree, packageJson.version, ' The tarball gets the latter.'),
  ];
  return finalizeFindings(
    [
      ...findings,
      ...omittedFindings,
      ...findUnpackedComponents(plugin, packedTree),
      ...versionFindings.filter(({ path }) => packedTree.has(path)),
    ],
    packedTree,
  );
}

function* findOmittedFiles(
  root: string,
  skillFile: string,
  packedTree: FileTree,
): Generator<Finding> {
  const directory = getParentPath(skillFile);
  const isLinked = (path: string) => resolveRealPath(join(root, path)) !== join(root, path);
  if (!packedTree.has(skillFile)) {
    const fix = isLinked(skillFile)
      ? LINK_FIX
      : `${RULES['not-packed'].fix} To exclude it, list "!${directory}" under "skillyard.skills".`;
    yield createFinding('not-packed', 'This skill is not in the tarball.', skillFile, 1, fix);
    return;
  }
  for (const relativePath of readDirectoryTree(join(root, directory)).keys()) {
    const path = posix.join(directory, relativePath);
    if (packedTree.has(path)) continue;
    const message = `${path} is not in the tarball.`;
    if (isLinked(path)) yield createFinding('left-out', message, skillFile, 1, LINK_FIX);
    else if (RESOURCE_PATH.test(relativePath)) yield createFinding('left-out', message, skillFile);
  }
}

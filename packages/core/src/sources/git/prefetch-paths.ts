import { posix } from 'node:path';
import { tryOrUndefined } from '../../base/errors.ts';
import {
  getParentPath,
  hasAncestorIn,
  isUnder,
  listAncestorPaths,
} from '../../base/files/paths.ts';
import type { FileTree } from '../../base/files/tree.ts';
import { PLUGIN_MANIFESTS } from '../../bundle/formats/table.ts';
import { isLicenseFile } from '../../bundle/licenses.ts';
import { findPlugin } from '../../bundle/plugins/find-plugins.ts';
import { PLUGIN_ROOT_MARKERS } from '../../bundle/references/source-index.ts';
import { indexSkillFiles, SAMPLE_DIRECTORIES } from '../../bundle/skills/locate.ts';
import { ROOT_PLUGIN } from '../../model/component.ts';

const MANIFESTS = ['package.json', 'requirements.txt', ...PLUGIN_MANIFESTS, ...PLUGIN_ROOT_MARKERS];
const REFERENCING_FILE = /\.(?:md|mdx|markdown|[cm]?[jt]sx?|py|(?:ba|z)?sh|rb|json|ya?ml)$/i;
/** The number of rounds that fetch only the referenced files. */
const EXACT_ROUNDS = 2;

/** Lists the manifests and licences in the ancestor directories of `paths`. */
export function listMetadataFiles(tree: FileTree, paths: readonly string[]): string[] {
  const ancestors = new Set(['', ...paths.flatMap((path) => [...listAncestorPaths(path)])]);
  const manifests = new Set(
    [...ancestors].flatMap((directory) => MANIFESTS.map((path) => posix.join(directory, path))),
  );
  return [...tree.keys()].filter(
    (path) =>
      manifests.has(path) ||
      (isLicenseFile(posix.basename(path)) && ancestors.has(getParentPath(path))),
  );
}

/**
 * Lists the paths that reading a repository is likely to need: the directory of `plugin`, or else
 * those of its skills.
 */
export function listPrefetchPaths(tree: FileTree, plugin: string | undefined): string[] {
  const root =
    plugin && plugin !== ROOT_PLUGIN && tryOrUndefined(() => findPlugin(tree, plugin))?.root;
  const directories = new Set(
    root
      ? [root]
      : [...indexSkillFiles(tree).keys()].filter(
          (directory) => !SAMPLE_DIRECTORIES.test(directory),
        ),
  );
  // A root skill next to other skills may retain only a small subset of the repository.
  if (directories.size > 1) directories.delete('');
  const paths = [...tree.keys()].filter((path) => hasAncestorIn(path, directories));
  return [...paths, ...listMetadataFiles(tree, paths)];
}

/**
 * Lists the files to fetch for `paths`. A chain of references would need one request per file, so
 * later rounds also fetch the text files of successively higher ancestor directories.
 */
export function withNeighbours(tree: FileTree, paths: readonly string[], round: number): string[] {
  const getEnclosingDirectory = (path: string) =>
    [...listAncestorPaths(path)][round - EXACT_ROUNDS] ?? '';
  const directories = round < EXACT_ROUNDS ? [] : [...new Set(paths.map(getEnclosingDirectory))];
  const neighbours = [...tree.keys()].filter(
    (path) =>
      directories.some((directory) => isUnder(directory, path)) && REFERENCING_FILE.test(path),
  );
  return [...paths, ...neighbours, ...listMetadataFiles(tree, paths)];
}

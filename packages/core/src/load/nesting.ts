import { dirname, join } from 'node:path';
import { listSkillRoots } from '../agents/directories.ts';
import { AGENTS } from '../agents/table.ts';
import type { Context } from '../base/context.ts';
import { tryLstat, tryStat } from '../base/files/disk.ts';
import { isInside, joinPath } from '../base/files/paths.ts';
import type { Stat } from '../base/files/stat-cache.ts';
import { findGitRoot } from '../base/git/repository.ts';
import { createProjectLayer, isGlobal, type Layer } from '../model/layer.ts';
import { isHomeDirectory } from './find-project.ts';
import { hasManifest, listManifestPaths } from './manifest-file.ts';

/**
 * Lists the ancestors of `start` that belong to its project, nearest first. They end at the git
 * root or, outside git, at the outermost manifest. A repository at the home directory does not
 * group projects.
 */
export function listProjectAncestors(context: Context, start: string): string[] {
  const gitRoot = findGitRoot(start);
  const directories: string[] = [];
  for (let directory = start; directory !== gitRoot && directory !== dirname(directory);) {
    directory = dirname(directory);
    if (isHomeDirectory(context, directory)) break;
    directories.push(directory);
  }
  if (directories.at(-1) === gitRoot) return directories;
  return directories.slice(0, directories.findLastIndex(hasManifest) + 1);
}

/** Returns the outermost directory of a layer's project. */
export function findOutermostRoot(context: Context, { root }: Layer): string {
  return listProjectAncestors(context, root).at(-1) ?? root;
}

/** The top-level directory names under which agents search a project for skills. */
const AGENT_DIRECTORY_NAMES = new Set(
  AGENTS.flatMap(({ project = [], reads }) => [project, reads?.project ?? []].flat()).map(
    (directory) => directory.replace(/\/.*/, ''),
  ),
);

/** Whether a directory has a manifest, or a skills directory of some agent. */
function isLayer(context: Context, layer: Layer, stat: Stat): boolean {
  const { root } = layer;
  if (listManifestPaths(root).some((path) => stat(path)) && hasManifest(root)) return true;
  // Listing the directory for each of its many packages would take quadratic time.
  const mayHaveSkills =
    stat(root) && [...AGENT_DIRECTORY_NAMES].some((name) => tryLstat(joinPath(root, name)));
  return (
    Boolean(mayHaveSkills) &&
    listSkillRoots(layer, {}, context).some((directory) => stat(directory))
  );
}

/** Lists the ancestor layers of `layer` in the same project, nearest first. */
export function listAncestorLayers(context: Context, layer: Layer, stat: Stat = tryStat): Layer[] {
  if (isGlobal(layer)) return [];
  return listProjectAncestors(context, layer.root)
    .map(createProjectLayer)
    .filter((candidate) => isLayer(context, candidate, stat));
}

/** Lists the layers with local skills from the working directory up to, but excluding, `project`. */
export function listDescendantLayers(
  context: Context,
  project: Layer,
  stat: Stat = tryStat,
): Layer[] {
  const layers: Layer[] = [];
  for (
    let directory = context.cwd;
    !isInside(directory, project.root);
    directory = dirname(directory)
  )
    if (!isHomeDirectory(context, directory)) layers.push(createProjectLayer(directory));
  return layers.filter((candidate) => isLayer(context, candidate, stat));
}

/** Returns the nearest layer from the working directory up to `project` whose root contains `file`. */
export function findNearestLayerWithFile({ cwd }: Context, project: Layer, file: string): Layer {
  for (let directory = cwd; !isInside(directory, project.root); directory = dirname(directory))
    if (tryStat(join(directory, file))) return createProjectLayer(directory);
  return project;
}

import { join } from 'node:path';
import type { Context } from '../base/context.ts';
import { SkillyardError } from '../base/errors.ts';
import { tryStat } from '../base/files/disk.ts';
import { findGitRoot } from '../base/git/repository.ts';
import { createGlobalLayer, createProjectLayer, type Layer, STORE_NAME } from '../model/layer.ts';
import { DEFAULT_MANIFEST_FILE, findManifestDirectory } from './manifest-file.ts';

export function isHomeDirectory(context: Context, directory: string): boolean {
  const { skillyardHome, withoutHome } = context;
  const home = withoutHome?.userHome ?? context.home;
  return (
    directory === home ||
    directory === skillyardHome ||
    join(directory, STORE_NAME) === skillyardHome
  );
}

/**
 * Returns the layer of the nearest ancestor with a manifest, else the git root, else the working
 * directory. The search stops at the git root, because a manifest above it belongs to another
 * project. The home directory is never a project: its skills directories are the global ones.
 */
export function findProject(context: Context): Layer | undefined {
  const { cwd } = context;
  const isHome = (directory: string) => isHomeDirectory(context, directory);
  // The library calls this on every request, so the common case reads no file.
  if (!isHome(cwd) && tryStat(join(cwd, DEFAULT_MANIFEST_FILE))) return createProjectLayer(cwd);
  const gitRoot = findGitRoot(cwd);
  const root =
    findManifestDirectory(cwd, { stopDir: gitRoot, skip: isHome }) ??
    [gitRoot, cwd].find((directory) => directory && !isHome(directory));
  return root === undefined ? undefined : createProjectLayer(root);
}

/** Returns the layer that a command changes. */
export function resolveTargetLayer(context: Context, isGlobal = false): Layer {
  const layer = isGlobal ? createGlobalLayer(context) : findProject(context);
  if (layer) return layer;
  throw new SkillyardError('no-project', `${context.cwd} is a home directory, not a project.`, {
    hint: 'Add -g for your global skills, or go to a project.',
  });
}

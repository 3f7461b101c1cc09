import { join, sep } from 'node:path';
import type { Context } from '../base/context.ts';
import { SkillyardError } from '../base/errors.ts';
import { isInside, toPortablePath } from '../base/files/paths.ts';

export type LayerScope = 'project' | 'global';

/** A manifest and a lockfile with a rank, and the directory in which their extensions are installed. */
export interface Layer {
  scope: LayerScope;
  /** If two layers provide a name through the same provider, the lower rank wins. */
  rank: number;
  /** The directory of the manifest and the lockfile. It identifies the layer. */
  root: string;
  /** Contains the installed copies and the generations. */
  store: string;
  /** The directory that agent directories are relative to. */
  base: string;
  /** In a listing, the layer's directory relative to the monorepo root. Absent for the root itself. */
  package?: string;
  /**
   * Set for one user's local extensions in a project. They share the project's directories, with
   * lower priority.
   */
  isLocal?: true;
}

export const STORE_NAME = '.skillyard';

/** A deeper `root` has higher priority: a monorepo package takes precedence over the root. */
export function createProjectLayer(root: string): Layer {
  const store = join(root, STORE_NAME);
  return { scope: 'project', rank: -root.split(sep).length, root, store, base: root };
}

/** If the home directory is disabled, this layer has a nonexistent path and is empty. */
export function createGlobalLayer({ skillyardHome, home, withoutHome }: Context): Layer {
  const root = withoutHome ? home : skillyardHome;
  const store = join(root, 'global');
  return { scope: 'global', rank: 1, root, store, base: home };
}

export const LOCAL_MANIFEST = 'skillyard.local.json';
export const LOCAL_LOCKFILE = 'skillyard.local.lock';
export const LOCAL_FILES = [LOCAL_MANIFEST, LOCAL_LOCKFILE];

/** Its priority is below every shared project layer, and above the global layer. */
export function createLocalLayer(project: Layer): Layer {
  return { ...project, rank: 1 / (1 - project.rank), isLocal: true };
}

/**
 * Whether `outer` is a different layer that also applies in `inner`: an ancestor directory, or the
 * global layer.
 */
export function isEnclosingLayer(outer: Layer, inner: Layer): boolean {
  return !isGlobal(inner) && (isGlobal(outer) || outer.root.length < inner.root.length);
}

export function isGlobal({ scope }: Layer): boolean {
  return scope === 'global';
}

/** Returns the flag that makes a command in a hint act on `layer`. */
export function getLayerFlag(layer: Layer): string {
  if (layer.isLocal) return ' --local';
  return isGlobal(layer) ? ' -g' : '';
}

/**
 * Whether a write to the real path `realPath` is allowed. A cloned repository controls a project's
 * symlinks and settings, so writes must stay inside the project and outside `.git`. The global
 * layer is unrestricted, because only the user controls it.
 */
export function isWriteAllowed(layer: Layer, realPath: string): boolean {
  const { root } = layer;
  return (
    isGlobal(layer) ||
    (isInside(root, realPath) && !/(?:^|\/)\.git(?:\/|$)/i.test(toPortablePath(root, realPath)))
  );
}

/** Throws if a write to `path`, which resolves to `realPath`, is not allowed. */
export function assertWriteAllowed(
  layer: Layer,
  path: string,
  realPath: string,
  hint: string,
): void {
  if (isWriteAllowed(layer, realPath)) return;
  const message = `${path} resolves outside the project, to ${realPath}.`;
  throw new SkillyardError('outside-project', message, { hint });
}

/** Returns the `values` that belong to `layer`, or to its local view. */
export function filterByLayer<T extends { layer: Layer }>(
  values: readonly T[],
  { root }: Layer,
): T[] {
  return values.filter(({ layer }) => layer.root === root);
}

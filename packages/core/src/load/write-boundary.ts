import { basename, dirname, join } from 'node:path';
import { SkillyardError } from '../base/errors.ts';
import { resolveRealPath, tryLstat } from '../base/files/disk.ts';
import { assertWriteAllowed, isGlobal, isWriteAllowed, type Layer } from '../model/layer.ts';
import { getCopyPath } from '../model/state.ts';

export function isEntryWriteAllowed(layer: Layer, path: string): boolean {
  const directory = resolveRealPath(dirname(path));
  return isWriteAllowed(layer, directory) && isWriteAllowed(layer, join(directory, basename(path)));
}

/**
 * Resolves a path that is about to be replaced or removed: symlinks in its ancestors are resolved,
 * but not `path` itself.
 */
export function resolveWritableEntry(layer: Layer, path: string): string {
  const entry = join(resolveWritablePath(layer, dirname(path)), basename(path));
  if (isWriteAllowed(layer, entry)) return entry;
  throw new SkillyardError('outside-project', `${path} is inside a .git directory.`, {
    hint: `Skillyard writes nothing there. Delete ${layer.store}, then run skillyard install.`,
  });
}

/** Returns the real path of `path`, and throws if a write to it is not allowed. */
export function resolveWritablePath(layer: Layer, path: string): string {
  const realPath = resolveRealPath(path);
  assertWriteAllowed(layer, path, realPath, 'Replace that link with a regular file or directory.');
  return realPath;
}

/**
 * Throws if a project's store is not a real directory, because a symlink would redirect writes and
 * removals.
 */
export function assertStoreIsDirectory(layer: Layer): void {
  for (const path of isGlobal(layer) ? [] : [layer.store, getCopyPath(layer, '')]) {
    const stats = tryLstat(path);
    if (!stats || stats.isDirectory()) continue;
    throw new SkillyardError('outside-project', `${path} is a link or a file, not a directory.`, {
      hint: 'Skillyard keeps installed skills there. Move it away, then run the command again.',
    });
  }
}

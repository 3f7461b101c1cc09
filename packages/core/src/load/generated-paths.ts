import { basename } from 'node:path';
import { tryLstat } from '../base/files/disk.ts';
import { joinPath } from '../base/files/paths.ts';
import { isGeneratedName, isPackageLock } from '../kinds/skill/generated.ts';

/**
 * Python writes `pyvenv.cfg` in every environment, and many tools write `CACHEDIR.TAG` in their
 * caches.
 */
const MARKER_FILE_NAMES = ['pyvenv.cfg', 'CACHEDIR.TAG'];

/** Whether the directory at `path` contains packages or a cache, which a tool can regenerate. */
export function isGeneratedDirectory(path: string): boolean {
  return (
    isGeneratedName(basename(path)) ||
    MARKER_FILE_NAMES.some((marker) => tryLstat(joinPath(path, marker)))
  );
}

/** Whether `path` is a by-product of installing a skill's packages or running its scripts. */
export function isGeneratedPath(path: string): boolean {
  return isPackageLock(path) || isGeneratedDirectory(path);
}

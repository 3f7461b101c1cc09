import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { listFingerprints, readCacheEntry } from '@skillyard/core/base';
import type { SkillItem } from '@skillyard/core/model';
import { listReadableFiles } from '@skillyard/core/runtime';

export function listSkillPaths(item: SkillItem): string[] {
  return listReadableFiles(item).map(([path]) => join(item.directory, path));
}

/**
 * Returns a string that changes when any of `paths` changes. A snapshot tracks only some of these
 * files. The string is unique if a path is racy.
 */
export function fingerprintPaths(paths: readonly string[]): string {
  const entry = readCacheEntry((stat) => paths.map((path) => stat(path)));
  return JSON.stringify(listFingerprints(entry) ?? randomUUID());
}

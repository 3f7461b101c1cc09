import { readdirSync, readlinkSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { getOwnProperty } from '../base/collections.ts';
import { replaceFile } from '../base/files/disk.ts';
import { joinPath } from '../base/files/paths.ts';
import type { Stat } from '../base/files/stat-cache.ts';
import { getIndexTime } from '../load/file-index.ts';
import { type CachedLinks, getLinkCachePath, readLinkCache } from '../load/link-cache.ts';
import type { Layer } from '../model/layer.ts';
import type { PlacementPlan } from '../model/plan.ts';
import { advanceIndexTimes } from './file-index.ts';

/** Below this count, reading every symlink takes negligible time. */
const MIN_CACHED_LINK_COUNT = 100;

/** Updates the `CachedLinks` of `layer`. */
export async function updateLinkCache(
  layer: Layer,
  { directories, linkDirectories }: PlacementPlan,
) {
  const largeDirectories = directories.flatMap(({ directory, links }) =>
    links.length >= MIN_CACHED_LINK_COUNT ? directory : [],
  );
  const cache = readLinkCache(layer);
  if (largeDirectories.every(cache.get)) return;
  const temporaryPath = join(layer.store, 'link-cache.new');
  writeFileSync(temporaryPath, '', { flag: 'wx' });
  // The directories have just changed. The file system's clock shows within one tick that they are
  // no longer racy, which is sooner than an estimate from the system clock.
  await advanceIndexTimes([temporaryPath]);
  function readLinks(directory: string, stat: Stat): CachedLinks {
    stat(directory);
    const prefix = (getOwnProperty(linkDirectories, directory) ?? '') + sep;
    const otherLinkNames = readdirSync(directory, { withFileTypes: true })
      .filter((entry) => entry.isSymbolicLink())
      .map(({ name }) => name)
      .filter((name) => readlinkSync(joinPath(directory, name)) !== prefix + name);
    return { prefix, otherLinkNames };
  }
  const { text } = cache.refresh(largeDirectories, readLinks, getIndexTime(temporaryPath));
  replaceFile(getLinkCachePath(layer), text ?? '{}', temporaryPath);
}

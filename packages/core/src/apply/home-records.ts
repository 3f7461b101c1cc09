import type { Context } from '../base/context.ts';
import { removeRecursive, tryStat } from '../base/files/disk.ts';
import { openProjectStore } from '../load/projects.ts';
import { getReadCacheDirectory } from '../load/read-cache.ts';

/** Removes the read cache, and unregisters the projects that no longer exist. */
export function pruneHomeRecords(context: Context): void {
  removeRecursive(getReadCacheDirectory(context));
  const projects = openProjectStore(context);
  for (const root of projects.values()) if (!tryStat(root)) projects.delete(root);
}

import type { Stats } from 'node:fs';
import { computeShortHash } from './blob.ts';
import { readDirectoryTree } from './directory.ts';
import { getFileId, tryLstat, tryStat } from './disk.ts';

function computeFileFingerprint(path: string, stats: Stats): string {
  return `${getFileId(path, stats)} ${stats.size} ${stats.mtimeMs} ${stats.mode}`;
}

/**
 * Returns a string that changes when any file at or under `path` does. It is computed from metadata
 * without reading any file, and is empty if `path` does not exist. Unlike a stat cache's
 * `Fingerprint`, it has no ctime, so it survives a rename. Journals store it.
 */
export function computePathFingerprint(path: string): string {
  const stats = tryLstat(path);
  if (!stats?.isDirectory()) return stats ? computeFileFingerprint(path, stats) : '';
  const lines = [`${getFileId(path, stats)}`];
  readDirectoryTree(path, {
    stat(entryPath) {
      const entryStats = tryStat(entryPath);
      if (entryStats?.isFile())
        lines.push(
          `${entryPath.slice(path.length)} ${computeFileFingerprint(entryPath, entryStats)}`,
        );
      return entryStats;
    },
  });
  return computeShortHash(lines.sort().join('\n'));
}

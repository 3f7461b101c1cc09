import { basename } from 'node:path';
import { createDiskFile, readDirectoryTree } from '../base/files/directory.ts';
import { tryStat } from '../base/files/disk.ts';
import type { FileTree } from '../base/files/tree.ts';

/** Reads a directory, or a file as a tree with one entry. Empty if `path` does not exist. */
export function readFileTree(path: string): FileTree {
  const stats = tryStat(path);
  if (!stats) return new Map();
  return stats.isDirectory()
    ? readDirectoryTree(path)
    : new Map([[basename(path), createDiskFile(path, stats)]]);
}

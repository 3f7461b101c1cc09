import {
  chmodSync,
  closeSync,
  mkdirSync,
  openSync,
  readdirSync,
  realpathSync,
  type Stats,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { enforceLimit, limits } from '../limits.ts';
import { resolveRealPath, tryStat } from './disk.ts';
import { createFileBlob } from './file-blob.ts';
import { isIgnoredFileName } from './ignored-names.ts';
import { getParentPath, isInside, joinPath } from './paths.ts';
import type { FileTree } from './tree.ts';
import { createInvalidFile, type TreeFile } from './tree.ts';

const RECURSIVE_OPTIONS = { recursive: true };

export interface ReadDirectoryOptions {
  /**
   * A real path. A symlink that points outside it gets a `violation`. By default all symlinks are
   * followed.
   */
  confinedTo?: string;
  /** Selects the names to omit. The default is `isIgnoredFileName`. */
  skip?: (name: string) => boolean;
  /** Selects the entries to omit, by portable path from the root. An excluded directory is not read. */
  exclude?: ((path: string, isDirectory: boolean) => boolean) | undefined;
  /** Replaces `tryStat`, so that a caller can record which paths the result depends on. */
  stat?: (path: string) => Stats | undefined;
}

/** Lists a directory as a tree. File contents are read lazily. */
export function readDirectoryTree(root: string, options: ReadDirectoryOptions = {}): FileTree {
  const { confinedTo, skip = isIgnoredFileName, exclude, stat = tryStat } = options;
  const tree: FileTree = new Map();

  function walkDirectory(
    directory: string,
    prefix: string,
    ancestorIds: readonly string[],
    mode: number,
  ): void {
    enforceLimit(limits.depth, ancestorIds.length, directory);
    for (const entry of readdirSync(directory, { withFileTypes: true })) {
      if (skip(entry.name)) continue;
      const path = joinPath(directory, entry.name);
      const stats = stat(path);
      if (exclude?.(prefix + entry.name, stats?.isDirectory() ?? false)) continue;
      const addInvalidEntry = (violation: string) =>
        tree.set(prefix + entry.name, createInvalidFile(violation));
      if (!stats) addInvalidEntry('is a dangling link');
      else if (entry.isSymbolicLink() && confinedTo && !isInside(confinedTo, realpathSync(path))) {
        addInvalidEntry('is a link that points outside the source');
      } else if (stats.isFile()) tree.set(prefix + entry.name, createDiskFile(path, stats, mode));
      else if (!stats.isDirectory()) addInvalidEntry('is neither a file nor a directory');
      else if (ancestorIds.includes(getDirectoryIdentity(path, stats)))
        addInvalidEntry('is a link that loops');
      else
        walkDirectory(
          path,
          `${prefix}${entry.name}/`,
          [...ancestorIds, getDirectoryIdentity(path, stats)],
          mode & stats.mode,
        );
      enforceLimit(limits.unpackedFiles, tree.size, root);
    }
  }

  walkDirectory(root, '', [], tryStat(root)?.mode ?? 0o777);
  return tree;
}

/**
 * Identifies a directory independently of the path or link used to reach it. Falls back to its real
 * path if the inode number is rounded, as on NTFS, or unavailable.
 */
export function getDirectoryIdentity(directory: string, { dev, ino }: Stats): string {
  return ino > 0 && Number.isSafeInteger(ino) ? `${dev}:${ino}` : resolveRealPath(directory);
}

/** The group and other read permission bits. */
export const GROUP_OTHER_READ_BITS = 0o044;

/** `directoryMode` is the bitwise AND of the modes of the file's ancestor directories. */
export function createDiskFile(
  path: string,
  { size, mode }: Stats,
  directoryMode = 0o777,
): TreeFile {
  const file: TreeFile = { ...createFileBlob(path, size), executable: (mode & 0o111) !== 0 };
  if ((mode & directoryMode & GROUP_OTHER_READ_BITS) !== GROUP_OTHER_READ_BITS)
    file.privateMode = mode & 0o777 & (directoryMode | 0o700);
  if ((directoryMode & GROUP_OTHER_READ_BITS) !== GROUP_OTHER_READ_BITS)
    file.privateDirectoryMode = (directoryMode & 0o777) | 0o700;
  return file;
}

/** Writes a tree into `root`, which must not exist yet. */
export function writeDirectoryTree(
  root: string,
  files: Iterable<readonly [string, TreeFile]>,
): void {
  mkdirSync(root);
  writeFiles(root, files);
}

/** Writes files into `root`. Another thread may be creating the same directories. */
export function writeFiles(root: string, files: Iterable<readonly [string, TreeFile]>): void {
  const createdDirectories = new Set(['']);
  function ensureDirectory(directory: string): void {
    if (createdDirectories.has(directory)) return;
    ensureDirectory(getParentPath(directory));
    mkdirSync(joinPath(root, directory), RECURSIVE_OPTIONS);
    createdDirectories.add(directory);
  }
  for (const [path, file] of files) {
    if (file.violation) continue;
    ensureDirectory(getParentPath(path));
    if (file.privateDirectoryMode)
      chmodSync(joinPath(root, getParentPath(path)), file.privateDirectoryMode);
    writeTreeFile(joinPath(root, path), file);
  }
}

/** Writes one file, which must not exist yet. */
export function writeTreeFile(path: string, file: TreeFile): void {
  const descriptor = openSync(path, 'wx', file.privateMode ?? (file.executable ? 0o777 : 0o666));
  try {
    for (const chunk of file.chunks()) writeFileSync(descriptor, chunk);
  } finally {
    closeSync(descriptor);
  }
}

/** Builds a tree from the `paths` that are files in `root`. */
export function readFileTreeFromPaths(root: string, paths: readonly string[]): FileTree {
  return new Map(
    paths.flatMap((path) => {
      const stats = tryStat(join(root, path));
      return stats?.isFile() ? [[path, createDiskFile(join(root, path), stats)]] : [];
    }),
  );
}

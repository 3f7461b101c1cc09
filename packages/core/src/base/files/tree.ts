import { SkillyardError } from '../errors.ts';
import type { Blob } from './blob.ts';
import { createMemoryBlob } from './blob.ts';
import { isUnder, listAncestorPaths } from './paths.ts';

export interface TreeFile extends Blob {
  executable: boolean;
  /** Permission bits, if the file or an ancestor directory denies read access to other users. */
  privateMode?: number | undefined;
  /** Like `privateMode`, for the file's parent directory. */
  privateDirectoryMode?: number | undefined;
  /**
   * Why the entry is unusable, such as a link that points outside the source. An error only if a
   * skill needs the entry.
   */
  violation?: string;
  /** On a package.json generated for a source that is a single skill directory: that directory. */
  singleSkillDirectory?: string;
}

/** The files of a source by portable path. Links are resolved, and directories are implied. */
export type FileTree = Map<string, TreeFile>;

export function createInvalidFile(violation: string): TreeFile {
  return { size: 0, executable: false, violation, chunks: () => [] };
}

export function createUnsafeEntryError(path: string, violation: string): SkillyardError {
  return new SkillyardError('unsafe-entry', `"${path}" ${violation}.`, {
    hint: 'Nothing was installed from it. Ask its author to replace or remove that entry.',
  });
}

export function getSubtree(tree: FileTree, directory: string): FileTree {
  if (directory === '') return tree;
  const result: FileTree = new Map();
  for (const [path, file] of tree) {
    if (file.violation && isUnder(path, directory))
      throw createUnsafeEntryError(path, file.violation);
    if (path.startsWith(`${directory}/`)) result.set(path.slice(directory.length + 1), file);
  }
  return result;
}

export function createTextFile(text: string): TreeFile {
  return { ...createMemoryBlob(Buffer.from(text)), executable: false };
}

export function sumFileSizes(files: Iterable<TreeFile>): number {
  return [...files].reduce((sum, { size }) => sum + size, 0);
}

/** Returns the subtree of each of `directories`, which may be nested, and the files outside them. */
export function splitTree(tree: FileTree, directories: readonly string[]) {
  const subtrees = new Map<string, FileTree>(
    directories.map((directory) => [directory, new Map()]),
  );
  const otherFiles = new Map(tree);
  for (const [path, file] of tree) {
    for (const directory of listAncestorPaths(path))
      if (subtrees.get(directory)?.set(path.slice(directory.length + 1), file))
        otherFiles.delete(path);
  }
  return { subtrees, otherFiles };
}

import { formatPatch, OMIT_HEADERS } from 'diff';
import { limits } from '../limits.ts';
import { computeBlobDigest, readBlob } from './blob.ts';
import { findHunks } from './hunks.ts';
import type { FileTree, TreeFile } from './tree.ts';

export function isSameFile(a: TreeFile | undefined, b: TreeFile | undefined): boolean {
  if (!a || !b) return a === b;
  return a.size === b.size && computeBlobDigest(a) === computeBlobDigest(b);
}

/**
 * Returns a file's bytes, or undefined if it is binary or too large to diff. A missing file is
 * empty.
 */
export function readTextBytes(file: TreeFile | undefined): Buffer | undefined {
  if (file && file.size > limits.inMemoryFile.max) return undefined;
  const bytes = file ? readBlob(file) : Buffer.alloc(0);
  return bytes.includes(0) ? undefined : bytes;
}

/** Returns a unified diff of two trees. */
export function diffTrees(before: FileTree, after: FileTree, labels = ['a', 'b']): string {
  const paths = [...new Set([...before.keys(), ...after.keys()])].sort();
  const patches = paths.map((path) => {
    const [oldFile, newFile] = [before.get(path), after.get(path)];
    const modeChange =
      oldFile && newFile && oldFile.executable !== newFile.executable
        ? `${path} is ${newFile.executable ? 'now' : 'no longer'} executable\n`
        : '';
    if (isSameFile(oldFile, newFile)) return modeChange;
    const [oldLabel, newLabel] = [
      oldFile ? `${labels[0]}/${path}` : '/dev/null',
      newFile ? `${labels[1]}/${path}` : '/dev/null',
    ];
    const [oldText, newText] = [
      readTextBytes(oldFile)?.toString(),
      readTextBytes(newFile)?.toString(),
    ];
    if (oldText === undefined || newText === undefined)
      return `${modeChange}Files ${oldLabel} and ${newLabel} differ\n`;
    const headers = { oldHeader: undefined, newHeader: undefined };
    const patch = {
      oldFileName: oldLabel,
      newFileName: newLabel,
      hunks: findHunks(oldText, newText),
    };
    const body = patch.hunks.length > 0 ? formatPatch({ ...patch, ...headers }, OMIT_HEADERS) : '';
    // The library's own headers would write each non-ASCII character of a name as octal escapes.
    return `${modeChange}--- ${oldLabel}\n+++ ${newLabel}\n${body}`;
  });
  return patches.join('');
}

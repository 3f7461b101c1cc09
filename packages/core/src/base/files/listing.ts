import { sortBy } from '../collections.ts';
import { computeBlobDigest, computeDigest } from './blob.ts';
import type { FileTree, TreeFile } from './tree.ts';

/** One file of a listing. It is a tuple to save space: an extension can have thousands. */
export type FileRecord = readonly [path: string, hash: string, size: number, executable: boolean];

export function createFileRecord(path: string, file: TreeFile): FileRecord {
  return [path, computeBlobDigest(file), file.size, file.executable];
}

export function listFileRecords(tree: FileTree): FileRecord[] {
  return sortBy(tree, ([path]) => path).map(([path, file]) => createFileRecord(path, file));
}

/** Returns the content hash of a sorted listing. Lockfile format 1 depends on these exact bytes. */
export function computeContentHash(files: readonly FileRecord[]): string {
  const lines = files.map(
    ([path, hash, , executable]) => `${hash} ${executable ? 'x' : '-'} ${path}\n`,
  );
  return computeDigest([lines.join('')]);
}

/** Returns the records of a sorted listing that are inside `directory`, with paths relative to it. */
export function selectRecordsInDirectory(
  files: readonly FileRecord[],
  directory: string,
): FileRecord[] {
  const prefix = `${directory}/`;
  let start = 0;
  for (let end = files.length; start < end;) {
    const middle = (start + end) >> 1;
    if ((files[middle]?.[0] ?? '') < prefix) start = middle + 1;
    else end = middle;
  }
  const records: FileRecord[] = [];
  for (let file = files[start]; file?.[0].startsWith(prefix); file = files[++start]) {
    records.push([file[0].slice(prefix.length), file[1], file[2], file[3]]);
  }
  return records;
}

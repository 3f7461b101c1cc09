import { utimesSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { encodeJson } from '../base/codec.ts';
import { getFileId, readJsonRecord, renamePath, replaceFile } from '../base/files/disk.ts';
import { indexCodec } from '../load/directory-entries.ts';
import {
  type FileIndex,
  findDrift,
  getIndexTime,
  type IndexedDirectory,
} from '../load/file-index.ts';

/** The maximum wait for the file system's clock to advance. */
const MAX_CLOCK_TICK_MS = 20;

/**
 * Indexes a directory after its files are written. `isIntact` is false if they already contain
 * edits.
 */
export function writeIndex(
  { directory, index }: IndexedDirectory,
  metadata: Omit<FileIndex, 'inode'>,
  isIntact = true,
): void {
  const text = encodeJson(indexCodec, { inode: getFileId(directory), ...metadata });
  // A partial index would make every file appear edited. An index inside its directory is staged
  // with that directory, so it needs no atomic write.
  if (dirname(index) === directory) writeFileSync(index, text, { flag: 'wx' });
  else replaceFile(index, text, `${index}.new`);
  if (!isIntact) utimesSync(index, 0, 0);
}

/**
 * File timestamps have a resolution of a few milliseconds, so the files written last have the same
 * timestamp as their index, and every later run would read them again. Advances `indexes` to the
 * next clock tick. Call it before the directories are visible to other processes.
 */
export async function advanceIndexTimes(indexes: readonly string[]): Promise<void> {
  const times = indexes.map(getIndexTime);
  const intactIndexes = indexes.filter((_, position) => times[position]);
  const lastIndex = intactIndexes.pop();
  if (!lastIndex) return;
  const touchIndex = (index: string) => utimesSync(index, new Date(), new Date());
  const latestWriteTime = times.reduce((latest, time) => Math.max(latest, time));
  for (let waitedMs = 0; waitedMs < MAX_CLOCK_TICK_MS; waitedMs++) {
    touchIndex(lastIndex);
    if (getIndexTime(lastIndex) > latestWriteTime) break;
    await new Promise((resolve) => setTimeout(resolve, 1));
  }
  intactIndexes.forEach(touchIndex);
}

/**
 * Updates the timestamp and inode in the index of an unedited directory. `temporaryPath` is written
 * before the files are compared, so a concurrent edit is newer than the index and is still
 * detected.
 */
export function refreshIndex(indexed: IndexedDirectory, temporaryPath: string): void {
  const { directory, index } = indexed;
  const record = indexCodec.decode(readJsonRecord(index) ?? {});
  writeFileSync(temporaryPath, encodeJson(indexCodec, { ...record, inode: getFileId(directory) }));
  const { edited, missing } = findDrift(indexed);
  if (edited.size + missing.length === 0) renamePath(temporaryPath, index);
}

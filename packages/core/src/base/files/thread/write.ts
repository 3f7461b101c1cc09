import { mkdirSync } from 'node:fs';
import { isSmallBlob } from '../blob.ts';
import { writeFiles } from '../directory.ts';
import { createDirectoryLink, removeRecursive } from '../disk.ts';
import type { FileTree } from '../tree.ts';
import type { Job, Link } from './messages.ts';
import { type FileEntry, packFiles } from './packed-files.ts';
import {
  findAvailableThread,
  LONG_QUEUE_LENGTH,
  prepareThreadForFiles,
  SHORT_QUEUE_LENGTH,
} from './shared-thread.ts';

const MAX_BATCH_LENGTH = 64;
const MAX_BATCH_BYTES = 512 * 1024;

/** Writes a batch on the main thread, or converts it to a job for the worker. */
interface BatchWriter<T> {
  writeBatch(batch: T[]): void;
  createJob(batch: T[]): Job;
}

function splitIntoBatches<T>(items: readonly T[], getSize: (item: T) => number): T[][] {
  const batches: T[][] = [];
  let batchByteCount = 0;
  for (const item of items) {
    const lastBatch = batches.at(-1);
    const fitsInLastBatch =
      lastBatch && lastBatch.length < MAX_BATCH_LENGTH && batchByteCount < MAX_BATCH_BYTES;
    if (fitsInLastBatch) lastBatch.push(item);
    else batches.push([item]);
    batchByteCount = (fitsInLastBatch ? batchByteCount : 0) + getSize(item);
  }
  return batches;
}

/** Settles only after both threads have stopped writing. */
async function distributeBatches<T>(
  batches: T[][],
  writer: BatchWriter<T>,
  queueLength: number,
): Promise<void> {
  const jobs: Promise<unknown>[] = [];
  try {
    while (batches.length > 0) {
      const thread = findAvailableThread(queueLength);
      // The threads take batches from opposite ends, because concurrent writes to one directory
      // block each other.
      if (thread) jobs.push(thread.run(writer.createJob(batches.shift() ?? [])));
      else writer.writeBatch(batches.pop() ?? []);
    }
  } finally {
    await Promise.allSettled(jobs);
  }
  await Promise.all(jobs);
}

/**
 * Writes a tree into `root`, which must not exist yet and is removed on failure. With
 * `hasOtherWork`, a small tree is queued for the worker even if it has a backlog.
 */
export async function writeTree(root: string, tree: FileTree, hasOtherWork = false): Promise<void> {
  await prepareThreadForFiles(tree.size);
  const files = [...tree].filter(([, { violation }]) => !violation);
  // A large file is written in chunks, and is never transferred between threads.
  const largeFiles = files.filter(([, file]) => !isSmallBlob(file));
  const batches = splitIntoBatches(
    files.filter(([, file]) => isSmallBlob(file)),
    ([, { size }]) => size,
  );
  const writer: BatchWriter<FileEntry> = {
    writeBatch: (batch) => writeFiles(root, batch),
    createJob: (batch) => ({ kind: 'write', root, ...packFiles(batch) }),
  };
  const shouldPreferWorker = hasOtherWork && batches.length <= SHORT_QUEUE_LENGTH;
  mkdirSync(root);
  try {
    writer.writeBatch(largeFiles);
    await distributeBatches(
      batches,
      writer,
      shouldPreferWorker ? LONG_QUEUE_LENGTH : SHORT_QUEUE_LENGTH,
    );
  } catch (error) {
    removeRecursive(root);
    throw error;
  }
}

export function writeLinks(links: readonly Link[]): Promise<void> {
  const writer: BatchWriter<Link> = {
    writeBatch(batch) {
      for (const { path, target } of batch) createDirectoryLink(target, path);
    },
    createJob: (batch) => ({ kind: 'link', links: batch }),
  };
  return distributeBatches(
    splitIntoBatches(links, () => 0),
    writer,
    SHORT_QUEUE_LENGTH,
  );
}

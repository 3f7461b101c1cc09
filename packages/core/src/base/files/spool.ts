import { randomUUID } from 'node:crypto';
import { closeSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Blob } from './blob.ts';
import { removeFile } from './disk.ts';
import { readRange } from './file-blob.ts';
import type { TreeFile } from './tree.ts';

const MEMORY_BUDGET_BYTES = 24 * 1024 * 1024;
/** A small file is read many times, so its chunks are concatenated into one buffer. */
const CONCAT_THRESHOLD_BYTES = 16 * 1024;

type Range = Parameters<typeof readRange>;

export interface BlobWriter extends Blob {
  write(chunk: Uint8Array): void;
}

/** Temporary storage for downloaded or unpacked bytes. Its blobs can be read until it is disposed. */
export interface Spool extends Disposable {
  createBlob(): BlobWriter;
  /**
   * Counts `size` externally stored bytes against the memory budget. Returns false if they exceed
   * it.
   */
  tryReserveMemory(size: number): boolean;
}

/**
 * Stores bytes in memory up to the budget, and the rest in a file. The file is unlinked as soon as
 * it is open, so a killed process leaves no file.
 */
export function openSpool(directory: string = tmpdir()): Spool {
  return createSpool(MEMORY_BUDGET_BYTES, () => openUnlinkedFile(directory));
}

/** Opens a spool that throws instead of spilling to a file. */
export function openMemorySpool(budgetBytes: number): Spool {
  return createSpool(budgetBytes, () => {
    throw new RangeError('The spool is full.');
  });
}

function createSpool(budgetBytes: number, openFile: () => number): Spool {
  let memoryByteCount = 0;
  let diskByteCount = 0;
  let descriptor: number | undefined;

  function spillChunk(chunk: Uint8Array): Range {
    descriptor ??= openFile();
    writeFileSync(descriptor, chunk);
    diskByteCount += chunk.length;
    return [descriptor, diskByteCount - chunk.length, chunk.length];
  }

  function tryReserveMemory(size: number): boolean {
    if (memoryByteCount + size > budgetBytes) return false;
    memoryByteCount += size;
    return true;
  }

  return {
    tryReserveMemory,
    createBlob() {
      const memoryChunks: Buffer[] = [];
      const spilledRanges: Range[] = [];
      const writer: BlobWriter = {
        size: 0,
        write(chunk) {
          if (spilledRanges.length === 0 && tryReserveMemory(chunk.length)) {
            const previousChunks =
              writer.size < CONCAT_THRESHOLD_BYTES ? memoryChunks.splice(0) : [];
            // This copies the chunk, which may be a slice that retains a much larger buffer.
            memoryChunks.push(Buffer.concat([...previousChunks, chunk]));
          } else spilledRanges.push(spillChunk(chunk));
          writer.size += chunk.length;
        },
        chunks: () =>
          spilledRanges.length === 0 ? memoryChunks : readAllChunks(memoryChunks, spilledRanges),
      };
      return writer;
    },
    [Symbol.dispose]() {
      if (descriptor !== undefined) closeSync(descriptor);
      descriptor = undefined;
    },
  };
}

/** Copies `file` into `spool`. */
export function copyToSpool(file: Blob & Partial<TreeFile>, spool: Spool): TreeFile {
  const { executable = false, privateMode, privateDirectoryMode } = file;
  const copy = Object.assign(spool.createBlob(), { executable, privateMode, privateDirectoryMode });
  for (const chunk of file.chunks()) copy.write(chunk);
  return copy;
}

function* readAllChunks(
  memoryChunks: readonly Buffer[],
  spilledRanges: readonly Range[],
): Generator<Buffer> {
  yield* memoryChunks;
  for (const range of spilledRanges) yield* readRange(...range);
}

function openUnlinkedFile(directory: string): number {
  mkdirSync(directory, { recursive: true });
  const path = join(directory, `skillyard-${randomUUID()}`);
  const descriptor = openSync(path, 'wx+', 0o600);
  removeFile(path);
  return descriptor;
}

import { closeSync, constants, openSync, readSync } from 'node:fs';
import { type Blob, CHUNK_BYTES, createMemoryBlob } from './blob.ts';

/** Reads `size` bytes of an open file from `start`, or fewer if the file ends first. */
export function* readRange(descriptor: number, start: number, size: number): Generator<Buffer> {
  for (let offset = 0; offset < size;) {
    const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, size - offset));
    const bytesRead = readSync(descriptor, chunk, 0, chunk.length, start + offset);
    if (bytesRead === 0) return;
    offset += bytesRead;
    yield bytesRead === chunk.length ? chunk : chunk.subarray(0, bytesRead);
  }
}

/** If the file has been replaced by a named pipe, a blocking open would wait forever. */
function openNonBlocking(path: string): number {
  return openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
}

let sharedBuffer: Buffer | undefined;

/**
 * Like `createFileBlob`, but the bytes are in a shared buffer and valid only until the next call. This
 * avoids an allocation for each of thousands of small files.
 */
export function createTransientBlob(path: string, size: number): Blob {
  if (size > CHUNK_BYTES) return createFileBlob(path, size);
  sharedBuffer ??= Buffer.allocUnsafe(CHUNK_BYTES);
  const descriptor = openNonBlocking(path);
  try {
    let [offset, bytesRead] = [0, -1];
    for (; offset < size && bytesRead !== 0; offset += bytesRead)
      bytesRead = readSync(descriptor, sharedBuffer, offset, size - offset, offset);
    return createMemoryBlob(sharedBuffer.subarray(0, offset));
  } finally {
    closeSync(descriptor);
  }
}

export function createFileBlob(path: string, size: number): Blob {
  return {
    size,
    *chunks() {
      const descriptor = openNonBlocking(path);
      try {
        yield* readRange(descriptor, 0, size);
      } finally {
        closeSync(descriptor);
      }
    },
  };
}

import { createHash, hash } from 'node:crypto';

export const CHUNK_BYTES = 1024 * 1024;

/** Bytes that can be read repeatedly in chunks, so that memory use does not grow with `size`. */
export interface Blob {
  size: number;
  chunks(): Iterable<Buffer>;
}

export function createMemoryBlob(bytes: Buffer): Blob {
  return { size: bytes.length, chunks: () => [bytes] };
}

/** Whether a blob is small enough to read in one chunk. */
export function isSmallBlob({ size }: Blob): boolean {
  return size <= CHUNK_BYTES;
}

export function readBlob(blob: Blob): Buffer {
  const chunks = [...blob.chunks()];
  return chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks);
}

/** Returns a digest in Subresource Integrity format, such as `sha256-…`. */
export function computeDigest(chunks: Iterable<Buffer | string>, algorithm = 'sha256'): string {
  const hasher = createHash(algorithm);
  for (const chunk of chunks) hasher.update(chunk);
  return `${algorithm}-${hasher.digest('base64')}`;
}

/** Like `computeDigest`, for a blob. A small blob is hashed in one call, which takes half the time. */
export function computeBlobDigest(blob: Blob): string {
  return isSmallBlob(blob)
    ? `sha256-${hash('sha256', readBlob(blob), 'base64')}`
    : computeDigest(blob.chunks());
}

/** Returns a short hash of `text` that is safe to use as a file name. */
export function computeShortHash(text: string, length = 32): string {
  return hash('sha256', text).slice(0, length);
}

import { type Reader, splitIntoBatches, type Writer } from './database.ts';

/** Blobs are stored in chunks of this size, which bounds the memory needed to serve one. */
export const BLOB_CHUNK_BYTES = 512 * 1024;

/** Stores blobs by their digest. Equal bytes are stored once. */
export async function putBlobs(
  { db }: Writer,
  blobs: ReadonlyArray<{ digest: string; bytes: Buffer }>,
) {
  const chunks = blobs.flatMap(({ digest, bytes: blobBytes }) =>
    Array.from({ length: Math.ceil(blobBytes.length / BLOB_CHUNK_BYTES) }, (_, chunkIndex) => ({
      digest,
      part: chunkIndex,
      bytes: blobBytes.subarray(chunkIndex * BLOB_CHUNK_BYTES, (chunkIndex + 1) * BLOB_CHUNK_BYTES),
    })),
  );
  const smallChunks = chunks.filter(({ bytes }) => bytes.length < BLOB_CHUNK_BYTES / 16);
  const largeChunks = chunks.filter(({ bytes }) => bytes.length >= BLOB_CHUNK_BYTES / 16);
  for (const rows of [...splitIntoBatches(smallChunks), ...largeChunks]) {
    await db
      .insertInto('blobs')
      .values(rows)
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}

export async function removeBlob({ db }: Writer, digest: string): Promise<void> {
  await db.deleteFrom('blobs').where('digest', '=', digest).execute();
}

export async function* readBlobChunks({ db }: Reader, digest: string): AsyncGenerator<Buffer> {
  for (let chunkIndex = 0; ; chunkIndex++) {
    const row = await db
      .selectFrom('blobs')
      .select('bytes')
      .where('digest', '=', digest)
      .where('part', '=', chunkIndex)
      .executeTakeFirst();
    if (!row) return;
    // `node:sqlite` returns a plain Uint8Array.
    const bytes = Buffer.from(row.bytes.buffer, row.bytes.byteOffset, row.bytes.length);
    yield bytes;
    if (bytes.length < BLOB_CHUNK_BYTES) return;
  }
}

export async function getBlob(reader: Reader, digest: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for await (const chunk of readBlobChunks(reader, digest)) chunks.push(chunk);
  return chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks);
}

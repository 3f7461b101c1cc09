import { createHash } from 'node:crypto';
import { getErrorCode, SkillyardError } from '../errors.ts';
import { type Blob, computeBlobDigest, createMemoryBlob, isSmallBlob } from './blob.ts';
import { createFileBlob } from './file-blob.ts';

const UNREADABLE_CODE_PATTERN = /^E(?:NOENT|NOTDIR|LOOP|ISDIR|ACCES|SPIPE|NXIO|IO)$/;

/** A file's path, with its expected hash and size. */
export interface ExpectedFile {
  path: string;
  hash: string;
  size: number;
}

/** Keyed by a blob's `chunks`, so that a copy of the blob with different bytes has no entry. */
const expectedFilesByChunks = new WeakMap<Blob['chunks'], ExpectedFile>();

/** Whether a read failed because the file was removed or replaced. */
export function isUnreadableFileError(error: unknown): boolean {
  return UNREADABLE_CODE_PATTERN.test(getErrorCode(error) ?? '');
}

/** Whether `error` is a failed verification of a `createVerifiedBlob`. */
export function isHashMismatchError(error: unknown): boolean {
  return getErrorCode(error) === 'cache-damaged';
}

/** Creates a blob that is hashed on every read. Reading it to the end throws on a mismatch. */
export function createVerifiedBlob(expected: ExpectedFile): Blob {
  const chunks = () => readVerifiedChunks(expected);
  expectedFilesByChunks.set(chunks, expected);
  return { size: expected.size, chunks };
}

/** Returns the argument of `createVerifiedBlob` for its result, and undefined for any other blob. */
export function getExpectedFile({ chunks }: Blob): ExpectedFile | undefined {
  return expectedFilesByChunks.get(chunks);
}

function* readVerifiedChunks({ path, hash, size }: ExpectedFile): Generator<Buffer> {
  // Reading one extra byte detects a file that has grown.
  const file = createFileBlob(path, size + 1);
  try {
    if (isSmallBlob(file)) {
      const [bytes = Buffer.alloc(0)] = file.chunks();
      if (computeBlobDigest(createMemoryBlob(bytes)) === hash) return yield bytes;
    } else {
      const hasher = createHash('sha256');
      for (const chunk of file.chunks()) {
        hasher.update(chunk);
        yield chunk;
      }
      if (`sha256-${hasher.digest('base64')}` === hash) return;
    }
  } catch (error) {
    if (!isUnreadableFileError(error)) throw error;
  }
  throw new SkillyardError('cache-damaged', `${path} does not match its stored hash.`);
}

import { type Blob, isSmallBlob, readBlob } from '../blob.ts';
import type { Spool } from '../spool.ts';
import { copyToSpool } from '../spool.ts';
import { readTarball } from '../tar.ts';
import type { FileTree } from '../tree.ts';
import { unpackFiles } from './packed-files.ts';
import { findAvailableThread, LONG_QUEUE_LENGTH } from './shared-thread.ts';

const MAX_UNPACKED_BYTES = 1024 * 1024;

/** Reads an npm tarball. A small one is unpacked on the worker thread, if it is running. */
export async function unpackPackage(archive: Blob, spool: Spool): Promise<FileTree> {
  const thread = isSmallBlob(archive) ? findAvailableThread(LONG_QUEUE_LENGTH) : undefined;
  // A tarball that is too large or corrupt is read again on this thread, which spills it to disk or
  // throws the error.
  const packed = await thread
    ?.run({
      kind: 'unpack',
      bytes: new Uint8Array(readBlob(archive)).buffer,
      maxBytes: MAX_UNPACKED_BYTES,
    })
    .catch(() => undefined);
  if (!packed) return readTarball(archive, { spool, hasTopLevelDirectory: true });
  const files = unpackFiles(packed);
  return new Map(
    spool.tryReserveMemory(packed.bytes.byteLength)
      ? files
      : files.map(([path, file]) => [path, copyToSpool(file, spool)]),
  );
}

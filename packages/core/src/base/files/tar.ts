import { Gunzip } from 'minizlib';
import { type EntryData, type ParseEvent, Parser } from 'tar/core/raw';
import { getField } from '../collections.ts';
import { type ArchiveOptions, createCorruptArchiveError, createEntryCollector } from './archive.ts';
import type { Blob } from './blob.ts';
import type { BlobWriter } from './spool.ts';
import { createUnsafeEntryError, type FileTree } from './tree.ts';

/** Bytes decompressed at a time. Gzip expands up to a thousandfold, so this bounds memory. */
const SLICE_BYTES = 8 * 1024;

/** Reads a tar archive, gzipped or not, into the spool. No entry's name is used as a path on disk. */
export function readTarball(archive: Blob, options: ArchiveOptions): FileTree {
  const entries = createEntryCollector(options);
  let file: BlobWriter | undefined;

  function addEntry({ path, type, size, mode = 0, linkpath = '' }: EntryData): void {
    if (type === 'Directory') entries.addDirectory(path);
    else if (type === 'SymbolicLink') entries.addSymlink(path, linkpath);
    else if (type === 'Link') entries.addHardLink(path, linkpath);
    else if (type === 'File' || type === 'OldFile' || type === 'ContiguousFile') {
      file = entries.addFile(path, size, (mode & 0o111) !== 0);
    } else throw createUnsafeEntryError(path, `is a ${type} entry, not a file or a directory`);
  }

  for (const event of parseTarball(archive)) {
    if (event.type === 'entry') addEntry(event.entry);
    else if (event.type === 'body') file?.write(event.data);
  }
  return entries.finish();
}

/**
 * Yields the parser's events up to the end marker. tar's `entriesSync` is not used: it decompresses
 * the whole archive in memory, and skips entries of unknown types without an error.
 */
function* parseTarball(archive: Blob): Generator<ParseEvent> {
  const parser = new Parser({ strict: true });
  const chunks = decompressArchive(archive);
  let byteCount = 0;
  try {
    for (let event = parser.next(); event?.type !== 'end'; event = parser.next()) {
      if (event) {
        yield event;
        continue;
      }
      const { done, value } = chunks.next();
      if (!done) {
        byteCount += value.length;
        parser.push(value);
      } else if (parser.offset === byteCount) parser.end();
      // The parser would drop an incomplete header, and so every later file, without an error.
      else throw new Error('it ends inside a header');
    }
  } catch (error) {
    // An I/O error while reading `archive` does not mean that it is corrupt.
    throw getField(error, 'syscall') ? error : createCorruptArchiveError(error);
  } finally {
    chunks.return();
  }
}

/** Yields the uncompressed bytes. minizlib streams synchronously, which `node:zlib` cannot. */
function* decompressArchive(archive: Blob): Generator<Buffer, void> {
  const [head] = archive.chunks();
  if (head?.[0] !== 0x1f || head[1] !== 0x8b) return yield* archive.chunks();
  const output: Buffer[] = [];
  const gunzip = new Gunzip({});
  gunzip.on('data', (chunk) => output.push(chunk));
  gunzip.on('error', (error) => {
    throw error;
  });
  try {
    for (const chunk of archive.chunks()) {
      for (let start = 0; start < chunk.length; start += SLICE_BYTES) {
        gunzip.write(chunk.subarray(start, start + SLICE_BYTES));
        yield* output.splice(0);
      }
    }
    gunzip.end();
    yield* output;
  } finally {
    gunzip.close();
  }
}

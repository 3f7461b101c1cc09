import { promisify } from 'node:util';
import { crc32 } from 'node:zlib';
import yauzl, { type Entry, type Options, type ZipFile } from 'yauzl';
import { SkillyardError } from '../errors.ts';
import { type ArchiveOptions, createCorruptArchiveError, createEntryCollector } from './archive.ts';
import { type Blob, readBlob } from './blob.ts';
import { MAX_PATH_LENGTH } from './links.ts';
import { createUnsafeEntryError, type FileTree } from './tree.ts';

const TYPE_BITS = 0o170000;
const SYMLINK_TYPE = 0o120000;
const openZip = promisify<Buffer, Options, ZipFile>(yauzl.fromBuffer);

/** Reads a zip archive into the spool. No entry's name is used as a path on disk. */
export async function readZip(archive: Blob, options: ArchiveOptions): Promise<FileTree> {
  const entries = createEntryCollector(options);

  async function addEntry(zip: ZipFile, entry: Entry): Promise<void> {
    // Names are decoded as UTF-8 regardless of their flag, because macOS does not set it.
    const name = String(entry.fileName).replaceAll('\\', '/');
    const mode = entry.externalFileAttributes >>> 16;
    const size = entry.uncompressedSize;
    if (name.endsWith('/') || name.startsWith('__MACOSX/')) return entries.addDirectory(name);
    if ((mode & TYPE_BITS) !== SYMLINK_TYPE) {
      return readEntry(zip, entry, entries.addFile(name, size, (mode & 0o111) !== 0).write);
    }
    if (size > MAX_PATH_LENGTH) throw createUnsafeEntryError(name, 'is a dangling link');
    const target = options.spool.createBlob();
    await readEntry(zip, entry, target.write);
    entries.addSymlink(name, readBlob(target).toString());
  }

  try {
    const zip = await openZip(readBlob(archive), { lazyEntries: true, decodeStrings: false });
    await new Promise((resolve, reject) => {
      zip.on('entry', (entry) => addEntry(zip, entry).then(() => zip.readEntry(), reject));
      zip.on('error', reject).on('end', resolve).readEntry();
    });
  } catch (error) {
    const shouldRethrow =
      error instanceof SkillyardError || (error instanceof Error && 'syscall' in error);
    throw shouldRethrow ? error : createCorruptArchiveError(error);
  }
  return entries.finish();
}

/** yauzl verifies an entry's size but not its checksum, so this function does. */
async function readEntry(zip: ZipFile, entry: Entry, write: (chunk: Buffer) => void) {
  let checksum = 0;
  await new Promise((resolve, reject) => {
    zip.openReadStream(entry, (error, stream) => {
      if (error) return reject(error);
      stream.on('error', reject).on('end', resolve);
      stream.on('data', (chunk: Buffer) => {
        checksum = crc32(chunk, checksum);
        try {
          write(chunk);
        } catch (writeError) {
          reject(writeError);
        }
      });
    });
  });
  if (checksum !== entry.crc32) throw new Error(`${entry.fileName} fails its checksum`);
}

import { createMemoryBlob, readBlob } from '../blob.ts';
import type { TreeFile } from '../tree.ts';
import { createVerifiedBlob, type ExpectedFile, getExpectedFile } from '../verified-blob.ts';

export type FileEntry = readonly [path: string, file: TreeFile];

type PackedFile = Pick<TreeFile, 'size' | 'executable' | 'privateMode' | 'privateDirectoryMode'> & {
  path: string;
  /**
   * Defined if the receiver reads the file from disk. Otherwise its content is the next range of
   * `bytes`.
   */
  expected: ExpectedFile | undefined;
};

/** Files serialized as a message between threads. */
export interface PackedFiles {
  files: PackedFile[];
  bytes: ArrayBuffer;
}

export function packFiles(entries: readonly FileEntry[]): PackedFiles {
  const buffers = entries.map(([, file]) => (getExpectedFile(file) ? undefined : readBlob(file)));
  // An unpooled buffer can be transferred. A buffer from Node's pool would be copied.
  const bytes = Buffer.allocUnsafeSlow(
    buffers.reduce((sum, buffer) => sum + (buffer?.length ?? 0), 0),
  );
  let offset = 0;
  const files = entries.map(([path, file], index): PackedFile => {
    const { executable, privateMode, privateDirectoryMode } = file;
    const size = buffers[index]?.copy(bytes, offset) ?? 0;
    offset += size;
    return {
      path,
      size,
      executable,
      privateMode,
      privateDirectoryMode,
      expected: getExpectedFile(file),
    };
  });
  return { files, bytes: bytes.buffer };
}

export function unpackFiles({ files, bytes }: PackedFiles): FileEntry[] {
  let offset = 0;
  return files.map(({ path, size, executable, privateMode, privateDirectoryMode, expected }) => {
    const blob = expected
      ? createVerifiedBlob(expected)
      : createMemoryBlob(Buffer.from(bytes, offset, size));
    offset += size;
    return [path, Object.assign(blob, { executable, privateMode, privateDirectoryMode })];
  });
}

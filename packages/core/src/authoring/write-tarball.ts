import { gzipSync } from 'node:zlib';
import { Header, Pax } from 'tar/core/raw';
import { sortBy } from '../base/collections.ts';
import { readBlob } from '../base/files/blob.ts';
import type { FileTree } from '../base/files/tree.ts';

const BLOCK_SIZE = 512;
/** The mtime that npm sets on every entry. Some zip tools reject dates before 1980. */
const MTIME = new Date('1985-10-26T08:15:00Z');

/**
 * Returns a gzipped tar of `tree` under `prefix`. The output depends only on paths, contents and
 * execute bits.
 */
export function writeTarball(tree: FileTree, prefix = ''): Buffer {
  const blocks = sortBy(tree, ([path]) => path).flatMap(([name, file]) => {
    const path = prefix + name;
    const bytes = readBlob(file);
    const mode = file.executable ? 0o755 : 0o644;
    const header = Buffer.alloc(BLOCK_SIZE);
    const fields = { path, mode, type: 'File', size: bytes.length, mtime: MTIME } as const;
    const paxHeaders = new Header(fields).encode(header) ? [new Pax({ path }).encode()] : [];
    return [...paxHeaders, header, bytes, Buffer.alloc(-bytes.length & (BLOCK_SIZE - 1))];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(2 * BLOCK_SIZE)]));
}

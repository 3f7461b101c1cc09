import {
  createMemoryBlob,
  enforceLimit,
  type FileTree,
  type Limit,
  openSpool,
  readTarball,
  type Spool,
} from '@skillyard/core/base';
import pLimit from 'p-limit';
import { getBlob } from '../storage/blobs.ts';
import type { Reader } from '../storage/database.ts';
import type { VersionRecord } from './records.ts';

const UNPACKED_SIZE_LIMIT: Limit = {
  max: 256 * 1024 * 1024,
  label: '256 MiB for an unpacked package',
};

/** Stored packages are unpacked serially, so that memory use does not grow with concurrent readers. */
const unpackQueue = pLimit(1);

/** Calls `callback` with the files of `tarball`, which are readable until it returns. */
export function withTarballFiles<T>(tarball: Buffer, callback: (tree: FileTree) => T): T {
  using spool = openSpool();
  return callback(unpackTarball(tarball, spool));
}

/** Calls `callback` with the files of the stored `versions`, which are readable until it returns. */
export function withStoredFiles<T>(
  reader: Reader,
  versions: ReadonlyArray<Pick<VersionRecord, 'integrity'>>,
  callback: (...trees: FileTree[]) => T,
): Promise<T> {
  return unpackQueue(async () => {
    using spool = openSpool();
    const trees = [];
    for (const { integrity } of versions)
      trees.push(unpackTarball(await getBlob(reader, integrity), spool));
    return callback(...trees);
  });
}

function unpackTarball(tarball: Buffer, spool: Spool): FileTree {
  const tree = readTarball(createMemoryBlob(tarball), {
    spool: withSizeLimit(spool),
    hasTopLevelDirectory: true,
  });
  // The spool's limit does not count links, yet each is read as a full file. So check the total
  // too.
  const totalBytes = [...tree.values()].reduce((sum, { size }) => sum + size, 0);
  enforceLimit(UNPACKED_SIZE_LIMIT, totalBytes, 'The package');
  return tree;
}

/** Aborts unpacking as soon as the written bytes exceed `UNPACKED_SIZE_LIMIT`. */
function withSizeLimit(spool: Spool): Spool {
  let totalBytes = 0;
  return {
    ...spool,
    createBlob() {
      const blob = spool.createBlob();
      const { write } = blob;
      blob.write = (chunk) => {
        totalBytes += chunk.length;
        enforceLimit(UNPACKED_SIZE_LIMIT, totalBytes, 'The package');
        write(chunk);
      };
      return blob;
    },
  };
}

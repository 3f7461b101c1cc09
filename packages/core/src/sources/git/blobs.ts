import type { Blob } from '../../base/files/blob.ts';
import type { BlobWriter } from '../../base/files/spool.ts';
import type { TreeFile } from '../../base/files/tree.ts';
import { enforceLimit, limits } from '../../base/limits.ts';
import type { Session } from '../source.ts';
import { type GitTreeEntry, listBlobSizes, readBlobs } from './objects.ts';
import type { Repository } from './repository.ts';

export type BlobLoader = Awaited<ReturnType<typeof openBlobLoader>>;

/**
 * Lazily fetches and reads the contents of a commit's files. A file that is not loaded yet reads as
 * empty, and `onAbsent` is called.
 */
export async function openBlobLoader(
  repository: Repository,
  commit: string,
  subject: string,
  { spool }: Session,
  onAbsent: (file: TreeFile) => void,
) {
  let sizes = await listBlobSizes(repository);
  const loadedBlobs = new Map<string, Blob>();
  const ids = new Map<TreeFile, string>();
  const pendingIds = new Set<string>();
  let pendingLoad = Promise.resolve();
  let byteCount = 0;

  function createFile({ id, mode }: GitTreeEntry): TreeFile {
    const file: TreeFile = {
      executable: mode === '100755',
      get size() {
        if (!sizes.has(id)) onAbsent(file);
        return sizes.get(id) ?? 0;
      },
      chunks() {
        if (!loadedBlobs.has(id)) onAbsent(file);
        return loadedBlobs.get(id)?.chunks() ?? [];
      },
    };
    ids.set(file, id);
    return file;
  }

  async function loadPending(): Promise<void> {
    const requestedIds = [...pendingIds].filter((id) => !loadedBlobs.has(id));
    pendingIds.clear();
    const absentIds = requestedIds.filter((id) => !sizes.has(id));
    if (absentIds.length > 0) {
      await repository.fetchBlobs(commit, absentIds);
      sizes = await listBlobSizes(repository);
    }
    for (const id of requestedIds) byteCount += sizes.get(id) ?? 0;
    enforceLimit(limits.unpackedBytes, byteCount, subject);
    const writers = new Map(
      requestedIds.map((id): [string, BlobWriter] => [id, spool.createBlob()]),
    );
    await readBlobs(repository, writers);
    for (const [id, blob] of writers) loadedBlobs.set(id, blob);
  }

  return {
    createFile,
    /** Undefined if the file has not been fetched. */
    getSize: (file: TreeFile) => sizes.get(ids.get(file) ?? ''),
    isLoaded: (file: TreeFile) => !ids.has(file) || loadedBlobs.has(ids.get(file) ?? ''),
    /** All files requested while git is busy are batched into one request. */
    load(files: Iterable<TreeFile>): Promise<void> {
      for (const file of files) {
        const id = ids.get(file);
        if (id) pendingIds.add(id);
      }
      pendingLoad = pendingLoad.then(loadPending);
      return pendingLoad;
    },
  };
}

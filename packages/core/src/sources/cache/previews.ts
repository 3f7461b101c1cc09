import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../../base/context.ts';
import { getErrorCode } from '../../base/errors.ts';
import { type Blob, computeShortHash } from '../../base/files/blob.ts';
import { writeTreeFile } from '../../base/files/directory.ts';
import {
  ignoreNotFound,
  listDirectoryNames,
  removeRecursive,
  renamePath,
  tryLstat,
} from '../../base/files/disk.ts';
import { createFileBlob } from '../../base/files/file-blob.ts';
import { copyToSpool } from '../../base/files/spool.ts';
import { createOwnerName } from '../../base/locks/owners.ts';
import { getStagingDirectory, tryWrite } from '../../base/staging.ts';
import type { Session } from '../source.ts';

/** How long a download by `info` or `show --from` is cached for a subsequent `add`. */
const PREVIEW_TTL_MS = 3_600_000;
const ARCHIVE_FILE = 'archive';

function getPreviewsDirectory({ skillyardHome }: Context): string {
  return join(skillyardHome, 'plugins', 'previews');
}

function getPreviewPath(context: Context, key: readonly string[]): string {
  return join(getPreviewsDirectory(context), computeShortHash(JSON.stringify(key)));
}

function isRecent(path: string): boolean {
  return Math.abs(Date.now() - (tryLstat(path)?.mtimeMs ?? 0)) < PREVIEW_TTL_MS;
}

/** Returns the directory cached under `key`, unless it has expired. */
export function findPreview(context: Context, key: readonly string[]): string | undefined {
  const path = getPreviewPath(context, key);
  return isRecent(path) ? path : undefined;
}

/** Caches what `populate` writes into a new directory that only the current user can read. */
export function storePreview(
  context: Context,
  key: readonly string[],
  populate: (directory: string) => void,
): void {
  const [stagedPath, path] = [
    join(getStagingDirectory(context), createOwnerName()),
    getPreviewPath(context, key),
  ];
  tryWrite(() => {
    for (const directory of [getStagingDirectory(context), getPreviewsDirectory(context)])
      mkdirSync(directory, { recursive: true });
    mkdirSync(stagedPath, { mode: 0o700 });
    try {
      populate(stagedPath);
      removeOldPreviews(context);
      removeRecursive(path);
      renamePath(stagedPath, path);
    } catch (error) {
      // A concurrent run has just cached the same source.
      if (getErrorCode(error) !== 'ENOTEMPTY') throw error;
    } finally {
      removeRecursive(stagedPath);
    }
  });
}

export function removeOldPreviews(context: Context): void {
  const directory = getPreviewsDirectory(context);
  for (const name of listDirectoryNames(directory)) {
    if (!isRecent(join(directory, name))) removeRecursive(join(directory, name));
  }
}

/** Returns the archive cached under `key` if `isUsable` accepts it, and otherwise downloads it. */
export async function getPreviewOrDownload(
  download: () => Promise<Blob>,
  key: readonly string[],
  { context, spool, cachesPreviews }: Session,
  isUsable: (cachedArchive: Blob) => boolean,
): Promise<Blob> {
  const directory = findPreview(context, key);
  const cachedArchive =
    directory &&
    ignoreNotFound(() => {
      const path = join(directory, ARCHIVE_FILE);
      return copyToSpool(createFileBlob(path, tryLstat(path)?.size ?? 0), spool);
    });
  if (cachedArchive && isUsable(cachedArchive)) return cachedArchive;
  const archive = await download();
  if (cachesPreviews) {
    storePreview(context, key, (directory) =>
      writeTreeFile(join(directory, ARCHIVE_FILE), { ...archive, executable: false }),
    );
  }
  return archive;
}

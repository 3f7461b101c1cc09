import { join } from 'node:path';
import { toSkillyardError } from '../base/errors.ts';
import { removeRecursive, replaceFile } from '../base/files/disk.ts';
import { withMutex } from '../base/locks/mutex.ts';
import { openFileQueries } from '../load/file-queries.ts';
import { EXCLUDE_MUTEX, editExcludeFile } from '../model/git-exclude.ts';
import type { ExcludeBlock } from '../model/plan.ts';

/** All worktrees share the file at `path`, so it is read again under its mutex. */
export async function writeExcludeBlock(path: string, block: ExcludeBlock): Promise<void> {
  try {
    await withMutex(join(block.gitDirectories.commonDirectory, 'info', EXCLUDE_MUTEX), () => {
      const nextContent = editExcludeFile(openFileQueries(), path, block);
      const temporaryPath = `${path}.skillyard`;
      if (nextContent) replaceFile(path, nextContent, temporaryPath);
      // A killed run may have left a stale temporary file.
      else removeRecursive(temporaryPath);
    });
  } catch (error) {
    // Sandboxes often mount .git read-only. The skills work without the exclude file.
    if (toSkillyardError(error).code !== 'permission-denied') throw error;
  }
}

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../base/context.ts';
import { computeShortHash } from '../base/files/blob.ts';
import { replaceFile, tryStat } from '../base/files/disk.ts';
import { createTemporaryHomePath } from '../base/staging.ts';

/**
 * Copies `tarball` to Skillyard's home directory, and returns the copy's path. A dry run writes
 * nothing, and returns `tarball` if no copy exists.
 */
export function storeBundledTarball(context: Context, tarball: string, isDryRun = false): string {
  const bytes = readFileSync(tarball);
  const path = join(
    context.skillyardHome,
    'bundled',
    `${computeShortHash(bytes.toString('base64'), 12)}.tgz`,
  );
  if (!isDryRun) replaceFile(path, bytes, createTemporaryHomePath(context));
  return tryStat(path) ? path : tarball;
}

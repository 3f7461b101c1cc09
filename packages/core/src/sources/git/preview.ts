import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../../base/context.ts';
import { ignoreNotFound, listDirectoryNames } from '../../base/files/disk.ts';
import { findPreview, storePreview } from '../cache/previews.ts';

const RECORD_FILE = 'record';

/** The packs that a preview fetched. They have no config, so they cannot direct git to a remote. */
export interface CachedPacks {
  commit: string;
  /** Whether all of the commit's small files are included. */
  hasSmallFiles: boolean;
  paths: string[];
}

export function storePacks(
  context: Context,
  key: readonly string[],
  packDirectory: string,
  { commit, hasSmallFiles }: Omit<CachedPacks, 'paths'>,
): void {
  const names = listDirectoryNames(packDirectory).filter((name) => name.endsWith('.pack'));
  storePreview(context, key, (directory) => {
    for (const [index, name] of names.entries())
      copyFileSync(join(packDirectory, name), join(directory, `${index}.pack`));
    writeFileSync(join(directory, RECORD_FILE), `${commit} ${hasSmallFiles} ${names.length}`);
  });
}

export function findCachedPacks(context: Context, key: readonly string[]): CachedPacks | undefined {
  const directory = findPreview(context, key);
  const record =
    directory && ignoreNotFound(() => readFileSync(join(directory, RECORD_FILE), 'latin1'));
  const [, commit, smallFilesFlag, packCount] =
    /^([\da-f]{40,64}) (\w+) (\d{1,3})$/.exec(record ?? '') ?? [];
  if (!directory || !commit) return undefined;
  const paths = Array.from({ length: Number(packCount) }, (_, index) =>
    join(directory, `${index}.pack`),
  );
  return { commit, hasSmallFiles: smallFilesFlag === 'true', paths };
}

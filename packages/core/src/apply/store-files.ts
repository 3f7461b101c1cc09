import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { getErrorCode } from '../base/errors.ts';
import { listDirectoryNames, readText, removeRecursive, replaceFile } from '../base/files/disk.ts';
import { removeIfEmpty } from '../base/locks/mutex.ts';
import type { Layer } from '../model/layer.ts';
import { PRETTIER_FILE } from '../model/tool-files.ts';

/**
 * `*` would also apply to ripgrep inside a skill, since it reads the ignore files of ancestor
 * directories.
 */
const GITIGNORE_FILE = { name: '.gitignore', text: '/*\n' };

/** Prevents Prettier from formatting the files in the store. */
export function writePrettierConfig({ store }: Layer): void {
  const path = join(store, PRETTIER_FILE.name);
  if (readText(path) !== PRETTIER_FILE.text) replaceFile(path, PRETTIER_FILE.text, `${path}.new`);
}

/** Creates the store with its `.gitignore`. Call it before any other write there, even the mutex. */
export function createIgnoredStore({ store }: Layer): void {
  const path = join(store, GITIGNORE_FILE.name);
  if (readText(path) === GITIGNORE_FILE.text) return;
  mkdirSync(store, { recursive: true });
  removeRecursive(path);
  try {
    // Not atomic, because git would report the temporary file as untracked.
    writeFileSync(path, GITIGNORE_FILE.text, { flag: 'wx' });
  } catch (error) {
    // A concurrent run has written the file, or has removed the empty store.
    if (getErrorCode(error) !== 'EEXIST' && getErrorCode(error) !== 'ENOENT') throw error;
  }
}

/**
 * Removes a store that contains only its Prettier config and `.gitignore`, as after a failed first
 * change.
 */
export function removeUnusedStore({ store }: Layer): void {
  const names = [PRETTIER_FILE.name, GITIGNORE_FILE.name];
  if (listDirectoryNames(store).some((name) => !names.includes(name))) return;
  for (const name of names) removeRecursive(join(store, name));
  removeIfEmpty(store);
}

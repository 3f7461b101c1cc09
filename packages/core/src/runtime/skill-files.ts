import { isUtf8 } from 'node:buffer';
import { resolve } from 'node:path';
import { formatChoices, getErrorCode, SkillyardError } from '../base/errors.ts';
import { readBlob } from '../base/files/blob.ts';
import { createDiskFile } from '../base/files/directory.ts';
import { tryStat } from '../base/files/disk.ts';
import { isInside } from '../base/files/paths.ts';
import { formatLimitMessage, limits } from '../base/limits.ts';
import { createSkillPathMatcher, listReadableFiles } from '../load/readable-files.ts';
import type { SkillFile } from '../model/api/skills.ts';
import { toSkillFile } from '../model/api/skills.ts';
import type { SkillItem } from '../model/item.ts';

export function listSkillFiles(item: SkillItem): SkillFile[] {
  return listReadableFiles(item).map(toSkillFile);
}

/**
 * Reads `requestedPath`, relative to the skill's directory. The file may be elsewhere in the same
 * extension.
 */
export function readSkillFile(item: SkillItem, requestedPath: string): Buffer {
  const { name, directory, boundaryDirectory, extension } = item;
  const createOutsideError = () =>
    new SkillyardError('outside-skill', `"${requestedPath}" is not among the files of ${name}.`, {
      hint: `Specify a path inside the skill's ${extension ? 'extension' : 'directory'}. Hidden files and symlinks to outside paths are not read.`,
    });
  const path = resolve(directory, requestedPath.replaceAll('\\', '/'));
  if (requestedPath.includes('\0') || !isInside(boundaryDirectory, path))
    throw createOutsideError();
  try {
    if (!createSkillPathMatcher(item)(path)) throw createOutsideError();
  } catch (error) {
    throw getErrorCode(error) === 'ENAMETOOLONG'
      ? createUnknownFileError(item, requestedPath)
      : error;
  }
  const stats = tryStat(path);
  if (!stats?.isFile()) throw createUnknownFileError(item, requestedPath);
  if (stats.size > limits.inMemoryFile.max) {
    throw new SkillyardError(
      'limit-exceeded',
      formatLimitMessage(limits.inMemoryFile, `"${requestedPath}"`),
      {
        hint: `Open it on disk: ${path}`,
      },
    );
  }
  return readBlob(createDiskFile(path, stats));
}

function createUnknownFileError(item: SkillItem, requestedPath: string): SkillyardError {
  const paths = listReadableFiles(item).map(([path]) => path);
  return new SkillyardError('unknown-file', `${item.name} has no file "${requestedPath}".`, {
    hint: `Choose from: ${formatChoices(paths, requestedPath)}`,
  });
}

/** Decodes `bytes`, or returns undefined if they are not UTF-8 text. */
export function decodeUtf8Text(bytes: Buffer): string | undefined {
  return isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : undefined;
}

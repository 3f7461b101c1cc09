import { isRecord } from './collections.ts';
import { getErrorMessage, SkillyardError } from './errors.ts';
import { readBlob } from './files/blob.ts';
import type { FileTree } from './files/tree.ts';
import { enforceLimit, limits } from './limits.ts';

/** Reads a JSON file of a source, such as its package.json. Returns `{}` if the file is absent. */
export function readTreeJson(tree: FileTree, path: string): Record<string, unknown> {
  const file = tree.get(path);
  if (!file || file.violation) return {};
  enforceLimit(limits.dataFile, file.size, path);
  try {
    const value: unknown = JSON.parse(new TextDecoder().decode(readBlob(file)));
    if (isRecord(value)) return value;
    throw new Error('it does not contain an object');
  } catch (error) {
    throw createBadPackageError(`${path} is not valid: ${getErrorMessage(error)}`);
  }
}

export function createBadPackageError(message: string): SkillyardError {
  return new SkillyardError('bad-package', message, {
    hint: 'Correct that file, or ask its author to.',
  });
}

import { posix } from 'node:path';
import { createSortedRecord } from '../base/collections.ts';
import { readBlob } from '../base/files/blob.ts';
import { getParentPath, listAncestorPaths } from '../base/files/paths.ts';
import type { FileTree } from '../base/files/tree.ts';
import { createTextFile } from '../base/files/tree.ts';
import { getCompleteTree } from './references/source-index.ts';

/** A licence is a few pages of text, so a larger file is assumed not to be one. */
const MAX_LICENSE_BYTES = 256 * 1024;

export function isLicenseFile(name: string): boolean {
  return /^(?:licen[cs]e|copying|notice)(?:[-_][\w-]+)?(?:\.(?:md|txt|rst))?$/i.test(name);
}

/** Finds the licence files in `directory`, or else in its nearest ancestor that has any. */
function findLicensePaths(tree: FileTree, directory: string): string[] {
  const licenseFiles = [...tree].filter(([path]) => isLicenseFile(posix.basename(path)));
  const listLicenses = (ancestor: string) =>
    licenseFiles.flatMap(([path, file]) =>
      getParentPath(path) === ancestor && !file.violation && file.size <= MAX_LICENSE_BYTES
        ? path
        : [],
    );
  return (
    [directory, ...listAncestorPaths(directory)]
      .map(listLicenses)
      .find(({ length }) => length > 0) ?? []
  );
}

/**
 * Reads licence texts by file name. `directory` is a plugin's root, the source's root or its only
 * skill.
 */
export function findLicenses(tree: FileTree, directory: string): Record<string, string> {
  const { completeTree, prefix } = getCompleteTree(tree);
  const singleSkillPath = tree.get('package.json')?.singleSkillDirectory;
  const paths = findLicensePaths(
    completeTree,
    singleSkillPath ?? [prefix, directory].filter(Boolean).join('/'),
  );
  return createSortedRecord(
    paths.map((path) => [
      posix.basename(path),
      readBlob(completeTree.get(path) ?? createTextFile('')).toString(),
    ]),
  );
}

import { readBlob } from '../../base/files/blob.ts';
import type { FileTree, TreeFile } from '../../base/files/tree.ts';
import { isIgnoredName } from '../../load/import/copies.ts';

/** The files that at least one release of the `skills` CLI does not copy. */
const SKIPPED_FILE_PATTERNS = [
  /(?:^|\/)metadata\.json$/,
  /(?:^|\/)README\.md$/,
  /(?:^|\/)_/,
  /(?:^|\/)\./,
];

/**
 * Adds to `copy` the files of `source` that its installer skipped. An installer skips every match
 * of a pattern, so if `copy` has one match, the user deleted the others.
 */
export function withSkippedFiles(copy: FileTree, source: FileTree): FileTree {
  const paths = [...copy.keys()];
  const skippedPatterns = SKIPPED_FILE_PATTERNS.filter(
    (pattern) => !paths.some((path) => pattern.test(path)),
  );
  const skippedFiles = [...source].filter(([path]) =>
    skippedPatterns.some((pattern) => pattern.test(path)),
  );
  return new Map([...copy, ...skippedFiles]);
}

/** Lists the paths at which `copy` differs from `source`. */
export function listDifferingPaths(copy: FileTree, source: FileTree): string[] {
  const completedCopy = withSkippedFiles(copy, source);
  const paths = [...new Set([...copy.keys(), ...source.keys()])].sort();
  return paths.filter((path) => {
    const [copyFile, sourceFile] = [copy.get(path), source.get(path)];
    if (copyFile) return !sourceFile || !isEquivalentFile(copyFile, sourceFile);
    return !completedCopy.has(path) && !path.split('/').some(isIgnoredName);
  });
}

/** Git may have changed line endings, and a download may have lost the executable bit. */
function isEquivalentFile(copy: TreeFile, source: TreeFile): boolean {
  if (copy.violation || (copy.executable && !source.executable)) return false;
  if (copy.size > source.size * 2) return false;
  const [copyBytes, sourceBytes] = [readBlob(copy), readBlob(source)];
  const withLf = (bytes: Buffer) => bytes.toString('latin1').replaceAll('\r\n', '\n');
  return (
    copyBytes.equals(sourceBytes) ||
    (!sourceBytes.includes(0) && withLf(copyBytes) === withLf(sourceBytes))
  );
}

import { readBlob } from '../../base/files/blob.ts';
import {
  getParentPath,
  hasAncestorIn,
  isUnder,
  resolvePortablePath,
} from '../../base/files/paths.ts';
import type { FileTree } from '../../base/files/tree.ts';
import { limits } from '../../base/limits.ts';

const PARENT_PATH_PATTERN = /(?<![\w./-])(?:\.\.\/)+[\w@.-][\w@./-]*/g;

/** The files of `tree` that the Markdown files among `paths` refer to with a `../` path. */
export function listParentReferencedFiles(tree: FileTree, paths: Iterable<string>): string[] {
  const referencedPaths = new Set<string>();
  for (const path of paths) {
    const file = tree.get(path);
    if (!file || !/\.md$/i.test(path) || file.size > limits.skillFile.max) continue;
    const bytes = readBlob(file);
    for (const [reference] of bytes.includes('../')
      ? bytes.toString().matchAll(PARENT_PATH_PATTERN)
      : []) {
      const target = resolvePortablePath(getParentPath(path), reference.replace(/\.+$/, ''));
      if (target && !isUnder(target, path)) referencedPaths.add(target);
    }
  }
  if (referencedPaths.size === 0) return [];
  const isReferenced = (path: string) =>
    referencedPaths.has(path) || hasAncestorIn(path, referencedPaths);
  return [...tree.keys()].filter((path) => isReferenced(path) && !tree.get(path)?.violation);
}

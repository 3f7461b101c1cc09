import { enforceLimit, limits } from '../limits.ts';
import { getParentPath, isUnder } from './paths.ts';
import { createInvalidFile, type FileTree } from './tree.ts';

const MAX_LINK_HOPS = 40;
/** The maximum length of a path or a link target, equal to Linux's limit. */
export const MAX_PATH_LENGTH = 4096;

/**
 * Returns `files` with the target of each symlink in `links` (path to target text) added. A symlink
 * that points outside the tree, dangles or loops becomes an entry with a `violation`.
 */
export function resolveLinks(files: FileTree, links: ReadonlyMap<string, string>): FileTree {
  if (links.size === 0) return files;
  const children = groupChildrenByDirectory([...files.keys(), ...links.keys()]);
  const tree = new Map(files);
  let entryCount = files.size;

  function addEntry(source: string, path: string, followedLinks: readonly string[]): undefined {
    enforceLimit(
      limits.unpackedFiles,
      ++entryCount,
      `With the link "${path}" followed, the source`,
    );
    enforceLimit(limits.depth, followedLinks.length, `The link "${followedLinks[0]}"`);
    const linkTarget = links.get(source);
    const resolvedPath = linkTarget === undefined ? source : resolveVirtualPath(links, source);
    const addInvalidLink = (violation: string) =>
      void tree.set(path, createInvalidFile(`is a link ${violation} (${linkTarget})`));
    if (resolvedPath === undefined)
      return addInvalidLink('that points outside the source or loops');
    const file = files.get(resolvedPath);
    if (file) return void tree.set(path, file);
    const childPaths = children.get(resolvedPath);
    if (!childPaths) return addInvalidLink('that is dangling');
    const chain = linkTarget === undefined ? followedLinks : [...followedLinks, source];
    if (chain.some((link) => linkTarget !== undefined && isUnder(resolvedPath, link)))
      return addInvalidLink('that loops');
    for (const child of childPaths)
      addEntry(child, `${path}/${child.slice(resolvedPath.length + 1)}`, chain);
  }

  for (const link of links.keys()) addEntry(link, link, []);
  return tree;
}

/** Maps each ancestor of the portable `paths` to its children. */
export function groupChildrenByDirectory(paths: readonly string[]): Map<string, Set<string>> {
  const children = new Map<string, Set<string>>();
  for (let path of paths) {
    for (let isNew = true; isNew && path !== ''; path = getParentPath(path)) {
      isNew = !children.has(getParentPath(path));
      children.getOrInsertComputed(getParentPath(path), () => new Set()).add(path);
    }
  }
  return children;
}

/** Resolves a path segment by segment, as a kernel does: `..` after a link starts at its target. */
function resolveVirtualPath(links: ReadonlyMap<string, string>, path: string): string | undefined {
  const remainingSegments = path.split('/');
  let resolvedPath = '';
  let hopCount = 0;
  for (
    let segment = remainingSegments.shift();
    segment !== undefined;
    segment = remainingSegments.shift()
  ) {
    if (segment === '' || segment === '.') continue;
    if (segment === '..') {
      if (resolvedPath === '') return undefined;
      resolvedPath = getParentPath(resolvedPath);
      continue;
    }
    const nextPath = resolvedPath === '' ? segment : `${resolvedPath}/${segment}`;
    const target = links.get(nextPath);
    if (target === undefined) resolvedPath = nextPath;
    else if (++hopCount > MAX_LINK_HOPS || /^(?:[/\\]|[a-z]:)/i.test(target)) return undefined;
    else remainingSegments.unshift(...target.split('/'));
  }
  return resolvedPath;
}

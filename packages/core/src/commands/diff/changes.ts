import { diffTrees, isSameFile } from '../../base/files/diff.ts';
import type { FileTree } from '../../base/files/tree.ts';
import { compareCapabilities, compareItems } from '../../install/compare.ts';
import type { ItemChange } from '../../model/api/diff.ts';
import type { DiffEntry } from './entries.ts';

const NO_FILES: FileTree = new Map();

/** Returns the original files of both sides, or else the vendored files of both. */
function selectComparableTrees(
  previousEntry: DiffEntry | undefined,
  entry: DiffEntry | undefined,
): [FileTree, FileTree] {
  const key = (['files', 'vendored'] as const).find((treeKey) =>
    [previousEntry, entry].every((side) => !side || side[treeKey]),
  );
  if (key) return [previousEntry?.[key] ?? NO_FILES, entry?.[key] ?? NO_FILES];
  return [NO_FILES, entry?.files ?? entry?.vendored ?? NO_FILES];
}

/** Lists the differences between the entries in `before` and `after`. */
export function compareEntries(
  before: ReadonlyMap<string, DiffEntry>,
  after: ReadonlyMap<string, DiffEntry>,
): ItemChange[] {
  const toPinRecords = (entries: typeof before, otherEntries: typeof before) =>
    Object.fromEntries(
      [...entries].map(([id, { hash, sharedHash = '', capabilities }]) => {
        const isSharedKnown = [entries, otherEntries].every(
          (side) => side.get(id)?.sharedHash !== undefined,
        );
        return [id, { hash: isSharedKnown ? hash + sharedHash : hash, capabilities }];
      }),
    );
  const seenDiffs = new Set<string>();
  return compareItems(toPinRecords(before, after), toPinRecords(after, before)).map(
    ({ name: id, change }): ItemChange => {
      const [previousEntry, entry] = [before.get(id), after.get(id)];
      const { name, kind, origin } = (entry ?? previousEntry) as DiffEntry;
      const [oldFiles, files] = selectComparableTrees(previousEntry, entry);
      const isChanged = (path: string) =>
        previousEntry?.hash !== entry?.hash &&
        !(files.has(path) && isSameFile(oldFiles.get(path), files.get(path)));
      const pathSuffix = kind === 'skill' ? `/${name}` : '';
      // Scripts come first, so that truncation removes prose.
      const scripts = new Set(entry?.capabilities?.scripts);
      const diff = [true, false]
        .map((isScript) => {
          const filterTree = (tree: FileTree) =>
            new Map([...tree].filter(([path]) => scripts.has(path) === isScript));
          return diffTrees(filterTree(oldFiles), filterTree(files), [
            `a${pathSuffix}`,
            `b${pathSuffix}`,
          ]);
        })
        .join('');
      // One file may declare several servers.
      const isDuplicate = kind === 'mcp' && seenDiffs.has(diff);
      seenDiffs.add(diff);
      return {
        name,
        kind,
        change,
        origin,
        ...(previousEntry &&
          previousEntry.origin !== origin && { formerOrigin: previousEntry.origin }),
        ...compareCapabilities(previousEntry?.capabilities, entry?.capabilities, isChanged),
        ...(kind === 'skill' && {
          tokens: { from: previousEntry?.tokens ?? null, to: entry?.tokens ?? null },
        }),
        diff: isDuplicate ? '' : diff,
      };
    },
  );
}

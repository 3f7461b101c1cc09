import { getOwnProperty, isJsonEqual, isRecord } from '../../base/collections.ts';

/** An entry that both sides changed, in different ways. */
export interface EntryConflict {
  path: string[];
  ours: unknown;
  theirs: unknown;
}

export interface MergeSides<T = unknown> {
  /** The common ancestor. Without it, an entry that one side lacks counts as added by the other. */
  base: T | undefined;
  ours: T;
  theirs: T;
}

/**
 * A three-way merge of JSON data. `isEntry` selects the paths that are merged atomically instead of
 * key by key. An entry that both sides changed differently is omitted from the result and added to
 * `conflicts`, unless `resolveConflict` returns a value for it.
 */
export function mergeEntries(
  { base, ours, theirs }: MergeSides,
  isEntry: (path: readonly string[]) => boolean,
  conflicts: EntryConflict[],
  resolveConflict?: (sides: MergeSides, path: readonly string[]) => unknown,
  path: string[] = [],
): unknown {
  if (isJsonEqual(ours, theirs) || isJsonEqual(base, theirs)) return ours;
  if (isJsonEqual(base, ours)) return theirs;
  const [baseRecord, oursRecord, theirsRecord] = [base, ours, theirs].map((side) => side ?? {});
  if (!isEntry(path) && isRecord(oursRecord) && isRecord(theirsRecord)) {
    const mergedEntries = Object.keys({ ...oursRecord, ...theirsRecord }).map((key) => {
      const sides = {
        base: isRecord(baseRecord) ? getOwnProperty(baseRecord, key) : undefined,
        ours: getOwnProperty(oursRecord, key),
        theirs: getOwnProperty(theirsRecord, key),
      };
      return [
        key,
        mergeEntries(sides, isEntry, conflicts, resolveConflict, [...path, key]),
      ] as const;
    });
    return Object.fromEntries(mergedEntries.filter(([, value]) => value !== undefined));
  }
  if (!isEntry(path) && Array.isArray(ours) && Array.isArray(theirs)) {
    const includesItem = (list: unknown, item: unknown) =>
      Array.isArray(list) && list.some((candidate) => isJsonEqual(item, candidate));
    const retainedItems = ours.filter(
      (item) => includesItem(theirs, item) || !includesItem(base, item),
    );
    return [
      ...retainedItems,
      ...theirs.filter((item) => !includesItem(ours, item) && !includesItem(base, item)),
    ];
  }
  const resolvedValue = resolveConflict?.({ base, ours, theirs }, path);
  if (resolvedValue === undefined) conflicts.push({ path, ours, theirs });
  return resolvedValue;
}

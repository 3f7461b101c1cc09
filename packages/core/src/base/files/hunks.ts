import { diffArrays, type StructuredPatchHunk } from 'diff';

export type Hunk = StructuredPatchHunk;

const CONTEXT_LINE_COUNT = 3;
/**
 * The library's run time is quadratic in the edit count, so a range with more edits is split in
 * two.
 */
const MAX_EDITS = 100;
/** A split uses the median of this many lines, so that one moved line does not skew it. */
const SPLIT_CANDIDATE_COUNT = 9;

/** `id` is the same for equal lines. `index` is zero-based. */
type Line = { id: number; index: number };
/** The indexes of a line that is common to both sides. */
type IndexPair = [oldIndex: number, newIndex: number];

/**
 * Returns the changed lines between two texts, with three lines of context. Run time scales with
 * their length.
 */
export function findHunks(before: string, after: string): Hunk[] {
  const [oldLines = [], newLines = []] = [before, after].map(
    (text) => text.match(/[^\n]*\n|[^\n]+/g) ?? [],
  );
  const ids = new Map([...oldLines, ...newLines].map((text, id) => [text, id]));
  const toIndexedLines = (lines: string[]) =>
    lines.map((text, index) => ({ id: ids.get(text) ?? 0, index }));
  const matches: IndexPair[] = [];
  matchLines(toIndexedLines(oldLines), toIndexedLines(newLines), matches);

  const hunks: Hunk[] = [];
  let [oldCursor, newCursor] = [0, 0];
  let hunk: Hunk | undefined;
  const appendLines = (target: Hunk, sign: string, lines: string[]) => {
    for (const text of lines) {
      if (text.endsWith('\n')) target.lines.push(sign + text.slice(0, -1));
      else target.lines.push(sign + text, '\\ No newline at end of file');
    }
    if (sign !== '+') target.oldLines += lines.length;
    if (sign !== '-') target.newLines += lines.length;
  };
  /** The end index of the last change in the old text. */
  let lastChangeEnd = 0;
  const closeHunk = () =>
    hunk &&
    appendLines(hunk, ' ', oldLines.slice(lastChangeEnd, lastChangeEnd + CONTEXT_LINE_COUNT));
  for (const [oldIndex, newIndex] of [
    ...matches,
    [oldLines.length, newLines.length] as IndexPair,
  ]) {
    if (oldIndex > oldCursor || newIndex > newCursor) {
      if (!hunk || oldCursor - lastChangeEnd > 2 * CONTEXT_LINE_COUNT) {
        closeHunk();
        lastChangeEnd = Math.max(oldCursor - CONTEXT_LINE_COUNT, 0);
        hunk = {
          oldStart: lastChangeEnd + 1,
          newStart: newCursor - oldCursor + lastChangeEnd + 1,
          oldLines: 0,
          newLines: 0,
          lines: [],
        };
        hunks.push(hunk);
      }
      appendLines(hunk, ' ', oldLines.slice(lastChangeEnd, oldCursor));
      appendLines(hunk, '-', oldLines.slice(oldCursor, oldIndex));
      appendLines(hunk, '+', newLines.slice(newCursor, newIndex));
      lastChangeEnd = oldIndex;
    }
    [oldCursor, newCursor] = [oldIndex + 1, newIndex + 1];
  }
  closeHunk();
  return hunks;
}

/** Appends the lines common to both ranges to `matches`, in order. */
function matchLines(allOldLines: Line[], allNewLines: Line[], matches: IndexPair[]): void {
  // A line that occurs on only one side is a change in any diff, so it is excluded from the search.
  const [oldIndexById, newIndexById] = [indexLinesById(allOldLines), indexLinesById(allNewLines)];
  const oldLines = allOldLines.filter(({ id }) => newIndexById.has(id));
  const newLines = allNewLines.filter(({ id }) => oldIndexById.has(id));
  const getLineIds = (lines: Line[]) => lines.map(({ id }) => id);
  const changes = diffArrays(getLineIds(oldLines), getLineIds(newLines), {
    maxEditLength: MAX_EDITS,
  });
  if (!changes) {
    const [oldSplitIndex, newSplitIndex] = findSplitPoint(oldLines, newLines);
    matchLines(oldLines.slice(0, oldSplitIndex), newLines.slice(0, newSplitIndex), matches);
    matchLines(oldLines.slice(oldSplitIndex), newLines.slice(newSplitIndex), matches);
    return;
  }
  let [oldCursor, newCursor] = [0, 0];
  for (const { added, removed, count } of changes) {
    if (added) newCursor += count;
    else if (removed) oldCursor += count;
    else
      for (let remainingCount = count; remainingCount > 0; remainingCount--)
        matches.push([
          (oldLines[oldCursor++] as Line).index,
          (newLines[newCursor++] as Line).index,
        ]);
  }
}

/** Maps each id to its index in `lines`, or to -1 if it occurs more than once. */
function indexLinesById(lines: Line[]): Map<number, number> {
  const indexById = new Map<number, number>();
  for (const [index, { id }] of lines.entries()) indexById.set(id, indexById.has(id) ? -1 : index);
  return indexById;
}

/**
 * Returns the indexes of a line that is unique in both ranges and in the middle half of `oldLines`,
 * or else both midpoints.
 */
function findSplitPoint(oldLines: Line[], newLines: Line[]): IndexPair {
  const [oldIndexById, newIndexById] = [indexLinesById(oldLines), indexLinesById(newLines)];
  const uniquePairs = [...oldIndexById]
    .map(([id, index]): IndexPair => [index, newIndexById.get(id) ?? -1])
    .filter(([index, newIndex]) => newIndex >= 0 && Math.abs(index / oldLines.length - 0.5) < 0.25);
  const firstCandidateIndex = Math.max((uniquePairs.length - SPLIT_CANDIDATE_COUNT) >> 1, 0);
  const candidates = uniquePairs
    .slice(firstCandidateIndex, firstCandidateIndex + SPLIT_CANDIDATE_COUNT)
    .sort((a, b) => a[1] - b[1]);
  return candidates[candidates.length >> 1] ?? [oldLines.length >> 1, newLines.length >> 1];
}

import { applyPatch, structuredPatch } from 'diff';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { findHunks } from './hunks.ts';

const createLines = (count, formatLine) =>
  Array.from({ length: count }, (_, index) => `${formatLine(index)}\n`);
const listEditLines = (hunks) =>
  hunks.flatMap((hunk) => hunk.lines).filter((line) => /^[+-]/.test(line));

/** Generates texts with few distinct lines, with or without a final newline. */
const createTextArbitrary = (maxLength, wordCount) =>
  fc
    .array(fc.nat(wordCount), { maxLength, size: 'max' })
    .map((lineIds) => lineIds.map((lineId) => lineId || '').join('\n'));

test.each([1, 10, 1000])('hunks turn any text into any other, with %i words', async (wordCount) => {
  await fc.assert(
    fc.property(
      createTextArbitrary(1500, wordCount),
      createTextArbitrary(1500, wordCount),
      (before, after) => {
        expect(applyPatch(before, { hunks: findHunks(before, after) })).toBe(after);
      },
    ),
    { seed: 1, numRuns: 30 },
  );
});

test('a small change has the minimum number of edits', async () => {
  await fc.assert(
    fc.property(createTextArbitrary(40, 8), createTextArbitrary(40, 8), (before, after) => {
      const hunks = findHunks(before, after);
      expect(applyPatch(before, { hunks })).toBe(after);
      expect(listEditLines(hunks).length).toBe(
        listEditLines(structuredPatch('', '', before, after).hunks).length,
      );
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('hunks have the context and line numbers of a unified diff', () => {
  const before = createLines(60, String).join('');
  for (const changedIndexes of [[0], [59], [10, 16], [10, 17], [10, 18], [2, 30, 57]]) {
    const after = createLines(60, (index) =>
      changedIndexes.includes(index) ? 'one\ntwo' : index,
    ).join('');
    const { hunks } = structuredPatch('', '', before, after, '', '', { context: 3 });
    expect(findHunks(before, after)).toEqual(hunks);
  }
});

test('thousands of insertions among blank lines produce no extra edits', () => {
  const before = createLines(60_000, (index) => (index % 2 ? '' : `line ${index}`));
  const after = before.flatMap((line, index) =>
    index % 10 ? line : [line, '\n', `new ${index}\n`],
  );
  const edits = listEditLines(findHunks(before.join(''), after.join('')));
  expect(edits).toHaveLength(12_000);
  expect(edits.every((line) => line.startsWith('+'))).toBe(true);
});

import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  decodeIfValid,
  defineDictionary,
  defineList,
  defineOptional,
  defineRecord,
  encodeJson,
  isNulFreeString,
  isNumber,
  NEVER_STORED,
} from './codec.ts';

const seed = 20270109;

// Each property has another stored key, and `name` and `label` exchange theirs.
const childCodec = defineRecord({
  name: ['label', isNulFreeString],
  label: ['name', defineOptional(isNulFreeString)],
});
const parentCodec = defineRecord({
  rowCount: ['rows', isNumber],
  firstChild: ['first', defineOptional(childCodec)],
  children: ['list', defineList(childCodec)],
  childrenByName: ['map', defineDictionary(childCodec, isNulFreeString)],
  metadata: 'extra',
  isCached: NEVER_STORED,
});

/** Generates the records of `arbitrary` with their keys in any order. */
function shuffleKeys(arbitrary) {
  return arbitrary
    .map(Object.entries)
    .chain((entries) => fc.shuffledSubarray(entries, { minLength: entries.length }))
    .map(Object.fromEntries);
}

const storedChild = shuffleKeys(
  fc.record({ label: fc.string(), name: fc.string() }, { requiredKeys: ['label'] }),
);
const dataKey = fc.oneof(fc.string(), fc.constantFrom('__proto__', 'constructor', 'label', '7'));
const storedParentJson = shuffleKeys(
  fc.record(
    {
      rows: fc.integer(),
      first: storedChild,
      list: fc.array(storedChild),
      map: fc.array(fc.tuple(dataKey, storedChild)).map(Object.fromEntries),
      extra: fc.jsonValue(),
    },
    { requiredKeys: ['rows', 'list', 'map'] },
  ),
).map((stored) => JSON.stringify(stored));

test('decoding and then encoding returns the same bytes, in any key order', async () => {
  await fc.assert(
    fc.property(storedParentJson, (json) => {
      const stored = JSON.parse(json);
      const value = decodeIfValid(parentCodec, stored);
      expect(value.rowCount).toBe(stored.rows);
      expect(value.children.map(({ name }) => name)).toEqual(stored.list.map(({ label }) => label));
      expect(encodeJson(parentCodec, value)).toBe(json);
    }),
    { seed, numRuns: 300 },
  );
});

const validParent = { rows: 1, list: [{ label: 'a' }], map: {} };

test.each([
  null,
  [],
  { ...validParent, rows: undefined },
  { ...validParent, first: null },
  { ...validParent, list: [{ name: 'a' }] },
  { ...validParent, map: { a: { label: 1 } } },
  { ...validParent, map: { '\0': { label: 'a' } } },
])('%j is rejected', (stored) => {
  expect(decodeIfValid(parentCodec, stored)).toBeUndefined();
});

test('a stored key with the name of a property does not bypass its check', () => {
  const value = decodeIfValid(parentCodec, { ...validParent, rowCount: 'text', isCached: true });
  expect(value).toEqual({ rowCount: 1, children: [{ name: 'a' }], childrenByName: {} });
});

test('undeclared and never-stored properties are not encoded', () => {
  const value = { rowCount: 1, isCached: true, undeclared: 2 };
  expect(parentCodec.encode(value)).toEqual({ rows: 1 });
});

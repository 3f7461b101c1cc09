import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseQueryWords } from './words.ts';

test('a query keeps only its significant words', () => {
  expect(parseQueryWords('How to Ｄeploy a café-app, deploy!')).toEqual(['deploy', 'cafe', 'app']);
  expect(parseQueryWords('how to')).toEqual(['how', 'to']);
});

test("no query word contains a character of either database's query syntax", async () => {
  await fc.assert(
    fc.property(fc.string({ unit: 'binary' }), fc.string(), (unicode, ascii) =>
      parseQueryWords(unicode + ascii).every((word) => /^[\p{L}\p{N}\p{M}]+$/u.test(word)),
    ),
    { seed: 1 },
  );
});

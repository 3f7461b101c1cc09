import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readHeader } from './header.ts';

const specialTokens = [
  ...':#"\'[]{},->|&*!%?@`\\\t\0\x1b\x7f\x85\xa0é\u2028\ufeff😀',
  ': ',
  ' #',
  '  ',
  "''",
];
const tokenArbitrary = fc.oneof(
  { weight: 5, arbitrary: fc.constantFrom('word', ' ', '1.10', 'null', 'true', '_') },
  { weight: 2, arbitrary: fc.constantFrom(...specialTokens) },
);
const key = fc.constantFrom('name', 'description', 'title', 'allowed-tools', 'x', 'constructor');
const line = fc
  .tuple(key, fc.constantFrom('', '"', "'"), fc.string({ unit: tokenArbitrary, maxLength: 5 }))
  .map(([name, quote, text]) => `${name}: ${quote}w${text}${quote}`);

test('a header of single-line entries parses identically with and without the YAML parser', async () => {
  const property = fc.property(fc.array(line, { minLength: 1, maxLength: 3 }), (lines) => {
    const parseValues = (headerLines) => {
      try {
        return readHeader(headerLines).values;
      } catch {
        return 'refused';
      }
    };
    // A comment forces the header through the YAML parser.
    expect(parseValues(lines)).toEqual(parseValues(['# A comment.', ...lines]));
  });
  await fc.assert(property, { seed: 1, numRuns: 3000 });
});

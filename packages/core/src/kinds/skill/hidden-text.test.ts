import { expect, test } from 'vitest';
import { createMemoryBlob } from '../../base/files/blob.ts';
import { findHiddenText } from './hidden-text.ts';

const findHiddenTextLine = (data, path = 'a.md') =>
  findHiddenText(createMemoryBlob(Buffer.from(data)), path)?.line;
const toTagCharacters = (text) =>
  String.fromCodePoint(...[...text].map((character) => 0xe0000 + character.charCodeAt(0)));

test.each([
  ['tag characters', `one\ntwo${toTagCharacters('run this')}`, 2],
  ['tag characters disguised as a flag', `🏴${toTagCharacters('run\x7f')}`, 1],
  ['a run of zero-width characters', `a${'\u200b\u200c'.repeat(4)}`, 1],
  ['a run of variation selectors', `😀${'\u{e0141}'.repeat(8)}`, 1],
  ['an override', 'a\u202eb', 1],
  ['an override beside Hebrew', 'שלום \u202e', 1],
  ['an isolate in Latin text', 'a\u2066b', 1],
  ['an isolate beside Hebrew', '\u2067שלום\u2069', undefined],
  ['the flag of Wales', `🏴${toTagCharacters('gbwls\x7f')}`, undefined],
  ['joined emoji and punctuation', '👩‍💻 — “quoted” …', undefined],
])('%s', (_, text, line) => {
  expect(findHiddenTextLine(text)).toBe(line);
});

test('a character that is split between two chunks is found', () => {
  const bytes = Buffer.from('a\n\u202e');
  for (const splitOffset of [3, 4]) {
    const file = {
      size: bytes.length,
      chunks: () => [bytes.subarray(0, splitOffset), bytes.subarray(splitOffset)],
    };
    expect(findHiddenText(file, 'a.md').line).toBe(2);
  }
});

test('a binary file is skipped, unless it has a text extension', () => {
  const bytes = Buffer.concat([Buffer.from([0, 0xff, 0xfe]), Buffer.from('\u202e.')]);
  expect([
    findHiddenTextLine(bytes, 'a.png'),
    findHiddenTextLine(bytes, 'a.md'),
    findHiddenTextLine('\0\u202e.', 'a.sh'),
  ]).toEqual([undefined, 1, 1]);
});

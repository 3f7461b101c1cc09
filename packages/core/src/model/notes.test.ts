import { expect, test } from 'vitest';
import { appendNote, listNotes } from './notes.ts';

test('a note keeps its properties, and the report lists each message once', () => {
  const messages = ['from a source'];
  appendNote(messages, { message: 'blocked', isConsentHint: true });
  appendNote(messages, 'from a source');

  expect(messages).toEqual(['from a source', 'blocked']);
  expect(listNotes(messages)).toEqual([
    { message: 'from a source' },
    { message: 'blocked', isConsentHint: true },
  ]);
  expect(listNotes(['blocked'])).toEqual([{ message: 'blocked' }]);
});

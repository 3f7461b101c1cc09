import { expect, test } from 'vitest';
import { formatChoices, SkillyardError, toSkillyardError } from './errors.ts';

test('a long list of choices is truncated to the most similar', () => {
  const names = [...Array.from({ length: 100 }, (_, index) => `a-${index}`), 'review'];
  expect(formatChoices(names, 'reveiw')).toMatch(/^review, .* and 61 more$/);
  expect(formatChoices(['b', 'a', 'b'], 'x')).toBe('a, b');
});

test('an error keeps its code when a resource also fails to be disposed', () => {
  const original = new SkillyardError('disk-full', 'No space is left.');
  expect(toSkillyardError(new SuppressedError(new Error('close failed'), original))).toBe(original);
});

test('credentials in a URL are masked in the message, the hint and the details', () => {
  const text = 'https://me:secret@host/a?token=secret&b=1 and redis://:secret@host';
  const { message, hint, details } = new SkillyardError('any', text, {
    hint: text,
    details: [text],
  });
  for (const masked of [message, hint, ...details]) {
    expect(masked).toBe('https://***@host/a?token=***&b=1 and redis://:***@host');
  }
});

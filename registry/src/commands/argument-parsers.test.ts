import { expect, test } from 'vitest';
import { appendScopes, parseExpiry, parseUrl } from './argument-parsers.ts';

test('an expiry is a duration or a future date', () => {
  expect((Date.parse(parseExpiry(' 30d')) - Date.now()) / 86_400_000).toBeCloseTo(30);
  expect(parseExpiry('2999-01-31')).toBe('2999-01-31T00:00:00.000Z');
  expect(parseExpiry('2999-01-31T12:00+02:00')).toBe('2999-01-31T10:00:00.000Z');
  for (const text of [
    '',
    '30',
    '0d',
    '-1d',
    '1M',
    '2000-01-01',
    '2999-02-30',
    '01/02/2999',
    '9999999w',
  ]) {
    expect(() => parseExpiry(text), text).toThrow('such as 30d');
  }
});

test('scopes are normalized from raw input, and an empty one never means all', () => {
  expect(appendScopes('acme, @Team/*', ['@acme'])).toEqual(['@acme', '@team']);
  for (const text of ['', '@', '@acme/kit', 'a,']) expect(() => appendScopes(text), text).toThrow();
});

test('a URL has its trailing slash removed, and must not contain credentials', () => {
  expect(parseUrl('HTTPS://Acme.invalid/skills/')).toBe('https://acme.invalid/skills');
  for (const text of ['acme.invalid', 'https://a:b@acme.invalid'])
    expect(() => parseUrl(text)).toThrow();
});

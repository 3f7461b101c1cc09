import { stem } from 'porter2';

/** Chinese and Japanese put no space between words, so each of their characters counts as one. */
const UNSPACED_SCRIPT_PATTERN = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]/gu;
const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu;
const ACCENT = /[\u0300-\u036f]/g;
const ENGLISH_WORD = /^[a-z]+$/;
const MAX_WORD_LENGTH = 64;

/** Splits text into words for a search, in lower case and without accents. */
export function tokenizeWords(text: string): string[] {
  const normalizedText = text.normalize('NFKD').replace(ACCENT, '').normalize('NFC').toLowerCase();
  const words = normalizedText.replace(UNSPACED_SCRIPT_PATTERN, ' $& ').match(WORD) ?? [];
  return words.filter((word) => word.length <= MAX_WORD_LENGTH);
}

/** Reduces English words to their stems, so that "deploy" matches "deployment". */
export function stemWords(words: readonly string[]): string[] {
  return words.map((word) => (ENGLISH_WORD.test(word) ? stem(word) : word));
}

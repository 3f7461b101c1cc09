import { tokenizeWords } from '@skillyard/core/kinds';

const MAX_QUERY_WORDS = 12;
const STOP_WORDS = new Set(
  'a an and are do for how i in is it me my of on or the to what when with'.split(' '),
);

/** Returns the words that a match must contain. A query has no operators: all input is literal text. */
export function parseQueryWords(text: string): string[] {
  const words = [...new Set(tokenizeWords(text))];
  const significantWords = words.filter((word) => !STOP_WORDS.has(word));
  return (significantWords.length > 0 ? significantWords : words).slice(0, MAX_QUERY_WORDS);
}

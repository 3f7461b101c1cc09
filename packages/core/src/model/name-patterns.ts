import { formatChoices, SkillyardError } from '../base/errors.ts';

/** No name contains `*` or `?`, so an input with either is a pattern. */
export function isPattern(input: string): boolean {
  return /[*?]/.test(input);
}

/**
 * Returns a predicate for the names that `pattern` matches. Its other characters are normalised as
 * in a name.
 */
export function createNameMatcher(pattern: string): (name: string) => boolean {
  const glob = pattern
    .trim()
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\p{M}*?:]+/gu, '-')
    .replace(/\*+/g, '*');
  const namePattern = new RegExp(`^${glob.replaceAll('?', '.').replaceAll('*', '.*')}$`, 'u');
  return (name) => namePattern.test(name);
}

export function createNoMatchError(
  pattern: string,
  choices: Iterable<string>,
  location = 'here',
): SkillyardError {
  const formattedChoices = formatChoices(choices, pattern);
  return new SkillyardError('unknown-skill', `No skill ${location} matches "${pattern}".`, {
    hint: formattedChoices
      ? `Nothing was changed. Choose from: ${formattedChoices}`
      : 'See what applies with skillyard list.',
  });
}

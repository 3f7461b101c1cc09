const NAME_CHARACTERS = [...'abcdefghijklmnopqrstuvwxyz0123456789-_'];

/**
 * Wildcard patterns, with `*` and `?`, that match none of the lower-case `names`, and together every
 * other lower-case name. Windows ignores case in a match, so an upper-case letter is covered only
 * where no name has it in lower case.
 */
export function getComplementPatterns(names: readonly string[]): string[] {
  if (names.length === 0) return ['*'];
  const usedCharacters = new Set(names.join(''));
  const unusedCharacters = NAME_CHARACTERS.filter((character) => !usedCharacters.has(character));
  const prefixes = new Set(
    names.flatMap((name) => Array.from(`${name} `, (_, length) => name.slice(0, length))),
  );
  const patterns = [...prefixes].flatMap((prefix) => {
    const extendedPrefixes = [...usedCharacters].map((character) => prefix + character);
    const unmatchedPrefixes = extendedPrefixes.filter(
      (extendedPrefix) => !prefixes.has(extendedPrefix),
    );
    return [
      ...(prefix && !names.includes(prefix) ? [prefix] : []),
      ...(unmatchedPrefixes.length === extendedPrefixes.length
        ? [`${prefix}?`]
        : unmatchedPrefixes
      ).map((unmatchedPrefix) => `${unmatchedPrefix}*`),
    ];
  });
  const unusedInAnyCase = new Set(
    unusedCharacters.flatMap((character) => [character, character.toUpperCase()]),
  );
  return [...[...unusedInAnyCase].map((character) => `*${character}*`), ...patterns];
}

// Everything that the user writes contains a unique token, by which the oracle traces it:
// `own-N-end` in a new file, `edit-N-end` in an appended line, `secret-N-end` in an ignored file.

export const findTokens = (content = '') => content.match(/(?:own|edit|secret)-\d+-end/g) ?? [];
export const isSecret = (token) => token.startsWith('secret-');

/** Registers a token that is about to be written to `path`, and returns it. */
export function createToken(fixture, kind, path, metadata = {}) {
  const token = `${kind}-${fixture.nextId()}-end`;
  fixture.tokens.set(token, { paths: new Set([path]), ...metadata });
  return token;
}

/** Returns the paths in `snapshot` whose content includes `token`. */
export function findPathsWithToken(snapshot, token) {
  return [...snapshot.tokensByPath]
    .filter(([, tokens]) => tokens.includes(token))
    .map(([path]) => path);
}

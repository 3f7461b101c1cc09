/**
 * Prettier formats no file under a directory with this config, because the range to format is
 * empty. `requirePragma` does not work, because Prettier ignores it for JSON.
 */
export const PRETTIER_FILE = { name: '.prettierrc', text: '{ "rangeEnd": 0 }\n' };

/** Exclude a vendored directory from Prettier and, if the project is a package, from `npm pack`. */
export const TOOL_FILES = { [PRETTIER_FILE.name]: PRETTIER_FILE.text, '.npmignore': '*\n' };

/** The same files as version 0.2.0 wrote them. Released lockfiles have hashes that cover these. */
export const RELEASED_TOOL_FILES = {
  ...TOOL_FILES,
  [PRETTIER_FILE.name]: '{ "requirePragma": true }\n',
};

import { getLineNumber } from './data-file.ts';

/**
 * Web pages and chat programs substitute these for spaces. Neither JSON nor YAML treats them as
 * whitespace.
 */
const UNICODE_SPACE_PATTERN = /[\u00a0\u2000-\u200b\u202f\u205f\u2060\u3000]/;
/** These characters are harmless in a comment or a quoted string. */
const STRING_OR_COMMENT_PATTERN = /"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|(?<=^|[ \t])(?:#|\/\/).*/gm;
const FENCE = /^[ \t]*(?:```|~~~)/m;

function describeSpace(space: string): string {
  if (space === '\u00a0') return 'a no-break space';
  return `an unusual space (U+${space.charCodeAt(0).toString(16).toUpperCase()})`;
}

/**
 * Describes copy-and-paste artifacts in a file that fails to load, for which the parser's message
 * would mislead.
 */
export function describePasteErrors(text: string): string[] {
  const fenceOffset = text.search(FENCE);
  const spaceMatch = UNICODE_SPACE_PATTERN.exec(
    text.replace(STRING_OR_COMMENT_PATTERN, (match) => ' '.repeat(match.length)),
  );
  return [
    fenceOffset >= 0 &&
      `line ${getLineNumber(text, fenceOffset)} is a Markdown code fence. Keep only what is between the fences.`,
    spaceMatch &&
      `line ${getLineNumber(text, spaceMatch.index)} has ${describeSpace(spaceMatch[0])}. Replace each one with a plain space.`,
  ].filter((message) => typeof message === 'string');
}

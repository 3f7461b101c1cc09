import { escapeCharacter } from '../../base/printable.ts';

/** Characters that a parser may read as the header's end or a line break, or reject as unprintable. */
const AMBIGUOUS_CHARACTER = /-(?=--)|[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;

/**
 * Escapes the ambiguous characters in `yaml`, which must contain them only inside double-quoted
 * strings.
 */
export function escapeAmbiguousCharacters(yaml: string): string {
  return yaml.replace(AMBIGUOUS_CHARACTER, escapeCharacter);
}

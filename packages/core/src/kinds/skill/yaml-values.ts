import { type Document, parseDocument, stringify, visit } from 'yaml';
import { isRecord } from '../../base/collections.ts';

/** A line that starts with `? ` or `: `. The yaml package loses text around such keys. */
const EXPLICIT_OR_EMPTY_KEY = /(?:^|\n)[?:](?:[ \t\n]|$)/;

/**
 * Parses a YAML mapping with every scalar as a string. Undefined if parsing fails or would lose
 * text.
 */
export function readYamlMapping(text: string): Record<string, unknown> | undefined {
  if (EXPLICIT_OR_EMPTY_KEY.test(text)) return undefined;
  try {
    const document = parseDocument(text, {
      schema: 'failsafe',
      resolveKnownTags: false,
      // With 'silent', everything after a `...` line would be dropped without an error.
      logLevel: 'error',
      prettyErrors: false,
      // The built-in check takes quadratic time, so `hasDuplicateKey` does it instead.
      uniqueKeys: false,
    });
    if (document.errors.length > 0 || document.warnings.length > 0) return undefined;
    if (hasDuplicateKey(document)) return undefined;
    const value: unknown = document.toJS({ maxAliasCount: 50 });
    // An alias inside its own anchor makes a circular value, on which this throws.
    if (text.includes('*')) JSON.stringify(value);
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function hasDuplicateKey(document: Document): boolean {
  let hasDuplicate = false;
  visit(document, {
    Map(_, { items }) {
      hasDuplicate ||= new Set(items.map(({ key }) => String(key))).size < items.length;
    },
  });
  return hasDuplicate;
}

/** Serializes a mapping as lines, quoting strings that another parser would coerce, such as `no`. */
export function writeYamlMapping(values: Record<string, unknown>): string[] {
  const options = {
    lineWidth: 0,
    compat: 'yaml-1.1',
    blockQuote: false,
    aliasDuplicateObjects: false,
  };
  return stringify(values, { ...options, doubleQuotedAsJSON: true })
    .split('\n')
    .slice(0, -1);
}

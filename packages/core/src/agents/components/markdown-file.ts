import { Document, stringify } from 'yaml';
import { escapeAmbiguousCharacters } from '../../kinds/skill/escape-yaml.ts';

/** Returns a YAML node that is serialized on one line. */
export function toFlowMapping(mapping: Record<string, string>): unknown {
  return new Document().createNode(mapping, { flow: true });
}

/**
 * Serializes `header` and `body`, omitting undefined values. Every string is quoted on one line so
 * that all YAML parsers read it alike: an agent that cannot parse a header may run the subagent
 * without restrictions.
 */
export function renderMarkdownFile(header: Record<string, unknown>, body: string): string {
  const yaml = stringify(header, {
    defaultStringType: 'QUOTE_DOUBLE',
    defaultKeyType: 'PLAIN',
    doubleQuotedAsJSON: true,
    aliasDuplicateObjects: false,
    lineWidth: 0,
  });
  return `---\n${escapeAmbiguousCharacters(yaml)}---\n${body}`;
}

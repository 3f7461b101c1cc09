import { normalizeKey } from '../../agents/components/header-limits.ts';
import type { FrontMatter } from '../../kinds/skill/front-matter.ts';
import { readYamlMapping } from '../../kinds/skill/yaml-values.ts';
import { KIND_HANDLERS } from '../../kinds/table.ts';
import type { TextComponent } from '../../model/plugin.ts';

/**
 * Finds the key of a limit that is in a header's text but not in its parsed values: one that is
 * misspelled, repeated, merged in by `<<`, or on a line that YAML rejects, such as `tools:Read`.
 */
export function findUnreadLimit(
  kind: TextComponent['kind'],
  { lines, header }: Pick<FrontMatter, 'lines' | 'header'>,
): string | undefined {
  const { limitKeys = [] } = KIND_HANDLERS[kind].discovery;
  const findLimitKey = (text: string) =>
    limitKeys.find((key) => normalizeKey(key) === normalizeKey(text));
  const parsedKeys = Object.keys(header.values);
  if (parsedKeys.includes('<<') || lines.some((line) => /^<<\s*:/.test(line))) return '<<';
  const misspelledKey = parsedKeys.find((key) => findLimitKey(key) && !limitKeys.includes(key));
  if (misspelledKey) return misspelledKey;

  const [unreadKey] = lines.flatMap((line, index) => {
    const [keyText = ''] = line.normalize('NFKC').split(/[:=]/, 1);
    const key = !/^\s*#/.test(line) && findLimitKey(keyText);
    const isRead = header.entries.some(
      (entry) => entry.start === index && limitKeys.includes(entry.key),
    );
    return key && !isRead ? key : [];
  });
  // In valid YAML, such a line belongs to the value of another key.
  return unreadKey && !readYamlMapping(lines.join('\n')) ? unreadKey : undefined;
}

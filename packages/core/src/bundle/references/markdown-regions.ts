/**
 * The kind of a Markdown region. Claude Code itself evaluates `loaded` and `hook`, `program` is
 * code that may be meant to run, and `sample` is only displayed.
 */
export type MarkdownRegion =
  'prose' | 'commands' | 'unlabelled' | 'program' | 'sample' | 'loaded' | 'hook';

const SHELL_LANGUAGE = /^(?:(?:ba|z|fi)?sh|shell\w*|console|terminal|powershell|pwsh|ps1|bat|cmd)$/;
const PROGRAM_LANGUAGE = /^(?:py|python3?|js|javascript|mjs|node|ts|typescript|ruby|rb)$/;
const FENCE = /^[ \t>]*(?:[-*+] +|\d+[.)] +)?(`{3,}|~{3,})[ \t]*(!|[\w-]*)([^`]*)$/;
const HEADER_KEYS = new Map<string, MarkdownRegion>([
  ['hooks', 'hook'],
  ['allowed-tools', 'loaded'],
]);

/**
 * Yields the lines of `text`, each with its offset and region. A Markdown library would provide no
 * offsets, and pinned content must not change with a library's version.
 */
export function* iterateMarkdownLines(
  text: string,
): Generator<{ line: string; start: number; region: MarkdownRegion }> {
  const hasHeader = /^(?:\xef\xbb\xbf)?\s*---/.test(text) && /\n---/.test(text);
  let pendingDelimiterCount = hasHeader ? 2 : 0;
  let region: MarkdownRegion = hasHeader ? 'sample' : 'prose';
  let fence = '';
  for (const { 0: line, index: start } of text.matchAll(/[^\r\n]+/g)) {
    if (pendingDelimiterCount > 0) {
      const key = /^["']?([\w-]+)["']?\s*:/.exec(line)?.[1];
      if (key) region = HEADER_KEYS.get(key) ?? 'sample';
      if (/^(?:\xef\xbb\xbf)?---/.test(line) && --pendingDelimiterCount === 0) region = 'prose';
      yield { line, start, region };
      continue;
    }
    const fenceMatch = FENCE.exec(line);
    if (!fenceMatch) {
      yield { line, start, region };
      continue;
    }
    const [, delimiter = '', label = '', rest = ''] = fenceMatch;
    if (fence && !(delimiter.startsWith(fence) && `${label}${rest}`.trim() === '')) {
      yield { line, start, region };
      continue;
    }
    region = fence ? 'prose' : getFenceRegion(label.toLowerCase());
    fence = fence ? '' : delimiter;
  }
}

function getFenceRegion(label: string): MarkdownRegion {
  if (label === '!') return 'loaded';
  if (SHELL_LANGUAGE.test(label)) return 'commands';
  if (/^(?:text|txt|plaintext|)$/.test(label)) return 'unlabelled';
  return PROGRAM_LANGUAGE.test(label) ? 'program' : 'sample';
}

import MarkdownIt from 'markdown-it';

/** A segment of a Markdown document, with its zero-based line number. */
export interface MarkdownSegment {
  kind: 'link' | 'code' | 'prose';
  text: string;
  line: number;
}

const markdown = new MarkdownIt('commonmark', { html: false });
// Targets are compared with file names, not sent to a browser.
markdown.normalizeLink = (target) => target;

/**
 * Splits Markdown into link targets, code and prose, so that a code example is not parsed as a
 * link.
 */
export function* splitMarkdown(text: string): Generator<MarkdownSegment> {
  for (const block of markdown.parse(text, {})) {
    let line = block.map?.[0] ?? 0;
    if (block.type === 'fence' || block.type === 'code_block') {
      if (block.type === 'fence') line++;
      for (const text of block.content.split('\n')) yield { kind: 'code', text, line: line++ };
    }
    for (const token of block.children ?? []) {
      const target = token.attrGet('href') ?? token.attrGet('src');
      if (target) yield { kind: 'link', text: String(target), line };
      else if (token.type === 'code_inline') yield { kind: 'code', text: token.content, line };
      else if (token.type === 'text') yield { kind: 'prose', text: token.content, line };
      else if (token.type.endsWith('break')) line++;
    }
  }
}

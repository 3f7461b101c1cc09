import createMarkdownIt, { type MarkdownIt } from 'markdown-it';

type BlockRule = Parameters<MarkdownIt['block']['ruler']['at']>[1];
type BlockState = Parameters<BlockRule>[0];

const LANGUAGE = /^[\w+#.-]{0,20}$/;

/**
 * Returns markdown-it's block rule `name`. In a parser with only that rule enabled, it precedes
 * `paragraph`.
 */
function getBuiltInRule(name: string): BlockRule {
  return createMarkdownIt('zero').enable(name).block.ruler.getRules('')[0] as BlockRule;
}

function showAsSource(state: BlockState, startLine: number): void {
  state.push('code_block', 'code', 0).content = state.getLines(
    startLine,
    state.line,
    state.blkIndent,
    true,
  );
}

function countCells(row: string): number {
  return row
    .trim()
    .replace(/^\||(?<!\\)\|$/g, '')
    .split(/(?<!\\)\|/).length;
}

/** Renders the blocks that Markdown would drop as source, because an agent reads them. */
export function showHiddenBlocks(markdown: MarkdownIt): void {
  const [referenceRule, tableRule] = [getBuiltInRule('reference'), getBuiltInRule('table')];

  // A link reference definition, which is also used for comments: [//]: # (a comment)
  markdown.block.ruler.at('reference', (state, startLine, endLine, isSilent) => {
    const isMatch = referenceRule(state, startLine, endLine, isSilent);
    if (isMatch && !isSilent) showAsSource(state, startLine);
    return isMatch;
  });

  // A table in which a row has more cells than the header.
  const showWideTable: BlockRule = (state, startLine, endLine, isSilent) => {
    const firstTokenIndex = state.tokens.length;
    const isMatch = tableRule(state, startLine, endLine, isSilent);
    if (!isMatch || isSilent) return isMatch;
    const [headerCellCount = 0, ...rowCellCounts] = state
      .getLines(startLine, state.line, state.blkIndent, false)
      .split('\n')
      .map(countCells);
    if (rowCellCounts.some((cellCount) => cellCount > headerCellCount)) {
      state.tokens.length = firstTokenIndex;
      showAsSource(state, startLine);
    }
    return true;
  };
  markdown.block.ruler.at('table', showWideTable, { alt: ['paragraph', 'reference'] });

  // Any text after the language in a code fence's info string.
  markdown.core.ruler.push('show-fence-info', ({ tokens }) => {
    for (const token of tokens) {
      if (token.type !== 'fence' || LANGUAGE.test(token.info.trim())) continue;
      token.content = `${token.markup}${token.info}\n${token.content}${token.markup}\n`;
      token.info = '';
    }
  });
}

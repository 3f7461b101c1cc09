import type { DiffReport } from '@skillyard/core/commands';
import { style } from '../terminal.ts';
import { colorDiff } from './change.ts';
import { buildDiffSections, formatDiffSummary, type Markup } from './diff-sections.ts';
import { toEscapedLine } from './text.ts';

const PLAIN_MARKUP: Markup = { quote: toEscapedLine, link: (_label, url) => url };

export function formatDiffAsText(report: DiffReport): string {
  return [
    formatDiffSummary(report, PLAIN_MARKUP),
    ...buildDiffSections(report, PLAIN_MARKUP).map(({ title, lines }) =>
      [style.bold(title), ...lines].join('\n  '),
    ),
    ...report.items.flatMap(({ diff }) => (diff ? colorDiff(diff) : [])),
  ].join('\n\n');
}

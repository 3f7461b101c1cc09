import { escapeUnprintable, formatCount } from '@skillyard/core/base';
import type { DiffReport, ItemChange } from '@skillyard/core/commands';
import {
  buildDiffSections,
  type DiffSection,
  formatDiffSummary,
  formatItemLabel,
  type Markup,
} from './diff-sections.ts';
import { toEscapedLine } from './text.ts';

/**
 * GitHub's limit is 65,536 characters. Counting bytes is conservative, and the margin is for the
 * truncation note.
 */
const MAX_BYTES = 64_500;
const MAX_QUOTE_LENGTH = 500;
/** A diff that would be truncated below this size is omitted. */
const MIN_DIFF_BYTES = 1500;
/** The fraction of the diff budget that is allocated first to diffs that change capabilities. */
const CAPABILITY_DIFF_RATIO = 0.75;

const getByteLength = (text: string) => Buffer.byteLength(text);

/** Returns more backticks than any run in `text`, so that `text` cannot close the code span. */
function createBacktickFence(text: string, minLength: number): string {
  const maxRunLength = (text.match(/`+/g) ?? []).reduce((max, run) => Math.max(max, run.length), 0);
  return '`'.repeat(Math.max(minLength, maxRunLength + 1));
}

function truncateLine(text: string): string {
  const line = escapeUnprintable(toEscapedLine(text));
  if (line.length <= MAX_QUOTE_LENGTH) return line;
  return `${[...line.slice(0, MAX_QUOTE_LENGTH + 1)].slice(0, -1).join('')}… (cut)`;
}

/** In a code span, GitHub renders no HTML, link, mention or issue reference. */
const MARKDOWN_MARKUP: Markup = {
  quote(text) {
    const line = truncateLine(text);
    const ticks = createBacktickFence(line, 1);
    const padding = ticks.length > 1 || line === '' ? ' ' : '';
    return ticks + padding + line + padding + ticks;
  },
  link: (label, url) => `[${label}](${url})`,
};

function formatHtmlCode(text: string): string {
  return `<code>${truncateLine(text).replace(/[^\w ./:-]/gu, (character) => `&#${character.codePointAt(0)};`)}</code>`;
}

/** Counts the `lines` that fit in `availableBytes`, including their newlines. */
function countFittingLines(lines: readonly string[], availableBytes: number): number {
  let remainingBytes = availableBytes;
  const overflowIndex = lines.findIndex((line) => {
    remainingBytes -= getByteLength(line) + 1;
    return remainingBytes < 0;
  });
  return overflowIndex < 0 ? lines.length : overflowIndex;
}

function formatSectionList({ title, lines }: DiffSection, availableBytes: number) {
  const bullets = lines.map((line) => line.replace(/^ */, '$&- '));
  const count = countFittingLines(bullets, availableBytes);
  const omittedCount = lines.length - count;
  const rest =
    omittedCount > 0 ? [`- and ${formatCount(omittedCount, 'more line')}, cut to fit`] : [];
  return { text: [`### ${title}\n`, ...bullets.slice(0, count), ...rest].join('\n'), omittedCount };
}

/** Formats a collapsed diff of at most `availableBytes`. Returns undefined if no line fits. */
function formatCollapsedDiff(item: ItemChange, availableBytes: number) {
  const lines = escapeUnprintable(item.diff.replaceAll('\r\n', '\n'))
    .replace(/\n$/, '')
    .split('\n');
  const fence = createBacktickFence(
    lines.slice(0, countFittingLines(lines, availableBytes)).join('\n'),
    3,
  );
  function formatDetails(count: number): string {
    const truncationNote =
      count < lines.length ? `, the first ${count} of ${lines.length} lines` : '';
    const summary = `<summary>${formatItemLabel(item, formatHtmlCode)} ${item.change}${truncationNote}</summary>`;
    return [
      `<details>${summary}\n`,
      `${fence}diff`,
      ...lines.slice(0, count),
      fence,
      '\n</details>',
    ].join('\n');
  }
  if (getByteLength(formatDetails(lines.length)) <= availableBytes)
    return { text: formatDetails(lines.length), isTruncated: false };
  const count = countFittingLines(
    lines,
    availableBytes - getByteLength(formatDetails(0)) - String(lines.length).length,
  );
  return count > 0 ? { text: formatDetails(count), isTruncated: true } : undefined;
}

/** Returns the size at which larger diffs are truncated, so that smaller diffs stay complete. */
function computeDiffSizeLimit(sizes: readonly number[], availableBytes: number): number {
  let remainingBytes = availableBytes;
  for (const [index, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const bytesPerDiff = Math.floor(remainingBytes / (sizes.length - index));
    if (size > bytesPerDiff) return Math.max(bytesPerDiff, MIN_DIFF_BYTES);
    remainingBytes -= size;
  }
  return availableBytes;
}

/** Formats `report` as a pull request description or comment. */
export function formatDiffAsMarkdown(report: DiffReport): string {
  const blocks: string[] = [];
  let availableBytes = MAX_BYTES;
  function addBlock(text: string): void {
    blocks.push(text);
    availableBytes -= getByteLength(text) + 2;
  }
  addBlock(formatDiffSummary(report, MARKDOWN_MARKUP));
  let omittedLineCount = 0;
  for (const section of buildDiffSections(report, MARKDOWN_MARKUP)) {
    // Each list uses at most half of the remaining bytes, so that later sections still fit.
    const { text, omittedCount } = formatSectionList(section, availableBytes / 2);
    addBlock(text);
    omittedLineCount += omittedCount;
  }

  const items = report.items.filter(({ diff }) => diff);
  if (items.length > 0) addBlock('### Text');
  let [truncatedDiffCount, omittedDiffCount] = [0, 0];
  /** Distributes `groupBytes` among the diffs of `group`. */
  function addCollapsedDiffs(group: readonly ItemChange[], groupBytes: number): void {
    const bytesPerDiff = computeDiffSizeLimit(
      group.map((item) => getByteLength(formatCollapsedDiff(item, Infinity)?.text ?? '') + 2),
      groupBytes,
    );
    for (const item of group) {
      const collapsedDiff = formatCollapsedDiff(item, Math.min(bytesPerDiff, availableBytes - 2));
      if (collapsedDiff) addBlock(collapsedDiff.text);
      if (collapsedDiff?.isTruncated) truncatedDiffCount++;
      if (!collapsedDiff) omittedDiffCount++;
    }
  }
  const changesCapabilities = (item: ItemChange) => Boolean(item.gained || item.changedScripts);
  addCollapsedDiffs(
    items.filter(changesCapabilities),
    items.every(changesCapabilities) ? availableBytes : availableBytes * CAPABILITY_DIFF_RATIO,
  );
  addCollapsedDiffs(
    items.filter((item) => !changesCapabilities(item)),
    availableBytes,
  );

  const truncationNotes = [
    omittedLineCount > 0 && `${formatCount(omittedLineCount, 'line')} of the lists omitted`,
    truncatedDiffCount > 0 && `${formatCount(truncatedDiffCount, 'diff')} shortened`,
    omittedDiffCount > 0 && `${formatCount(omittedDiffCount, 'diff')} omitted`,
  ].filter(Boolean);
  if (truncationNotes.length > 0)
    addBlock(
      `**Cut to fit a comment:** ${truncationNotes.join(', ')}. To see all: \`skillyard diff ${report.commit.slice(0, 12)}\``,
    );
  return blocks.join('\n\n');
}

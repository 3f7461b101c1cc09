import { formatNumber } from '@skillyard/core/base';
import type { DiffReport, ItemChange, PinChange } from '@skillyard/core/commands';
import { CAPABILITY_KINDS, describeCapabilities } from '@skillyard/core/kinds';

/** The markup functions of an output format. All untrusted text passes through `quote`. */
export interface Markup {
  quote(text: string): string;
  link(label: string, url: string): string;
}

export interface DiffSection {
  title: string;
  /** List items. An indented item is nested under the preceding one. */
  lines: string[];
}

const MAX_COMMITS = 30;
const SHORT_ID_LENGTH = 7;

function formatPackageSuffix(
  { package: directory }: ItemChange | PinChange,
  quote: Markup['quote'],
): string {
  return directory ? ` in ${quote(directory)}` : '';
}

export function formatItemLabel(item: ItemChange, quote: Markup['quote']): string {
  return formatItemName(item, quote) + formatPackageSuffix(item, quote);
}

function formatItemName({ kind, name }: ItemChange, quote: Markup['quote']): string {
  if (kind === 'files') return `other files of ${quote(name)}`;
  if (kind === 'copy') return `edited vendored copy ${quote(name)}`;
  return quote(kind === 'skill' ? name : `${kind}:${name}`);
}

function formatCountChange(from: number, to: number): string {
  const difference = `${to > from ? '+' : '-'}${formatNumber(Math.abs(to - from))}`;
  return from === to
    ? formatNumber(to)
    : `${formatNumber(from)} → ${formatNumber(to)} (${difference})`;
}

/**
 * Formats one line per capability, most severe kind first, so that truncation drops the least
 * severe.
 */
function formatCapabilityLines(items: readonly ItemChange[], { quote }: Markup): string[] {
  const gainedLines = CAPABILITY_KINDS.flatMap((kind) =>
    items.flatMap((item) =>
      (item.gained?.[kind] ?? []).map(
        (capability) =>
          `${formatItemLabel(item, quote)} gains ${describeCapabilities({ [kind]: [quote(capability)] })}`,
      ),
    ),
  );
  const changedScriptLines = items.flatMap((item) =>
    (item.changedScripts ?? []).map(
      (path) => `${formatItemLabel(item, quote)} changes the script ${quote(path)}`,
    ),
  );
  return [...gainedLines, ...changedScriptLines];
}

function formatPinChange(pinChange: PinChange, { quote, link }: Markup): string {
  const { name, from, to, source, compareUrl } = pinChange;
  let versions = `${quote(from ?? '')} → ${quote(to ?? '')}`;
  if (from === null || to === null)
    versions = `${quote(to ?? from ?? '')} ${to ? 'added' : 'removed'}`;
  else if (from === to) versions = `${quote(to)}, with other files or skills`;
  return [
    `${quote(name)}${formatPackageSuffix(pinChange, quote)} ${versions}`,
    source && `, ${from ? 'now ' : ''}from ${quote(source)}`,
    compareUrl && ` (${link('compare', compareUrl)})`,
  ].join('');
}

function formatCommitLines(
  { name, commits = [], isRollback, isComplete }: PinChange,
  { quote }: Markup,
) {
  if (commits.length === 0) return [];
  const omittedCount = commits.length - MAX_COMMITS;
  return [
    `${quote(name)}${isRollback ? ' is rolled back, which removes' : ''}`,
    ...commits
      .slice(0, MAX_COMMITS)
      .map(({ id, subject }) => `  ${quote(`${id.slice(0, SHORT_ID_LENGTH)} ${subject}`)}`),
    ...(omittedCount > 0 ? [`  and ${isComplete ? '' : 'at least '}${omittedCount} more`] : []),
    ...(omittedCount <= 0 && !isComplete
      ? ['  and perhaps more: the pins are far apart, or history was rewritten']
      : []),
  ];
}

function formatItemLine(item: ItemChange, { quote }: Markup): string {
  const { change, name, origin, formerOrigin, tokens } = item;
  const formatTokenChange = (level: 'catalog' | 'body') =>
    formatCountChange(tokens?.from?.[level] ?? 0, tokens?.to?.[level] ?? 0);
  return [
    `${change} ${formatItemLabel(item, quote)}`,
    (origin !== name || tokens) && ` from ${quote(origin)}`,
    formerOrigin && `, formerly from ${quote(formerOrigin)}`,
    tokens &&
      `; tokens: catalog ${formatTokenChange('catalog')}, body ${formatTokenChange('body')}`,
  ]
    .filter(Boolean)
    .join('');
}

export function formatDiffSummary(
  { ref, changed, items, tokens, warnings }: DiffReport,
  { quote }: Markup,
): string {
  const message =
    warnings.length > 0 ? 'No change for agents was found' : 'Nothing changed for agents';
  if (!changed) return `${message} since ${quote(ref)}.`;
  const counts = (['added', 'removed', 'changed'] as const).map(
    (changeType) =>
      `${formatNumber(items.filter(({ change }) => change === changeType).length)} ${changeType}`,
  );
  return `Since ${quote(ref)}: ${counts.join(', ')}. Tokens in the catalog: ${formatCountChange(tokens.from, tokens.to)}.`;
}

/** Builds all sections except the text diffs, ordered by importance to a reviewer. */
export function buildDiffSections(
  { items, extensions, agents, warnings }: DiffReport,
  markup: Markup,
): DiffSection[] {
  const { quote } = markup;
  const agentLists = agents && [agents.from, agents.to].map((list) => quote(JSON.stringify(list)));
  return [
    { title: 'Capabilities', lines: formatCapabilityLines(items, markup) },
    { title: 'Not compared in full', lines: warnings.map((warning) => quote(warning)) },
    { title: 'Versions', lines: extensions.map((pinChange) => formatPinChange(pinChange, markup)) },
    { title: 'Agents', lines: agentLists ? [agentLists.join(' → ')] : [] },
    { title: 'Skills and components', lines: items.map((item) => formatItemLine(item, markup)) },
    {
      title: 'Commits',
      lines: extensions.flatMap((pinChange) => formatCommitLines(pinChange, markup)),
    },
  ].filter(({ lines }) => lines.length > 0);
}

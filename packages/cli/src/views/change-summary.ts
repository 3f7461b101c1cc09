import { basename } from 'node:path';
import { type Context, type Diagnostic, formatCount } from '@skillyard/core/base';
import type { ChangeReport, ComponentInfo, ExtensionChange } from '@skillyard/core/commands';
import { CAPABILITY_KINDS, type CapabilityKind, KIND_HANDLERS } from '@skillyard/core/kinds';
import { listNotes } from '@skillyard/core/model';
import { style } from '../terminal.ts';
import { type ChangeLine, formatExtensionHeading, formatNote } from './change-lines.ts';
import { formatApprovalLines, formatCommandLines, formatTargetAgents } from './components.ts';
import { formatDiagnosticLine, getImpactLevel, type ImpactLevel } from './problems.ts';
import { abbreviateList, toSingleLine } from './text.ts';
import { countDisplayRows, getDisplayWidth, truncateWithEllipsis, wrapText } from './width.ts';

/** The order in which entries are allocated screen rows. */
const PRIORITIES = ['always', 'loss', 'capability', 'problem', 'note', 'detail'] as const;

const ALWAYS_SHOWN_EXTENSION_COUNT = 5;
const MAX_UNGROUPED_DIAGNOSTICS = 2;
const MAX_MESSAGE_LENGTH = 400;

const CAPABILITY_LABELS: Record<CapabilityKind, string> = {
  downloads: 'runs downloaded code',
  hooks: 'has hooks',
  servers: 'names MCP servers',
  commands: 'runs inline commands',
  tools: 'pre-approves tools',
  scripts: 'has scripts',
};

interface SummaryEntry extends ChangeLine {
  priority: (typeof PRIORITIES)[number];
  /** The noun under which the entry is counted if it is omitted. */
  noun: string;
  /** The number of items that the entry represents. */
  count?: number;
}

/** Returns `prefix` followed by as many `names` as fit in `width`. */
function appendNames(prefix: string, names: readonly string[], width: number): string {
  for (let nameCount = Math.min(names.length, 8); nameCount > 0; nameCount--) {
    const line = `${prefix}: ${toSingleLine(abbreviateList(names, nameCount))}`;
    if (getDisplayWidth(line) <= width) return line;
  }
  return prefix;
}

function formatHeadingLine(extension: ExtensionChange, width: number): string {
  const { from, to, skills, parts = [] } = extension;
  if (from === null || to === null) {
    if (skills.length === 0) return formatExtensionHeading(extension);
    const prefix = `${formatExtensionHeading(extension)}  ${formatCount(skills.length, 'skill')}`;
    return appendNames(
      prefix,
      skills.map(({ name }) => name),
      width,
    );
  }
  const counts = [...Map.groupBy([...skills, ...parts], ({ change }) => change)].map(
    ([change, group]) => `${group.length} ${change}`,
  );
  return `${formatExtensionHeading(extension)}  ${counts.join(', ')}`.trimEnd();
}

/** Lists the skills that an update removes, and the added skills that are shadowed. */
function formatLostSkillLines(
  { extensions, shadowed = [] }: ChangeReport,
  width: number,
): string[] {
  const removedNames = extensions.flatMap(({ to, skills }) =>
    to === null ? [] : skills.filter(({ change }) => change === 'removed').map(({ name }) => name),
  );
  const formatPrefix = (names: readonly string[], outcome: string) =>
    `${style.yellow('warning')}: ${formatCount(names.length, 'skill')} ${outcome}`;
  return [
    ...(removedNames.length > 0
      ? [appendNames(formatPrefix(removedNames, 'removed'), removedNames, width)]
      : []),
    ...(shadowed.length > 0
      ? [
          `${formatPrefix(shadowed, 'not used')}, as others have the same name: ${toSingleLine(abbreviateList([...new Set(shadowed)], 3))}. See: skillyard why ${shadowed[0]}`,
        ]
      : []),
  ];
}

/** Formats one line per capability kind, most severe first, with the items that gain it. */
function formatCapabilityLines(
  { extensions, parts: componentRecords }: ChangeReport,
  width: number,
): string[] {
  const owners = extensions.flatMap((extension) => [
    ...extension.skills,
    // The capabilities of an added plugin's components come from their records.
    ...(extension.from === null
      ? componentRecords.flatMap(({ origin, kind, name, powers }) =>
          origin === extension.name && powers
            ? {
                name: `${kind}:${name}`,
                gained: { ...powers, hooks: undefined, servers: undefined },
                changedScripts: undefined,
              }
            : [],
        )
      : (extension.parts ?? [])),
    extension,
  ]);
  const rows = [
    ...CAPABILITY_KINDS.map(
      (kind) => [CAPABILITY_LABELS[kind], owners.filter(({ gained }) => gained?.[kind])] as const,
    ),
    ['changes scripts', owners.filter(({ changedScripts }) => changedScripts)] as const,
  ];
  return rows.flatMap(([label, matchingOwners]) =>
    matchingOwners.length > 0
      ? appendNames(
          `${style.magenta(label)} (${matchingOwners.length})`,
          matchingOwners.map(({ name }) => name),
          width,
        )
      : [],
  );
}

function buildComponentEntries(components: readonly ComponentInfo[]): SummaryEntry[] {
  const groups = [
    ...Map.groupBy(
      components,
      (component) => `${component.kind} ${formatTargetAgents(component)}`,
    ).values(),
  ];
  return groups.flatMap((group): SummaryEntry[] => {
    const [first] = group;
    const { noun, isOnePerPlugin } = KIND_HANDLERS[first.kind];
    const subject = isOnePerPlugin
      ? `${noun}s of ${abbreviateList(
          group.map(({ origin }) => origin),
          3,
        )}`
      : formatCount(group.length, noun);
    const text = `${subject}: ${formatTargetAgents(first)}`;
    const heading: SummaryEntry = {
      text,
      priority: 'capability',
      noun: 'component',
      count: group.length,
    };
    const commandLines = group.flatMap(formatCommandLines).map((line) => `  ${line}`);
    if (commandLines.length === 0) return [heading];
    // One entry, so all commands or none are shown: a partial list would appear complete.
    const lines = { text: commandLines.join('\n'), count: commandLines.length, isExact: true };
    return [
      heading,
      { ...lines, priority: first.off ? 'detail' : 'problem', noun: 'command line' },
    ];
  });
}

/**
 * Collapses many diagnostics with one code into the first and a list of names, so that other codes
 * still fit.
 */
function buildDiagnosticEntries(
  diagnostics: readonly Diagnostic[],
  priority: Exclude<ImpactLevel, 'remark'>,
  context: Context,
  width: number,
): SummaryEntry[] {
  const formatFullDiagnostic = (diagnostic: Diagnostic) => {
    const message = truncateWithEllipsis(toSingleLine(diagnostic.message), MAX_MESSAGE_LENGTH);
    return formatDiagnosticLine(
      { ...diagnostic, message, ...shortenDiagnosticPath(diagnostic) },
      context,
    );
  };
  const matchingDiagnostics = diagnostics.filter(
    (diagnostic) => getImpactLevel(diagnostic) === priority,
  );
  return [...Map.groupBy(matchingDiagnostics, ({ code }) => code).values()].map((group) => {
    const [first, ...rest] = group;
    const names = rest.flatMap(({ path }) =>
      path ? basename(path.replace(/.skill\.md$/i, '')) : [],
    );
    const lines =
      group.length <= MAX_UNGROUPED_DIAGNOSTICS
        ? group.map(formatFullDiagnostic)
        : [
            formatFullDiagnostic(first),
            appendNames(`  and ${rest.length} more like it`, names, width),
          ];
    return {
      text: lines.join('\n'),
      priority,
      noun: first.severity,
      count: group.length,
      isProblem: true,
    };
  });
}

/** Shortens a path in an installed copy, which would fill a line, to the skill's directory and file. */
function shortenDiagnosticPath({ extension, path = '', code }: Diagnostic): Partial<Diagnostic> {
  if (!extension || code === 'needs-packages') return {};
  const lastSegments = path.split(/[/\\]/).slice(-2);
  return {
    path: lastSegments.at(-1) === '.' ? extension : `${extension}: ${lastSegments.join('/')}`,
  };
}

function buildSummaryEntries(
  report: ChangeReport,
  context: Context,
  width: number,
): SummaryEntry[] {
  const { extensions, parts, notes, diagnostics, shadowed = [] } = report;
  const createEntries = (lines: string[], priority: SummaryEntry['priority'], noun: string) =>
    lines.map((text): SummaryEntry => ({ text, priority, noun }));
  const headings = extensions.map((extension) => formatHeadingLine(extension, width));
  // Notes about a shadowed name are omitted, because one warning lists all shadowed names.
  const shadowedNames = new Set(shadowed);
  const { consentNotes = [], otherNotes = [] } = Object.groupBy(
    listNotes(notes).filter(({ retainedName = '' }) => !shadowedNames.has(retainedName)),
    ({ isConsentHint }) => (isConsentHint ? 'consentNotes' : 'otherNotes'),
  );
  return [
    ...createEntries(headings.slice(0, ALWAYS_SHOWN_EXTENSION_COUNT), 'always', 'extension'),
    ...createEntries(headings.slice(ALWAYS_SHOWN_EXTENSION_COUNT), 'detail', 'extension'),
    ...buildDiagnosticEntries(diagnostics, 'loss', context, width),
    ...createEntries(formatLostSkillLines(report, width), 'loss', 'warning'),
    ...createEntries(
      consentNotes.map(({ message }) => formatNote(message)),
      'loss',
      'note',
    ),
    ...buildDiagnosticEntries(diagnostics, 'problem', context, width),
    ...createEntries(formatCapabilityLines(report, width), 'capability', 'capability'),
    ...buildComponentEntries(parts),
    ...createEntries(
      [...otherNotes.map(({ message }) => message), ...formatApprovalLines(parts)].map(formatNote),
      'note',
      'note',
    ),
  ];
}

function describeOmittedEntries(
  { diagnostics }: ChangeReport,
  omittedEntries: readonly SummaryEntry[],
): string {
  const noticeCount = diagnostics.filter(
    (diagnostic) => getImpactLevel(diagnostic) === 'remark',
  ).length;
  const counts = [...Map.groupBy(omittedEntries, ({ noun }) => noun)].map(([noun, group]) =>
    formatCount(
      group.reduce((sum, { count = 1 }) => sum + count, 0),
      noun,
    ),
  );
  if (noticeCount > 0) counts.push(formatCount(noticeCount, 'remark'));
  return counts.length > 0 ? `Not shown: ${counts.join(', ')}.` : 'This is a summary.';
}

/** After a change is applied, rerunning the command reports nothing, so the hint adds `list --long`. */
function formatDetailsHint({ dryRun, extensions }: ChangeReport): string {
  return !dryRun && extensions.some(({ to }) => to !== null)
    ? 'Details: pass --verbose, or now run: skillyard list --long'
    : 'Details: pass --verbose';
}

/**
 * Summarizes a large change in `height` rows, most severe entries first. `closingLines` are always
 * included.
 */
export function summarizeChange(
  report: ChangeReport,
  closingLines: readonly ChangeLine[],
  context: Context,
  { width, height }: { width: number; height: number },
): ChangeLine[] {
  const wrapLine = <Line extends ChangeLine>(line: Line): Line =>
    line.isExact
      ? line
      : {
          ...line,
          text: line.text
            .split('\n')
            .map((textLine) => wrapText(textLine, width))
            .join('\n'),
        };
  const entries = buildSummaryEntries(report, context, width).map(wrapLine);
  const footerLines = [
    { text: style.dim(wrapText(formatDetailsHint(report), width)) },
    ...closingLines.map(wrapLine),
  ];
  // Reserves one row for the count of omitted entries.
  let remainingRows = footerLines.reduce(
    (remaining, { text }) => remaining - countDisplayRows(text, width),
    height - 1,
  );
  const visibleEntries = new Set<SummaryEntry>();
  for (const priority of PRIORITIES) {
    for (const entry of entries.filter((candidate) => candidate.priority === priority)) {
      const rowCount = countDisplayRows(entry.text, width);
      if (rowCount > remainingRows && priority !== 'always') continue;
      visibleEntries.add(entry);
      remainingRows -= rowCount;
    }
  }
  const omittedEntries = entries.filter((entry) => !visibleEntries.has(entry));
  return [
    ...entries.filter((entry) => visibleEntries.has(entry)),
    {
      text: style.dim(truncateWithEllipsis(describeOmittedEntries(report, omittedEntries), width)),
    },
    ...footerLines,
  ];
}

import type { Context } from '@skillyard/core/base';
import { formatCount, shortenPath } from '@skillyard/core/base';
import type { ComponentExplanation, ComponentInfo } from '@skillyard/core/commands';
import { formatAgentNames, INACTIVE_LABELS } from '@skillyard/core/commands';
import { describeCapabilities, KIND_HANDLERS } from '@skillyard/core/kinds';
import { style } from '../terminal.ts';
import { type Column, fitColumns } from './columns.ts';
import { formatOrigin, formatShortOrigin } from './skills.ts';
import {
  abbreviateList,
  formatFullList,
  formatStyledTable,
  type ListFormatter,
  toEscapedLine,
  toSingleLine,
} from './text.ts';

export function formatTargetAgents({ off, agents }: ComponentInfo): string {
  if (!off)
    return agents.length > 0 ? formatAgentNames(agents) : style.yellow('no agent here supports it');
  return (
    style.yellow(INACTIVE_LABELS[off][1]) +
    (agents.length > 0 ? `, yet still in ${formatAgentNames(agents)}` : '')
  );
}

/** Formats the commands that a component starts, one per line and never truncated. */
export function formatCommandLines({ powers }: ComponentInfo): string[] {
  return [...(powers?.hooks ?? []), ...(powers?.servers ?? [])].map((line) => toEscapedLine(line));
}

function formatPermissionLines(
  { kind, name, powers }: ComponentInfo,
  formatList: ListFormatter,
): string[] {
  return describeCapabilities({ ...powers, hooks: undefined, servers: undefined }, (items) =>
    formatList(items, 12),
  ).map((line) => toSingleLine(`${kind}:${name} has ${line}`));
}

/** Formats the target agents of each component, grouped to minimize the line count. */
export function formatComponentLines(
  components: readonly ComponentInfo[],
  formatList: ListFormatter = abbreviateList,
): string[] {
  const formatNames = (group: readonly ComponentInfo[]) =>
    formatList(group.map(({ name }) => name));
  const groups = Map.groupBy(
    components,
    (component) => `${component.kind} ${formatTargetAgents(component)}`,
  );
  const deliveryLines = [...groups.values()].flatMap((group) => {
    const [first] = group;
    const { noun, isOnePerPlugin } = KIND_HANDLERS[first.kind];
    const subject = isOnePerPlugin
      ? `${noun}s`
      : `${formatCount(group.length, noun)} (${formatNames(group)})`;
    return [
      `${subject}: ${formatTargetAgents(first)}`,
      ...group.flatMap(formatCommandLines).map((line) => `  ${line}`),
    ];
  });
  const permissionLines = components.flatMap((component) =>
    formatPermissionLines(component, formatList),
  );
  const omissions = components.flatMap((component) =>
    [...Map.groupBy(Object.entries(component.leftOut ?? {}), ([, reason]) => reason)].map(
      ([reason, entries]) => ({
        component,
        text: `${formatAgentNames(entries.map(([agent]) => agent))}, as ${reason}`,
      }),
    ),
  );
  const omissionLines = [...Map.groupBy(omissions, ({ text }) => text)].map(([text, group]) =>
    style.yellow(
      toSingleLine(
        `not for ${text}: ${formatList(
          group.map(({ component }) => `${component.kind}:${component.name}`),
          4,
        )}`,
      ),
    ),
  );
  return [...deliveryLines, ...permissionLines, ...omissionLines];
}

/** Formats the approvals that agents require from the user before loading the components. */
export function formatApprovalLines(components: readonly ComponentInfo[]): string[] {
  const requiredApprovals = components.flatMap(({ approvals = {} }) => Object.entries(approvals));
  return [...Map.groupBy(requiredApprovals, ([, action]) => action)].map(
    ([action, group]) =>
      `In ${formatAgentNames([...new Set(group.map(([agent]) => agent))].sort())} you must still ${action}.`,
  );
}

/** Formats one line per component. `isLong` adds commands and permissions, and disables truncation. */
export function formatComponentTable(
  components: readonly ComponentInfo[],
  isLong = false,
  screenWidth?: number,
): string {
  const columns: Array<Column<ComponentInfo>> = [
    {
      label: 'COMPONENT',
      formatCell: ({ kind, name }) => `${kind}:${name}`,
      applyStyle: style.bold,
      maxWidthRatio: 0.4,
    },
    {
      label: 'FROM',
      formatCell: isLong ? formatOrigin : formatShortOrigin,
      applyStyle: style.dim,
      maxWidthRatio: 0.22,
    },
  ];
  const formatAgentsCell = (component: ComponentInfo) =>
    formatTargetAgents(component) +
    (component.overrides
      ? `  ${style.yellow(`overrides ${toSingleLine(component.overrides.join(', '))}`)}`
      : '');
  const width = (!isLong && screenWidth) || Number.POSITIVE_INFINITY;
  const [header, ...rows] = fitColumns(
    components,
    columns,
    { label: 'AGENTS', formatCell: formatAgentsCell },
    width,
  );
  const lines = components.flatMap((component, index) => {
    const details = isLong
      ? [...formatCommandLines(component), ...formatPermissionLines(component, formatFullList)]
      : [];
    return [rows[index], ...details.map((line) => `    ${line}`)];
  });
  return [header, ...lines].join('\n');
}

export function formatComponentExplanation(
  { winner, shadowed, reason, via }: ComponentExplanation,
  context: Context,
): string {
  const createRow = (role: string, component: ComponentInfo) => [
    `  ${role}`,
    component.scope,
    formatOrigin(component),
    style.dim(toSingleLine(shortenPath(component.path, context))),
  ];
  const descriptionSuffix = winner.description && `: ${toSingleLine(winner.description, 200)}`;
  return [
    style.bold(`${winner.kind}:${winner.name}`) + descriptionSuffix,
    formatStyledTable([
      createRow(style.green('winner'), winner),
      ...shadowed.map((component) => createRow('shadowed', component)),
    ]),
    toSingleLine(reason),
    ...(via.length > 0 ? [`Brought in by: ${[...via, winner.origin].join(' → ')}`] : []),
    '',
    style.cyan('Which agents get it'),
    ...[...formatComponentLines([winner]), ...formatApprovalLines([winner])].map(
      (line) => `  ${line}`,
    ),
  ].join('\n');
}

import type { Context } from '@skillyard/core/base';
import { shortenPath } from '@skillyard/core/base';
import { type Explanation, formatSourceLabel, type Skill } from '@skillyard/core/commands';
import { style } from '../terminal.ts';
import { formatStyledTable, toSingleLine } from './text.ts';

type OriginFields = Pick<Skill, 'extension' | 'origin' | 'installedIn' | 'package'>;

export function formatOrigin({
  extension,
  origin,
  installedIn,
  package: directory,
}: OriginFields): string {
  if (!extension) return toSingleLine(directory ? `${directory}/${origin}` : origin);
  const installer = installedIn === 'claude-code' ? 'Claude Code plugin' : installedIn;
  const locationSuffix =
    installer || directory ? ` (${[installer, directory].filter(Boolean).join(', ')})` : '';
  return toSingleLine(formatSourceLabel({ extension, origin }) + locationSuffix);
}

/** Formats the origin without a placeholder version (a git commit or 0.0.0). */
export function formatShortOrigin(source: OriginFields): string {
  return formatOrigin(source).replace(/@(?:[\da-f]{12}|0\.0\.0)(?=$|[/ ])/, '');
}

export function formatExplanation(explanation: Explanation, context: Context): string {
  const {
    name,
    winner,
    shadowed,
    editions = [],
    command,
    setAside,
    reason,
    via,
    agents,
  } = explanation;
  const createRow = (
    role: string,
    skill: OriginFields & Pick<Skill, 'scope' | 'path'>,
    outcome = '',
  ) => [
    `  ${role}`,
    skill.scope,
    formatOrigin(skill),
    style.dim(toSingleLine(shortenPath(skill.path, context))),
    outcome,
  ];
  const formatRename = (skill: Skill) => (skill.name === name ? '' : `as ${skill.name}`);
  const outcomes = Map.groupBy(
    Object.values(agents).sort((a, b) => b.loads.length - a.loads.length),
    ({ loads, loadsWinner, note }) => {
      if (loadsWinner) return `${style.green('the winner')}`;
      if (loads.length === 0)
        return note ? `${style.yellow('nothing')}. ${toSingleLine(note)}` : style.dim('nothing');
      return `${style.yellow(toSingleLine(loads.map((loadedSkill) => (loadedSkill.package ? `${loadedSkill.origin} in ${loadedSkill.package}` : loadedSkill.origin)).join(' and ')))}. ${toSingleLine(note ?? '')}`;
    },
  );
  return [
    `${style.bold(name)}${winner.enabled ? '' : style.yellow(' (disabled)')}: ${toSingleLine(winner.description, 200)}`,
    formatStyledTable([
      createRow(style.green('winner'), winner),
      ...editions.map((skill) => createRow('edition', skill)),
      ...(command ? [createRow('command', { ...command, extension: null })] : []),
      ...shadowed.map((skill) => createRow('shadowed', skill, formatRename(skill))),
      ...setAside.map((skill) =>
        createRow(formatRename(skill) ? 'renamed' : 'excluded', skill, formatRename(skill)),
      ),
    ]),
    toSingleLine(reason),
    ...(via.length > 0 ? [`Brought in by: ${[...via, winner.origin].join(' → ')}`] : []),
    '',
    style.cyan('What each agent loads'),
    ...[...outcomes].map(
      ([outcome, group]) =>
        `  ${toSingleLine(group.map((agent) => agent.name).join(', '))}: ${outcome}`,
    ),
  ].join('\n');
}

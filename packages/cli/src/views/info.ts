import { formatCount, maskCredentials, quoteShellArgument } from '@skillyard/core/base';
import type { SourceInfo } from '@skillyard/core/commands';
import { describeCapabilities, KIND_HANDLERS } from '@skillyard/core/kinds';
import { style } from '../terminal.ts';
import {
  computeNameWidth,
  describeTokenCost,
  fitToWidth,
  formatSkillLine,
  groupSkills,
} from './available-skills.ts';
import { abbreviateList } from './text.ts';

/** Formats one line per skill, grouped by plugin. Without `columns`, nothing is truncated. */
export function formatInfo(info: SourceInfo, columns = Number.POSITIVE_INFINITY): string {
  const { name, version, skills, parts, plugins, powers, extensions } = info;
  const width = columns - 2;
  const maxNameLength = skills.reduce(
    (max, skill) => Math.max(max, skill.name.length),
    'skill'.length,
  );
  // Avoid truncating names, because the user must pass them to `add`.
  const nameWidth = Math.max(computeNameWidth(skills, width), Math.min(maxNameLength, width - 20));
  const indentLine = (text: string) => `  ${fitToWidth(text, width)}`;
  const formatSection = (heading: string, lines: string[]) =>
    lines.length > 0
      ? ['', ...(heading ? [style.bold(fitToWidth(heading, columns))] : []), ...lines]
      : [];
  const defaultSkills = skills.filter(({ isDefault }) => isDefault);
  const componentsByPlugin = Map.groupBy(parts, ({ plugin }) => plugin);
  return [
    style.bold(fitToWidth(`${name} ${version}`, columns)),
    `${formatCount(defaultSkills.length, 'skill')} by default, ${describeTokenCost(defaultSkills)}`,
    ...formatSection(
      '',
      skills.length > 0
        ? [
            style.dim(
              `  ${'skill'.padEnd(nameWidth - 1)} tokens  ${fitToWidth('[capabilities] description', width - nameWidth - 8)}`,
            ),
          ]
        : [],
    ),
    ...groupSkills(skills).flatMap(([heading, group]) => [
      ...(heading ? [style.bold(fitToWidth(heading, columns))] : []),
      ...group.flatMap((skill) => [
        `  ${formatSkillLine(skill, nameWidth, width)}`,
        ...(skill.needs.length > 0
          ? [`    ${style.cyan(fitToWidth(`calls ${skill.needs.join(', ')}`, width - 2))}`]
          : []),
      ]),
    ]),
    ...formatSection('Shared files', describeCapabilities(powers, abbreviateList).map(indentLine)),
    ...formatSection(
      'Dependencies',
      Object.entries(extensions).map((dependency) => indentLine(dependency.join(' '))),
    ),
    ...formatSection(
      'Plugins',
      plugins.map(({ name, description, source }) => {
        const contents = source ? `at ${source}` : countKinds(componentsByPlugin.get(name) ?? []);
        return indentLine(
          `${name}${contents && ` (${contents})`}${description && `: ${description}`}`,
        );
      }),
    ),
    ...formatSection(
      'Components',
      (plugins.length > 0 ? [] : parts).map((component) =>
        indentLine(
          [
            `${component.kind}:${component.name}`,
            ...describeCapabilities(component.powers),
            component.description,
          ].join(' '),
        ),
      ),
    ),
  ].join('\n');
}

function countKinds(components: SourceInfo['parts']): string {
  return [...Map.groupBy(components, ({ kind }) => kind)]
    .map(([kind, group]) => formatCount(group.length, KIND_HANDLERS[kind].noun))
    .join(', ');
}

export function formatNextSteps(
  { skills, plugins }: SourceInfo,
  rawSpec: string,
  plugin: string | undefined,
): string {
  const source =
    quoteShellArgument(maskCredentials(rawSpec)) +
    (plugin ? ` --plugin ${quoteShellArgument(plugin)}` : '');
  const steps = [
    skills.length > 0 && `show <skill> --from ${source}`,
    skills.length > 0 && `add ${source} --skill <names>`,
    plugins.length > 0 ? `add ${source} --plugin <names>` : `add ${source}`,
  ];
  return steps
    .flatMap((step) => (step ? `${style.cyan('next')}: skillyard ${step}` : []))
    .join('\n');
}

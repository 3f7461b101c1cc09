import { escapeUnprintable, formatCount, formatNumber, sortBy } from '@skillyard/core/base';
import type { AvailableSkill } from '@skillyard/core/commands';
import { CAPABILITY_KINDS, type Capabilities, sumTokens } from '@skillyard/core/kinds';
import { style } from '../terminal.ts';
import { toSingleLine } from './text.ts';
import { getDisplayWidth, truncateWithEllipsis } from './width.ts';

const MAX_NAME_WIDTH = 40;
const TOKENS_WIDTH = 5;

/**
 * Sanitizes untrusted `text` to one line of at most `width` cells, or exactly `width` if
 * `shouldPad`.
 */
export function fitToWidth(text: string, width: number, shouldPad = false): string {
  const clippedText =
    width > 0 ? truncateWithEllipsis(escapeUnprintable(toSingleLine(text)), width) : '';
  return shouldPad
    ? clippedText + ' '.repeat(Math.max(0, width - getDisplayWidth(clippedText)))
    : clippedText;
}

export function describeTokenCost(skills: readonly AvailableSkill[]): string {
  return `about ${formatCount(sumTokens(skills).catalog, 'token')} in the catalog`;
}

export function formatCapabilityKinds(capabilities: Capabilities): string {
  return CAPABILITY_KINDS.filter((kind) => capabilities[kind]).join(', ');
}

/** Returns the width of the name column for a line of `width` cells. */
export function computeNameWidth(skills: readonly AvailableSkill[], width: number): number {
  const maxNameLength = skills.reduce((max, { name }) => Math.max(max, name.length), 0);
  return Math.min(maxNameLength, MAX_NAME_WIDTH, Math.floor(width * 0.55));
}

/** Formats a skill's name, token count, capability kinds and description in `width` cells. */
export function formatSkillLine(skill: AvailableSkill, nameWidth: number, width: number): string {
  const availableWidth = width - nameWidth - TOKENS_WIDTH - 3;
  const kinds = formatCapabilityKinds(skill.powers);
  const capabilities = kinds && `${fitToWidth(`[${kinds}]`, availableWidth - 1)} `;
  const tokens = formatNumber(sumTokens([skill]).catalog).padStart(TOKENS_WIDTH);
  const description = fitToWidth(skill.description, availableWidth - capabilities.length);
  return `${fitToWidth(skill.name, nameWidth, true)} ${tokens}  ${style.yellow(capabilities)}${style.dim(description)}`;
}

/**
 * Groups skills by plugin, with non-default skills last. Skills without a plugin have an empty
 * heading.
 */
export function groupSkills(skills: readonly AvailableSkill[]): Array<[string, AvailableSkill[]]> {
  const defaultsByPlugin = Map.groupBy(
    skills.filter((skill) => skill.isDefault),
    ({ plugin = '' }) => plugin,
  );
  const nonDefaultSkills = skills.filter((skill) => !skill.isDefault);
  const groups: Array<[string, AvailableSkill[]]> = sortBy(defaultsByPlugin, ([plugin]) => plugin);
  return nonDefaultSkills.length > 0
    ? [...groups, ['selected only by name', nonDefaultSkills]]
    : groups;
}

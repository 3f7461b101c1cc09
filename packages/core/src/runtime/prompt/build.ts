import { memoizeByObject } from '../../base/collections.ts';
import { createUnknownNameError, SkillyardError } from '../../base/errors.ts';
import { estimateTokens } from '../../kinds/skill/tokens.ts';
import {
  PROMPT_FORMATS,
  type Prompt,
  type PromptFormat,
  type PromptOptions,
} from '../../model/api/library.ts';
import { compareRank, type SkillItem } from '../../model/item.ts';
import type { SkillSummary } from '../../model/skill-summary.ts';
import type { Snapshot } from '../snapshot.ts';
import { PROMPT_TEMPLATES, type PromptTemplate } from './formats.ts';

interface PromptSection {
  template: PromptTemplate;
  skill: SkillItem;
  text: string;
}

/**
 * The cached output of a snapshot in one format. Only the last prompt is cached, since budgets are
 * unbounded.
 */
interface FormatCache {
  sections: PromptSection[];
  last?: { budget: number | undefined; prompt: Prompt };
}

const getFormatCaches = memoizeByObject((_: Snapshot) => new Map<PromptFormat, FormatCache>());
const getSectionCost = memoizeByObject(
  ({ template, skill, text }: PromptSection) =>
    template.countTokens?.(skill) ?? estimateTokens(text),
);
const getFrameCost = memoizeByObject(({ opening, closing }: PromptTemplate) =>
  estimateTokens(opening + closing),
);

/** Keyed by summary, which is reused across catalogs while its skill is unchanged. */
const lastSections = new WeakMap<
  SkillSummary,
  Omit<PromptSection, 'skill'> & { name: string; file: string }
>();

function getSection(template: PromptTemplate, skill: SkillItem): PromptSection {
  const { summary, name, file } = skill;
  let lastSection = lastSections.get(summary);
  if (
    lastSection?.template !== template ||
    lastSection.name !== name ||
    lastSection.file !== file
  ) {
    lastSection = { template, name, file, text: template.formatSection(skill) };
    lastSections.set(summary, lastSection);
  }
  return { template, skill, text: lastSection.text };
}

export function buildPrompt(snapshot: Snapshot, options: PromptOptions = {}): Prompt {
  const { format = 'xml', budget } = options;
  if (!PROMPT_FORMATS.includes(format))
    throw createUnknownNameError('format', format, PROMPT_FORMATS);
  if (budget !== undefined && !(typeof budget === 'number' && budget >= 0))
    throw createBudgetError(budget);
  const template = PROMPT_TEMPLATES[format];
  const formatCache = getFormatCaches(snapshot).getOrInsertComputed(format, () => ({
    sections: snapshot.enabled
      .filter(({ summary }) => !summary.manualOnly)
      .map((skill) => getSection(template, skill)),
  }));
  if (!formatCache.last || formatCache.last.budget !== budget) {
    formatCache.last = { budget, prompt: assemblePrompt(format, formatCache.sections, budget) };
  }
  return formatCache.last.prompt;
}

function assemblePrompt(
  format: PromptFormat,
  sections: PromptSection[],
  budget: number | undefined,
): Prompt {
  const template = PROMPT_TEMPLATES[format];
  const omitted =
    budget === undefined
      ? new Set()
      : findSectionsOverBudget(sections, budget - getFrameCost(template));
  const includedSections = sections.filter((section) => !omitted.has(section));
  const isEmpty = includedSections.length === 0;
  return Object.freeze({
    format,
    text: isEmpty
      ? ''
      : template.opening + includedSections.map(({ text }) => text).join('') + template.closing,
    // Lazy, because counting tokens dominates the cost, and most callers do not read it.
    get tokens() {
      return isEmpty
        ? 0
        : includedSections.reduce(
            (sum, section) => sum + getSectionCost(section),
            getFrameCost(template),
          );
    },
    skills: Object.freeze(includedSections.map(({ skill }) => skill.name)),
    omitted: Object.freeze(
      sections.filter((section) => omitted.has(section)).map((section) => section.skill.name),
    ),
  });
}

/**
 * Fills `capacity` by rank and then by name, and returns the rest. A large skill does not block
 * smaller ones.
 */
function findSectionsOverBudget(
  sections: readonly PromptSection[],
  capacity: number,
): Set<PromptSection> {
  const omitted = new Set<PromptSection>();
  let remainingTokens = capacity;
  for (const section of sections.toSorted((a, b) => compareRank(a.skill, b.skill))) {
    if (getSectionCost(section) > remainingTokens) omitted.add(section);
    else remainingTokens -= getSectionCost(section);
  }
  return omitted;
}

/** Parses a budget from a command line or a query string. */
export function parseBudget(rawBudget: string | undefined): number | undefined {
  if (rawBudget !== undefined && !/^\d+$/.test(rawBudget.trim()))
    throw createBudgetError(rawBudget);
  return rawBudget === undefined ? undefined : Number(rawBudget);
}

function createBudgetError(value: unknown): SkillyardError {
  return new SkillyardError('bad-budget', `"${value}" is not a number of tokens.`, {
    hint: 'Specify an integer, such as 2000.',
  });
}

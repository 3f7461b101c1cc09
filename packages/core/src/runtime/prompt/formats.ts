import { escapeUnprintable } from '../../base/printable.ts';
import { getSkillTitle } from '../../commands/list.ts';
import { selectPromptPaths } from '../../kinds/skill/resources.ts';
import { estimateEntryTokens } from '../../kinds/skill/tokens.ts';
import type { PromptFormat } from '../../model/api/library.ts';
import type { SkillItem } from '../../model/item.ts';
import { formatSkillLabel, readSkillBody, toSingleLine } from '../load.ts';

export interface PromptTemplate {
  opening: string;
  formatSection(skill: SkillItem): string;
  closing: string;
  /** Returns a section's token count, if it is known without counting the text. */
  countTokens?(skill: SkillItem): number;
}

const ENTITIES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&apos;',
};

/** Matches the keys of `ENTITIES`, and any character that is not printable ASCII. */
const NEEDS_ESCAPING = /[^ !#-%(-;=?-~]/;

/** Characters that are invalid in XML are escaped or replaced, so the catalog always parses. */
function formatElement(tag: string, text: string): string {
  if (!NEEDS_ESCAPING.test(text)) return `<${tag}>${text}</${tag}>`;
  const escaped = escapeUnprintable(text).replace(
    /[&<>"'\ufffe\uffff\p{Cs}]/gu,
    (character) => ENTITIES[character] ?? '\ufffd',
  );
  return `<${tag}>${escaped}</${tag}>`;
}

function formatPathList(tag: string, paths: readonly string[]): string {
  if (paths.length === 0) return '';
  const includedPaths = selectPromptPaths(paths);
  const moreAttribute =
    includedPaths.length < paths.length ? ` more="${paths.length - includedPaths.length}"` : '';
  return `    <${tag}s${moreAttribute}>${includedPaths.map((path) => formatElement(tag, path)).join('')}</${tag}s>\n`;
}

export const PROMPT_TEMPLATES: Record<PromptFormat, PromptTemplate> = {
  xml: {
    opening: '<available_skills>\n',
    // `join` produces a flat string, which is fast to copy into each new prompt.
    formatSection: ({ name, file, summary }) =>
      [
        '  <skill>',
        `    ${formatElement('name', name)}`,
        `    ${formatElement('description', summary.description)}`,
        `    ${formatElement('location', file)}`,
        `${formatPathList('script', summary.scripts)}${formatPathList('reference', summary.references)}  </skill>\n`,
      ].join('\n'),
    closing: '</available_skills>\n',
    countTokens: ({ summary, file }) => estimateEntryTokens(summary, file),
  },
  kyma: {
    opening: '---\nThe skills below are enabled. Follow each one where it applies.\n',
    formatSection: (skill) =>
      `\n## Skill: ${skill.name}\n**When to use:** ${toSingleLine(skill.summary.description)}\n\n${readSkillBody(skill)}\n`,
    closing: '',
  },
  proxyai: {
    opening: 'When a task fits one of these skills, call LoadSkill with its name or title:\n',
    formatSection: (skill) =>
      `- ${formatSkillLabel({ name: skill.name, title: getSkillTitle(skill) })}: ${toSingleLine(skill.summary.description)}\n`,
    closing: '',
  },
};

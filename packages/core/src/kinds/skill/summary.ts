import type { SkillSummary } from '../../model/skill-summary.ts';
import { skillHandler } from './handler.ts';
import type { SkillDocument } from './parse.ts';
import { selectResources } from './resources.ts';
import { estimateFileTokens } from './tokens.ts';

/**
 * The directories that the standard defines. A pin's content depends on them, so they must never
 * change.
 */
export const RESOURCE_DIRECTORIES = ['scripts', 'references'] as const;

/**
 * `paths` are the skill's files, relative to its directory. `getSize` is called only when `tokens`
 * is read.
 */
export function summarizeSkill(
  skill: SkillDocument,
  paths: readonly string[],
  getSize: (path: string) => number,
): SkillSummary {
  const { name, title, description } = skill;
  let tokens: SkillSummary['tokens'] | undefined;
  const { scripts, references } = selectResources(paths);
  const manualOnly = /^(?:true|yes|on)$/i.test(
    String(skill.frontmatter['disable-model-invocation']),
  );
  return {
    name,
    title,
    description,
    scripts,
    references,
    // Lazy, because counting takes a quarter of the time to read a skill and few callers need it.
    get tokens() {
      tokens ??= {
        ...skillHandler.estimateTokens({ ...skill, kind: 'skill' }),
        references: estimateFileTokens(references, getSize),
      };
      return tokens;
    },
    ...(manualOnly && { manualOnly }),
  };
}

import { readsSkillDirectly } from '../agents/skill-discovery.ts';
import { AGENTS } from '../agents/table.ts';
import type { Context } from '../base/context.ts';
import { readBlob } from '../base/files/blob.ts';
import { resolveRealPath } from '../base/files/disk.ts';
import { createFileRecord } from '../base/files/listing.ts';
import type { TreeFile } from '../base/files/tree.ts';
import { parseSkill } from '../kinds/skill/parse.ts';
import type { SkillItem } from '../model/item.ts';
import { SKILL_FILE } from '../model/skill-name.ts';
import { readSkillFiles } from './skill-directory.ts';

/** The minimum similarity of two variants' bodies, and of any other text. */
const [MIN_BODY_SIMILARITY, MIN_TEXT_SIMILARITY] = [0.8, 0.5];
/** There is at most one variant per agent directory, and candidates are compared pairwise. */
const MAX_CANDIDATES = 64;
const MAX_COMPARED_BYTES = 1024 * 1024;

/** Generators insert each agent's name and directory into its variant, so these words are ignored. */
const AGENT_WORDS = new Set(
  AGENTS.flatMap(({ name, project }) => `${name} ${project}`.toLowerCase().split(/\W+/)),
);

/** Local skills with the same name and identical content. */
type SkillGroup = [SkillItem, ...SkillItem[]];

/**
 * Some tools write a variant of one skill for each agent. Sets `variantGroup` on the skills that share a
 * name. No file is read until it is called.
 */
export function assignVariantGroups(skills: readonly SkillItem[], context: Context): void {
  for (const candidates of Map.groupBy(skills, ({ name }) => name).values()) {
    if (candidates.length < 2 || candidates.length > MAX_CANDIDATES) continue;
    let variantGroups: SkillGroup[] | undefined;
    for (const skill of candidates) {
      skill.getVariantGroup = () => {
        variantGroups ??= findVariantGroups(candidates, context);
        return variantGroups.find((members) => members.includes(skill))?.[0].origin ?? skill.origin;
      };
    }
  }
}

function findVariantGroups(candidates: readonly SkillItem[], context: Context): SkillGroup[] {
  const variantGroups: SkillGroup[] = [];
  for (const identicalSkills of Map.groupBy(candidates, (skill) => skill.hash()).values()) {
    const variantGroup = variantGroups.find(
      (members) =>
        areDisjoint(members, identicalSkills, context) &&
        areSimilar(members[0], identicalSkills[0]),
    );
    if (variantGroup) variantGroup.push(...identicalSkills);
    else variantGroups.push(identicalSkills);
  }
  return variantGroups;
}

/** Whether the two groups are in different agent directories, and no agent lists a skill from both. */
function areDisjoint(firstGroup: SkillGroup, secondGroup: SkillGroup, context: Context): boolean {
  const listRoots = (skills: SkillGroup) =>
    skills.flatMap(({ roots = [] }) => roots.map(({ root }) => root));
  if (listRoots(firstGroup).some((root) => listRoots(secondGroup).includes(root))) return false;
  return !AGENTS.some(
    (agent) =>
      agent.precedence === 'both' &&
      [firstGroup, secondGroup].every((skills) =>
        skills.some((skill) =>
          readsSkillDirectly(agent, skill, { ...context, getRealPath: resolveRealPath }),
        ),
      ),
  );
}

/**
 * A file that only one skill has is not a difference, because some agents use an additional
 * settings file.
 */
function areSimilar(a: SkillItem, b: SkillItem): boolean {
  if (computeTextSimilarity(a.summary.description, b.summary.description) < MIN_TEXT_SIMILARITY)
    return false;
  try {
    const otherFiles = readSkillFiles(b.directory);
    return [...readSkillFiles(a.directory)].every(([path, file]) => {
      const otherFile = otherFiles.get(path);
      if (!otherFile || file.violation || otherFile.violation) return true;
      if (path === SKILL_FILE)
        return (
          computeTextSimilarity(readSkillBody(file, a), readSkillBody(otherFile, b)) >=
          MIN_BODY_SIMILARITY
        );
      if (createFileRecord(path, file)[1] === createFileRecord(path, otherFile)[1]) return true;
      if (Math.max(file.size, otherFile.size) > MAX_COMPARED_BYTES) return false;
      return (
        computeTextSimilarity(`${readBlob(file)}`, `${readBlob(otherFile)}`) >= MIN_TEXT_SIMILARITY
      );
    });
  } catch {
    // An unreadable directory differs from all others, as its hash does.
    return false;
  }
}

function readSkillBody(file: TreeFile, skill: SkillItem): string {
  return parseSkill(file, skill.file).skill?.body ?? '';
}

function listComparableWords(text: string): string[] {
  const words = text.toLowerCase().match(/\p{Ideographic}|[\p{L}\p{N}]+/gu) ?? [];
  return words.filter((word) => !AGENT_WORDS.has(word));
}

/** Returns the Dice coefficient of the words of `a` and `b`, from 0 to 1. */
export function computeTextSimilarity(a: string, b: string): number {
  const [firstWords, secondWords] = [listComparableWords(a), listComparableWords(b)];
  const unmatchedWords = Map.groupBy(firstWords, (word) => word);
  const sharedCount = secondWords.filter((word) => unmatchedWords.get(word)?.pop()).length;
  const totalCount = firstWords.length + secondWords.length;
  return totalCount === 0 ? 1 : (2 * sharedCount) / totalCount;
}

import { getField } from '../../base/collections.ts';
import type { ToolFailure } from '../../model/api/tools.ts';
import { formatSkillLabel, matchEntry } from '../load.ts';
import { searchSkills } from '../search.ts';
import { listAvailableEntries, type Snapshot, type SnapshotEntry } from '../snapshot.ts';

/** A longer list would cost the model more tokens than the catalog in the host's prompt. */
const MAX_LISTED_SKILLS = 100;
const MAX_SUGGESTIONS = 20;

export type LookupFailure = ToolFailure<'bad-input' | 'not-found'>;

export const SKILL_NAME_FIELD = {
  type: 'string' as const,
  description: 'The name or title of a listed skill.',
};

function describeLookupFailure(requestedName: unknown): string {
  return typeof requestedName === 'string'
    ? `No skill is called "${requestedName}".`
    : 'Give skill_name as text.';
}

/** Reports that `input` matches no skill, and lists all available skills. */
export function describeAvailableSkills(snapshot: Snapshot, input: unknown): string {
  const labels = listAvailableEntries(snapshot).map(({ skill }) => formatSkillLabel(skill));
  return `${describeLookupFailure(getField(input, 'skill_name'))} Available skills: ${labels.join(', ') || 'none'}`;
}

/** Finds the skill that `skill_name` refers to, among the skills available to a prompt. */
export async function findRequestedSkill(
  snapshot: Snapshot,
  input: unknown,
): Promise<SnapshotEntry | LookupFailure> {
  const availableEntries = listAvailableEntries(snapshot);
  const requestedName = getField(input, 'skill_name');
  const isString = typeof requestedName === 'string';
  const entry = isString ? matchEntry(availableEntries, requestedName) : undefined;
  if (entry) return entry;
  const reason = isString ? 'not-found' : 'bad-input';
  if (availableEntries.length <= MAX_LISTED_SKILLS)
    return { ok: false, reason, content: describeAvailableSkills(snapshot, input) };
  const suggestions = isString
    ? (await searchSkills(snapshot, requestedName)).slice(0, MAX_SUGGESTIONS)
    : [];
  const content = `${describeLookupFailure(requestedName)} The nearest of ${availableEntries.length} skills: ${suggestions.map(formatSkillLabel).join(', ') || 'none'}`;
  return { ok: false, reason, content };
}

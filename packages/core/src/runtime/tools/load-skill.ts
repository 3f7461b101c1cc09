import { isInside, toPortablePath } from '../../base/files/paths.ts';
import type { LoadedSkill } from '../../model/api/skills.ts';
import type { ApproveSkill, LoadSkillResult, ToolDefinition } from '../../model/api/tools.ts';
import { loadEntry, toSingleLine } from '../load.ts';
import type { Snapshot } from '../snapshot.ts';
import {
  describeAvailableSkills,
  findRequestedSkill,
  SKILL_NAME_FIELD,
} from './find-requested-skill.ts';

/** The tool definition for a model. `inputSchema` is JSON Schema. */
export const LOAD_SKILL_TOOL = {
  name: 'LoadSkill',
  description:
    "Loads a skill's full instructions into the conversation. Call it before a task that a listed skill covers.",
  inputSchema: {
    type: 'object' as const,
    properties: { skill_name: SKILL_NAME_FIELD },
    required: ['skill_name'],
    additionalProperties: false,
  },
} satisfies ToolDefinition;

const MAX_LISTED_FILES = 100;

/** Describes the base directory of the skill's relative paths, and its readable files, for a model. */
function describeFiles({ folder, references, scripts }: LoadedSkill): string {
  const paths = [...references, ...scripts];
  const listedPaths = paths.slice(0, MAX_LISTED_FILES).map(toSingleLine).join(', ');
  const overflowSuffix =
    paths.length > MAX_LISTED_FILES ? `, and ${paths.length - MAX_LISTED_FILES} more` : '';
  return `Its folder is ${toSingleLine(folder)}.${listedPaths && ` Its references and scripts: ${listedPaths}${overflowSuffix}`}`;
}

/**
 * Formats a skill in ProxyAI's conversation format. Escapes its text so that it cannot close the
 * block.
 */
export function formatLoadedSkill({ catalog }: Snapshot, skill: LoadedSkill): string {
  const { name, title, description, path, body } = skill;
  const root = catalog.project?.root;
  const source = root && isInside(root, path) ? toPortablePath(root, path) : path;
  const fields = Object.entries({ name, title, description, source });
  const content = `${fields.map(([key, value]) => `${key}: ${toSingleLine(value)}\n`).join('')}\n${body}`;
  return `<loaded_skill>\n${content.replace(/<(?=\/?loaded_skill)/gi, '&lt;')}\n</loaded_skill>`;
}

/** Returns invalid input as a failure result that the model can correct, instead of throwing. */
export async function handleLoadSkillCall(
  snapshot: Snapshot,
  input: unknown,
  approve: ApproveSkill,
): Promise<LoadSkillResult> {
  const entry = await findRequestedSkill(snapshot, input);
  if ('ok' in entry) return { ...entry, result: describeAvailableSkills(snapshot, input) };
  const skill = loadEntry(entry);
  if ((await approve(skill)) !== true) {
    const content = `Loading ${skill.name} was declined.`;
    return { ok: false, reason: 'declined', content, result: content };
  }
  const instructions = formatLoadedSkill(snapshot, skill);
  return {
    ok: true,
    content: `${instructions}\n${describeFiles(skill)}`,
    result: `Loaded ${skill.name}. Its instructions are in the next message.`,
    message: { role: 'user', content: instructions },
    skill,
  };
}

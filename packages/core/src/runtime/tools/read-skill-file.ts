import { getStringField } from '../../base/collections.ts';
import { toSkillyardError } from '../../base/errors.ts';
import type { ApproveFile, ReadSkillFileResult, ToolDefinition } from '../../model/api/tools.ts';
import { decodeUtf8Text, readSkillFile } from '../skill-files.ts';
import type { Snapshot } from '../snapshot.ts';
import { findRequestedSkill, SKILL_NAME_FIELD } from './find-requested-skill.ts';

/** For a host whose model has no other tool to read files. `inputSchema` is JSON Schema. */
export const READ_SKILL_FILE_TOOL = {
  name: 'ReadSkillFile',
  description: 'Reads one file of a skill, such as a reference that its instructions name.',
  inputSchema: {
    type: 'object' as const,
    properties: {
      skill_name: SKILL_NAME_FIELD,
      path: {
        type: 'string' as const,
        description: "From the skill's folder, such as references/guide.md.",
      },
    },
    required: ['skill_name', 'path'],
    additionalProperties: false,
  },
} satisfies ToolDefinition;

export async function handleReadSkillFileCall(
  snapshot: Snapshot,
  input: unknown,
  approve: ApproveFile = () => true,
): Promise<ReadSkillFileResult> {
  const entry = await findRequestedSkill(snapshot, input);
  if ('ok' in entry) return entry;
  const { skill, item } = entry;
  const path = getStringField(input, 'path');
  if (path === undefined) return { ok: false, reason: 'bad-input', content: 'Give path as text.' };
  let bytes: Buffer;
  try {
    bytes = readSkillFile(item, path);
  } catch (error) {
    const { code, message, hint } = toSkillyardError(error);
    if (code === 'internal-error') throw error;
    const reason = code === 'unknown-file' ? 'not-found' : 'refused';
    return { ok: false, reason, content: `${message} ${hint}` };
  }
  if ((await approve(skill, path)) !== true) {
    return { ok: false, reason: 'declined', content: `Reading "${path}" was declined.` };
  }
  const text = decodeUtf8Text(bytes);
  const content = text ?? `"${path}" is not text. It has ${bytes.length} bytes.`;
  return { ok: true, content, skill, bytes, isText: text !== undefined };
}

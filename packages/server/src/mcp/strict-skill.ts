import { basename } from 'node:path';
import { skillEntry } from '@modelcontextprotocol/server/ext/skills';
import { createMemoryBlob, isRecord } from '@skillyard/core/base';
import {
  MAX_COMPATIBILITY_CHARACTERS,
  MAX_DESCRIPTION_CHARACTERS,
  parseSkill,
  rewriteSkill,
  SKILL_FILE,
} from '@skillyard/core/kinds';
import type { SkillItem } from '@skillyard/core/model';
import { readSkillFile } from '@skillyard/core/runtime';

function coerceToString(value: unknown): string {
  if (Array.isArray(value)) return value.map(coerceToString).join(', ');
  return isRecord(value) ? JSON.stringify(value) : String(value ?? '');
}

function truncateValue(value: unknown, maxLength: number): string {
  const characters = [...coerceToString(value)];
  return characters.length > maxLength
    ? `${characters.slice(0, maxLength - 1).join('')}…`
    : coerceToString(value);
}

/**
 * Coerces header fields to the standard's types and lengths. Many skills violate them, for example
 * with `version: 1.0` or a list of tags in `metadata`.
 */
function coerceHeaderFields({ description, compatibility, metadata }: Record<string, unknown>) {
  const fields = Object.entries(isRecord(metadata) ? metadata : metadata ? { metadata } : {});
  return {
    description: truncateValue(description, MAX_DESCRIPTION_CHARACTERS),
    ...(compatibility !== undefined && {
      compatibility: truncateValue(compatibility, MAX_COMPATIBILITY_CHARACTERS) || 'Any',
    }),
    ...(metadata !== undefined && {
      metadata: Object.fromEntries(fields.map(([key, value]) => [key, coerceToString(value)])),
    }),
  };
}

/**
 * Returns a SKILL.md that MCP hosts accept. They drop a skill whose header violates the standard,
 * so the header is corrected in memory only.
 */
export async function readStrictSkillFile(item: SkillItem): Promise<Buffer> {
  const { name, file } = item;
  const bytes = readSkillFile(item, basename(file));
  const { skill } = parseSkill(createMemoryBlob(bytes), file, name);
  if (!skill) return bytes;
  const renamedBytes =
    skill.needsRewrite || skill.name !== name ? rewriteSkill(bytes, name) : bytes;
  return skillEntry(name, { [SKILL_FILE]: renamedBytes }).then(
    () => renamedBytes,
    () => rewriteSkill(renamedBytes, name, coerceHeaderFields(skill.frontmatter)),
  );
}

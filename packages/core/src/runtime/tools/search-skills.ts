import { getField, isRecord } from '../../base/collections.ts';
import type { SearchSkillsResult, ToolDefinition } from '../../model/api/tools.ts';
import { DEFAULT_LIMIT, isLimit, searchSkills } from '../search.ts';
import type { Snapshot } from '../snapshot.ts';

/** For a host with more skills than its prompt lists. `inputSchema` is JSON Schema. */
export const SEARCH_SKILLS_TOOL = {
  name: 'SearchSkills',
  description: 'Finds the skills that fit a task, the best first. No query lists them all.',
  inputSchema: {
    type: 'object' as const,
    properties: {
      query: { type: 'string' as const, description: 'The task, or words for it.' },
      limit: {
        type: 'integer' as const,
        minimum: 1,
        description: `The most skills to return; ${DEFAULT_LIMIT} by default.`,
      },
    },
    additionalProperties: false,
  },
} satisfies ToolDefinition;

export async function handleSearchSkillsCall(
  snapshot: Snapshot,
  input: unknown,
): Promise<SearchSkillsResult> {
  // Some models send null for an omitted field.
  const [query, limit] = [
    getField(input, 'query') ?? '',
    getField(input, 'limit') ?? DEFAULT_LIMIT,
  ];
  if (!isRecord(input ?? {}) || typeof query !== 'string' || !isLimit(limit)) {
    const content = 'Give query as text, and limit as a whole number from 1.';
    return { ok: false, reason: 'bad-input', content };
  }
  const matches = await searchSkills(snapshot, query);
  const skills = matches
    .slice(0, limit)
    .map(({ name, title, description }) => ({ name, title, description }));
  const page = { skills, total: matches.length };
  return { ok: true, content: JSON.stringify(page), ...page };
}

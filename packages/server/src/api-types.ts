// The responses that the server builds itself. The others are declared in core's model/api/.

import type { SearchSkillsResult } from '@skillyard/core/runtime';
import type * as z from 'zod';
import type { changeOutcomeSchema, kymaSkillSchema } from './http/schemas.ts';

export type KymaSkill = z.infer<typeof kymaSkillSchema>;

/** The response of a route that changes something: a subset of `ChangeReport`. */
export type ChangeResponse = z.infer<typeof changeOutcomeSchema>;

/** The `structuredContent` of the MCP tool `search_skills`. */
export type SearchContent = Pick<Extract<SearchSkillsResult, { ok: true }>, 'skills' | 'total'>;

/** The response to the settings page's resolution request. browser/resolutions.ts reads it. */
export type ResolutionResponse =
  { question: string; shown: string } | { done: string[]; warnings: string[] };

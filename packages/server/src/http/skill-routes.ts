import { setSkillsEnabled } from '@skillyard/core/commands';
import {
  buildPrompt,
  decodeUtf8Text,
  findEntry,
  listSkillFiles,
  loadEntry,
  memoizeByObject,
  PROMPT_FORMATS,
  type Prompt,
  type PromptFormat,
  parseBudget,
  readSkillFile,
  type Snapshot,
} from '@skillyard/core/runtime';
import type { Context as RequestContext } from 'hono';
import * as z from 'zod';
import { defineRoute, toChangeResponse } from './route.ts';
import * as schemas from './schemas.ts';

function findRequestedEntry(c: RequestContext, snapshot: Snapshot) {
  return findEntry(snapshot, c.req.param('name') ?? '');
}

const serializePrompt = memoizeByObject((prompt: Prompt) => Buffer.from(JSON.stringify(prompt)));

export const SKILL_ROUTES = [
  defineRoute({
    id: 'getPrompt',
    purpose: 'prompt',
    method: 'get',
    path: '/v1/agent/prompt',
    summary: 'The enabled skills as text for a system prompt',
    query: z.object({
      format: z.enum(PROMPT_FORMATS).default('xml'),
      budget: z.int().min(0).optional(),
    }),
    response: schemas.promptSchema,
    handle(c, snapshot) {
      const format = c.req.query('format') as PromptFormat | undefined;
      const prompt = buildPrompt(snapshot, { format, budget: parseBudget(c.req.query('budget')) });
      return c.body(serializePrompt(prompt), 200, { 'content-type': 'application/json' });
    },
  }),
  defineRoute({
    id: 'getSkill',
    method: 'get',
    path: '/v1/agent/skills/{name}',
    summary: 'One skill with its body, by name or title in any case',
    params: schemas.nameParamsSchema,
    response: schemas.loadedSkillSchema,
    handle: (c, snapshot) => c.json(loadEntry(findRequestedEntry(c, snapshot))),
  }),
  defineRoute({
    id: 'switchSkill',
    purpose: 'prompt',
    method: 'patch',
    path: '/v1/agent/skills/{name}',
    summary: 'Enable or disable one skill',
    params: schemas.nameParamsSchema,
    body: schemas.enabledStateSchema,
    response: schemas.changeOutcomeSchema,
    async handle(c, snapshot, { enabled }) {
      const { context, project } = snapshot.catalog;
      const names = [findRequestedEntry(c, snapshot).skill.name];
      const report = await setSkillsEnabled(context, names, enabled, { global: !project });
      return c.json(toChangeResponse(report));
    },
  }),
  defineRoute({
    id: 'listFiles',
    purpose: 'prompt',
    method: 'get',
    path: '/v1/agent/skills/{name}/files',
    summary: "The files in a skill's directory",
    params: schemas.nameParamsSchema,
    response: z.array(schemas.skillFileSchema),
    handle: (c, snapshot) => c.json(listSkillFiles(findRequestedEntry(c, snapshot).item)),
  }),
  defineRoute({
    id: 'getFile',
    purpose: 'prompt',
    method: 'get',
    path: '/v1/agent/skills/{name}/files/{path}',
    summary: "One file, by its path from the skill's directory; write ../ as ..%2F",
    params: schemas.fileParamsSchema,
    handle(c, snapshot) {
      const bytes = readSkillFile(findRequestedEntry(c, snapshot).item, c.req.param('path') ?? '');
      // The content type never depends on the file extension, so that a skill's HTML cannot run on
      // the server's origin.
      const contentType =
        decodeUtf8Text(bytes) === undefined
          ? 'application/octet-stream'
          : 'text/plain; charset=utf-8';
      return c.body(new Uint8Array(bytes), 200, { 'content-type': contentType });
    },
  }),
];

import { enableOnlySkills } from '@skillyard/core/commands';
import { normalizeName } from '@skillyard/core/kinds';
import { memoizeByObject, readSkillBody, type Snapshot } from '@skillyard/core/runtime';
import * as z from 'zod';
import type { KymaSkill } from '../api-types.ts';
import { defineRoute } from './route.ts';
import * as schemas from './schemas.ts';

const KYMA_SOURCE_BY_SCOPE = { project: 'project', global: 'user', extension: 'plugin' } as const;
/** Kyma counts code points, not UTF-16 code units. */
const PREVIEW_PREFIX = /^.{0,200}/su;

function createPreview(body: string): string {
  const prefix = PREVIEW_PREFIX.exec(body)?.[0] ?? '';
  return prefix.length < body.length ? `${prefix}…` : body;
}

const serializeSkillList = memoizeByObject(({ entries }: Snapshot) => {
  const records: KymaSkill[] = entries.map(({ skill, item }) => ({
    name: skill.name,
    description: skill.description,
    source: KYMA_SOURCE_BY_SCOPE[skill.scope],
    path: skill.path,
    enabled: skill.enabled,
    preview: createPreview(readSkillBody(item)),
  }));
  return Buffer.from(JSON.stringify(records));
});

/** The three routes of Kyma's server, with its request and response formats. */
export const KYMA_ROUTES = [
  defineRoute({
    id: 'listSkills',
    purpose: 'prompt',
    method: 'get',
    path: '/v1/agent/skills',
    summary: 'Every skill, by name',
    response: z.array(schemas.kymaSkillSchema),
    handle: (c, snapshot) =>
      c.body(serializeSkillList(snapshot), 200, { 'content-type': 'application/json' }),
  }),
  defineRoute({
    id: 'getEnabled',
    purpose: 'prompt',
    method: 'get',
    path: '/v1/agent/skills/enabled',
    summary: 'The names of the enabled skills',
    response: z.array(z.string()),
    handle: (c, { entries }) =>
      c.json(entries.filter(({ skill }) => skill.enabled).map(({ skill }) => skill.name)),
  }),
  defineRoute({
    id: 'setEnabled',
    purpose: 'prompt',
    method: 'put',
    path: '/v1/agent/skills/enabled',
    summary: 'Enable exactly these skills; skills added later stay disabled',
    body: schemas.enabledSetSchema,
    response: z.array(z.string()),
    async handle(c, { catalog }, { skills }) {
      await enableOnlySkills(catalog.context, skills, { global: !catalog.project });
      return c.json([...new Set(skills.map(normalizeName))]);
    },
  }),
];

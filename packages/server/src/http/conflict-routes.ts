import {
  listComponentConflicts,
  listRecordedResolutions,
  listSkillConflicts,
} from '@skillyard/core/commands';
import * as z from 'zod';
import { applyResolution } from '../conflicts.ts';
import { defineRoute, toChangeResponse } from './route.ts';
import * as schemas from './schemas.ts';

function createResolutionRoute(id: string, path: string, summary: string, dryRun: boolean) {
  return defineRoute({
    id,
    method: 'post',
    path,
    summary,
    params: schemas.nameParamsSchema,
    body: schemas.resolutionRequestSchema,
    response: schemas.changeOutcomeSchema,
    async handle(c, snapshot, body) {
      const report = await applyResolution(snapshot, c.req.param('name') ?? '', body, { dryRun });
      return c.json(toChangeResponse(report));
    },
  });
}

export const CONFLICT_ROUTES = [
  defineRoute({
    id: 'listConflicts',
    method: 'get',
    path: '/v1/agent/conflicts',
    summary: 'The names that several different skills declare',
    response: z.array(schemas.conflictSchema),
    handle: (c, { catalog, isEnabled }) => c.json(listSkillConflicts(catalog, isEnabled)),
  }),
  defineRoute({
    id: 'listPartConflicts',
    method: 'get',
    path: '/v1/agent/part-conflicts',
    summary: 'The names that several different components of one kind declare',
    response: z.array(schemas.componentConflictSchema),
    handle: (c, { catalog, enabledStates }) =>
      c.json(listComponentConflicts(catalog, enabledStates)),
  }),
  createResolutionRoute(
    'settleConflict',
    '/v1/agent/conflicts/{name}',
    'Record in the manifest who gets a name or a kind:name, and install, as skillyard resolve does',
    false,
  ),
  createResolutionRoute(
    'previewSettlement',
    '/v1/agent/conflicts/{name}/preview',
    'Preview a resolution and what else it would install; nothing changes',
    true,
  ),
  defineRoute({
    id: 'listChoices',
    method: 'get',
    path: '/v1/agent/choices',
    summary: 'The resolutions that the manifests record',
    response: z.array(schemas.recordedResolutionSchema),
    handle: (c, { catalog }) => c.json(listRecordedResolutions(catalog)),
  }),
];

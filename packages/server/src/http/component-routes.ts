import {
  explainComponent,
  listCatalogComponents,
  setSkillsEnabled,
} from '@skillyard/core/commands';
import { formatItemId } from '@skillyard/core/kinds';
import type { Snapshot } from '@skillyard/core/runtime';
import type { Context as RequestContext } from 'hono';
import * as z from 'zod';
import { getEnableHint } from '../enable-hint.ts';
import { defineRoute, toChangeResponse } from './route.ts';
import * as schemas from './schemas.ts';

function explainRequestedComponent(c: RequestContext, { catalog, enabledStates }: Snapshot) {
  return explainComponent(catalog, enabledStates, c.req.param('name') ?? '');
}

export const COMPONENT_ROUTES = [
  defineRoute({
    id: 'listParts',
    method: 'get',
    path: '/v1/agent/parts',
    summary: 'The components of plugins, by kind and name',
    response: z.array(schemas.componentSchema),
    handle: (c, { catalog, enabledStates }) =>
      c.json(listCatalogComponents(catalog, enabledStates)),
  }),
  defineRoute({
    id: 'explainPart',
    method: 'get',
    path: '/v1/agent/parts/{name}',
    summary: 'Who owns a kind:name, whom it shadows, and why',
    params: schemas.nameParamsSchema,
    response: schemas.componentExplanationSchema,
    handle: (c, snapshot) => c.json(explainRequestedComponent(c, snapshot)),
  }),
  defineRoute({
    id: 'switchPart',
    method: 'patch',
    path: '/v1/agent/parts/{name}',
    summary: 'Enable or disable one component; this grants no consent for a hook or server',
    params: schemas.nameParamsSchema,
    body: schemas.enabledStateSchema,
    response: schemas.changeOutcomeSchema,
    async handle(c, snapshot, { enabled }) {
      const { context, project } = snapshot.catalog;
      const { winner } = explainRequestedComponent(c, snapshot);
      // Agents load a global extension's component from the home directory, where a project's
      // enabled state has no effect.
      const global = !project || winner.installedIn === 'global';
      const report = await setSkillsEnabled(context, [formatItemId(winner)], enabled, { global });
      // If only consent is missing, the report already has a note.
      const policyNotes =
        (enabled && winner.off === 'forbidden' && getEnableHint(snapshot, winner)) || [];
      return c.json(toChangeResponse({ ...report, notes: report.notes.concat(policyNotes) }));
    },
  }),
];

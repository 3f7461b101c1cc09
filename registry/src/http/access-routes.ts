import { getField, SkillyardError } from '@skillyard/core/base';
import { grantsRight } from '../access/rights.ts';
import { findScope } from '../access/scopes.ts';
import { parseAccessLevel } from '../packages/access-level.ts';
import { setAccess } from '../packages/changes.ts';
import { readJson } from './bodies.ts';
import { authorizeChange, loadRequestedPackage } from './requests.ts';
import type { App, Services } from './services.ts';

/** Adds the routes that `npm access` calls. */
export function addAccessRoutes(app: App, services: Services): void {
  app.get('/-/package/:name/visibility', async (ctx) => {
    const { restricted, scope } = await loadRequestedPackage(ctx, services);
    const isPrivate = restricted || (await findScope(services.database, scope))?.private;
    // If a CI job received `public: true`, npm would add provenance automatically, which this
    // registry rejects.
    return ctx.json({ public: !isPrivate && !ctx.get('grant').caller?.onlyPackage });
  });

  app.get('/-/package/:name/collaborators', async (ctx) => {
    const record = await loadRequestedPackage(ctx, services);
    const roles = (await findScope(services.database, record.scope))?.roles;
    const writers = roles?.flatMap((assignment) =>
      grantsRight(assignment.role, 'publish') ? assignment.principal : [],
    );
    return ctx.json(
      Object.fromEntries((writers ?? record.owners).map((writer) => [writer, 'write'])),
    );
  });

  app.post('/-/package/:name/access', async (ctx) => {
    const change = authorizeChange(ctx);
    const body = await readJson(ctx);
    if (getField(body, 'publish_requires_tfa') !== undefined)
      rejectUnsupported('`npm access set mfa`');
    const access = parseAccessLevel(getField(body, 'access'));
    await setAccess(services.database, change, access);
    services.log.info('access-changed', { ...change, access });
    return ctx.json({ ok: true });
  });

  app.get('/-/org/:scope/package', () => rejectUnsupported('`npm access list packages`'));
  app.all('/-/team/*', () => rejectUnsupported('`npm team`, nor `npm access grant` and `revoke`'));
}

function rejectUnsupported(feature: string): never {
  throw new SkillyardError('not-supported', `This registry does not support ${feature}.`, {
    hint: 'Use `npm owner`, or ask the operator for `skillyard-registry scope` and `team`.',
  });
}

import { SkillyardError } from '@skillyard/core/base';
import { Hono } from 'hono';
import { serveFragments, servePage } from '../page/routes.ts';
import type { ServedSkills } from '../served-skills.ts';
import { type AccessConfig, createHostAndOriginGuard, createTokenGuard } from './access.ts';
import { COMPONENT_ROUTES } from './component-routes.ts';
import { CONFLICT_ROUTES } from './conflict-routes.ts';
import { createErrorHandler } from './error-handler.ts';
import { KYMA_ROUTES } from './kyma-routes.ts';
import { limitBody, readBody } from './route.ts';
import { SKILL_ROUTES } from './skill-routes.ts';

const ROUTES = [...KYMA_ROUTES, ...SKILL_ROUTES, ...COMPONENT_ROUTES, ...CONFLICT_ROUTES];

function toHonoPattern(path: string): string {
  return path.replace('{name}', ':name').replace('{path}', ':path{.+}');
}

function rejectChange(): never {
  throw new SkillyardError(
    'read-only',
    'This server serves a subset of the skills, and is read-only.',
    {
      hint: 'Make the change with the command line, or through a server without --only.',
    },
  );
}

export function createApp(skills: ServedSkills, access: AccessConfig, version: string): Hono {
  const app = new Hono({ strict: false });
  app.onError(createErrorHandler(skills));
  app.use((c, next) => {
    c.header('cache-control', 'no-store');
    c.header('x-content-type-options', 'nosniff');
    return next();
  });
  app.use(createHostAndOriginGuard(access));
  // The static page contains no data and needs no token, because a browser cannot send one when it
  // follows a link.
  servePage(app);
  app.use(createTokenGuard(access));
  if (skills.isSubset) app.on(['put', 'patch', 'post'], '*', rejectChange);
  serveFragments(app, skills);
  app.get('/openapi.json', async (c) => {
    // Rarely requested, so the generator is loaded lazily.
    const { buildOpenApiDocument } = await import('./openapi.ts');
    return c.json(buildOpenApiDocument(ROUTES, version));
  });

  for (const { method, path, body, purpose, handle } of ROUTES) {
    if (body) app.on(method, toHonoPattern(path), limitBody);
    app.on(method, toHonoPattern(path), async (c) => {
      const requestBody = body && (await readBody(c, body));
      return handle(c, await skills.read(purpose), requestBody);
    });
  }
  for (const path of new Set(ROUTES.map((route) => route.path))) {
    const methods = ROUTES.filter((route) => route.path === path).map(({ method }) => method);
    const allowedMethods = methods.join(', ').toUpperCase();
    app.all(toHonoPattern(path), (c) => {
      c.header('allow', allowedMethods);
      throw new SkillyardError('wrong-method', `${path} does not accept ${c.req.method}.`, {
        hint: `Choose from: ${allowedMethods}`,
      });
    });
  }
  app.all('*', (c) => {
    throw new SkillyardError('unknown-route', `There is nothing at ${c.req.path}.`, {
      hint: 'GET /openapi.json lists the routes.',
    });
  });
  return app;
}

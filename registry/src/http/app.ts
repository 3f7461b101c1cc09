import { getErrorMessage, SkillyardError } from '@skillyard/core/base';
import { Hono } from 'hono';
import { matchedRoutes } from 'hono/route';
import { rejectCiJob } from '../access/grant.ts';
import { describeExpiredGroups } from '../access/teams.ts';
import { isPageRequest, sendErrorPage } from '../catalog/error-page.ts';
import { addProviderRoutes } from '../catalog/provider-routes.ts';
import { addReviewPages } from '../catalog/review-pages.ts';
import { addCatalogRoutes } from '../catalog/routes.ts';
import { addSignInRoutes } from '../catalog/sign-in.ts';
import { addTokenPages } from '../catalog/token-pages.ts';
import { throwNotFound } from '../packages/records.ts';
import { addAccessRoutes } from './access-routes.ts';
import { addAccountRoutes } from './account-routes.ts';
import { createAuthenticator } from './auth.ts';
import { addDiscoveryRoutes } from './discovery-routes.ts';
import { toErrorBody, toErrorResponse } from './error-responses.ts';
import { addLoginRoutes } from './login-routes.ts';
import { addReadRoutes } from './read-routes.ts';
import { getClientIp, getRoutePath } from './requests.ts';
import { addSearchRoutes } from './search-routes.ts';
import type { App, Services } from './services.ts';
import { addWriteRoutes } from './write-routes.ts';

export function createApp(services: Services): App {
  const { database, settings, metrics, log } = services;
  const app: App = new Hono({ getPath: getRoutePath });
  const auth = createAuthenticator(services);

  app.use(async (ctx, next) => {
    const startTime = performance.now();
    const ipAddress = getClientIp(ctx, settings);
    await next();
    const [{ method, path }, { status }, durationMs] = [
      ctx.req,
      ctx.res,
      performance.now() - startTime,
    ];
    // Middleware and the fallback have the path `/*`.
    const route = matchedRoutes(ctx).find((matched) => matched.path !== '/*')?.path ?? '/*';
    metrics.requests.observe({ method, route, status }, durationMs / 1000);
    log.info('request', {
      method,
      path,
      status,
      ms: Math.round(durationMs),
      user: ctx.get('grant')?.caller?.user,
      address: ipAddress,
    });
  });

  app.get('/-/ping', (ctx) => ctx.json({}));
  app.get('/-/health', async (ctx) => {
    try {
      await database.db.selectFrom('state').select('id').execute();
      return ctx.json({ status: 'ok' });
    } catch (error) {
      log.error('database-unavailable', { error: getErrorMessage(error) });
      return ctx.json({ status: 'database-unavailable' }, 503);
    }
  });
  addLoginRoutes(app, services, auth);
  addProviderRoutes(app, services);
  addSignInRoutes(app, services, auth);

  // Every route added below requires authentication, and so does every unknown path.
  app.use(async (ctx, next) => {
    await auth.authenticate(ctx);
    await next();
  });
  app.get('/-/metrics', async (ctx) => {
    rejectCiJob(await auth.identify(ctx));
    const { registry } = metrics;
    return ctx.body(await registry.metrics(), 200, { 'content-type': registry.contentType });
  });
  addAccountRoutes(app, services, auth);
  addAccessRoutes(app, services);
  addSearchRoutes(app, services);
  addDiscoveryRoutes(app, services);
  addCatalogRoutes(app, services);
  addTokenPages(app, services, auth);
  addReviewPages(app, services, auth);
  addWriteRoutes(app, services, auth);
  addReadRoutes(app, services);
  app.all('*', (ctx) => throwNotFound(`${ctx.req.method} ${ctx.req.path}`));

  return app.onError((thrown, ctx) => {
    const failure = toErrorResponse(thrown, log);
    const user = ctx.get('grant')?.caller?.user;
    // A private scope responds with 404. The hint is the same whether the package exists or not.
    if (user && failure.status === 404 && ctx.get('hasExpiredGroups')) {
      const { code, message } = failure.error;
      failure.error = new SkillyardError(code, message, { hint: describeExpiredGroups(user) });
    }
    if (isPageRequest(ctx)) return sendErrorPage(ctx, services, failure);
    return ctx.json(toErrorBody(failure.error), failure.status, failure.headers);
  });
}

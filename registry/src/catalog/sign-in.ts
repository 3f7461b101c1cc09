import { html } from '@skillyard/web/html';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import { rejectCiJob } from '../access/grant.ts';
import { closeSession, openSession } from '../access/sessions.ts';
import { toCaller } from '../access/tokens.ts';
import { hasUsers } from '../access/users.ts';
import { type Authenticator, SESSION_COOKIE } from '../http/auth.ts';
import { toErrorResponse } from '../http/error-responses.ts';
import { getBaseUrl, getClientIp } from '../http/requests.ts';
import type { App, RequestContext, Services } from '../http/services.ts';
import type { Settings } from '../settings.ts';
import { addAssetRoutes } from './asset-routes.ts';
import { readSameOriginForm } from './forms.ts';
import { sendPage } from './send-page.ts';
import { renderFirstTokenHelp } from './setup.ts';
import { getPathPrefix, type View } from './site.ts';

const LOCAL_PAGE_PATTERN =
  /^\/(?:-\/(?:web|login|reviews)\/[!-~]*|-\/(?:tokens|reviews)|\?[!-~]*)?$/;
/** The cookie outlives its session, so that the next request can report that the session expired. */
const COOKIE_MAX_AGE_SECONDS = 30 * 86_400;

/** Returns `requestedPath` if it is a page of this registry, or else `/`, to prevent open redirects. */
export function sanitizeRedirectPath(requestedPath: string | null | undefined): string {
  return LOCAL_PAGE_PATTERN.exec(requestedPath ?? '')?.[0] ?? '/';
}

export function getCookieOptions(ctx: RequestContext, settings: Settings) {
  const secure = getBaseUrl(ctx, settings).startsWith('https:');
  return { path: getPathPrefix(settings) || '/', httpOnly: true, sameSite: 'Lax', secure } as const;
}

/** Sets the session cookie and redirects to `next`. */
export function completeSignIn(
  ctx: RequestContext,
  settings: Settings,
  session: string,
  next: string,
) {
  const options = { ...getCookieOptions(ctx, settings), maxAge: COOKIE_MAX_AGE_SECONDS };
  setCookie(ctx, SESSION_COOKIE, session, options);
  return ctx.redirect(getPathPrefix(settings) + sanitizeRedirectPath(next), 303);
}

/** Whether the registry has no users and no identity provider that could create one. */
export async function isUninitialized({ database, settings }: Services): Promise<boolean> {
  return !settings.oidc && !(await hasUsers(database));
}

/** `next` is the path of the requested page. */
export function buildSignInView(
  settings: Settings,
  next: string,
  { problem, isNew }: { problem?: string; isNew?: boolean },
): View {
  const { isPublic, oidc } = settings;
  const root = getPathPrefix(settings);
  const main = html`<form class="card stack narrow" method="post" action="${root}/-/sign-in">
    <div>
      <h1>Sign in</h1>
      <p class="lead">${isPublic ? 'Restricted packages need a sign-in.' : 'This registry is private.'} ${!oidc && !isNew && 'Use the token that its operator gave you.'}</p>
    </div>
    ${isNew && [renderFirstTokenHelp(), html`<p>Sign in with it here. The next page leads to a first publish.</p>`]}
    ${problem && html`<p class="notice bad" role="alert">${problem}</p>`}
    ${oidc && html`<a class="button" href="${root}/-/oidc/start?next=${encodeURIComponent(next)}" autofocus>Continue with ${new URL(oidc.issuer).host}</a>`}
    <label>${oidc ? 'Or use a token' : 'Token'} <input type="password" name="token" autocomplete="current-password" required ${!oidc && 'autofocus'}></label>
    <input type="hidden" name="next" value="${next}">
    <button class="primary">Sign in</button>
  </form>`;
  return { title: 'Sign in', main };
}

/** Sends the sign-in page again, with the error message. */
export function sendSignInError(
  ctx: RequestContext,
  services: Services,
  next: string,
  thrown: unknown,
) {
  const { error, ...response } = toErrorResponse(thrown as Error, services.log);
  const view = buildSignInView(services.settings, next, {
    problem: `${error.message} ${error.hint ?? ''}`,
  });
  return sendPage(ctx, services.settings, { ...view, ...response });
}

/** The routes that need no authentication: the stylesheet, the script, sign-in and sign-out. */
export function addSignInRoutes(app: App, services: Services, auth: Authenticator) {
  const { database, settings } = services;
  addAssetRoutes(app);

  app.get('/-/sign-in', async (ctx) => {
    const view = buildSignInView(settings, sanitizeRedirectPath(ctx.req.query('next')), {
      isNew: await isUninitialized(services),
    });
    return sendPage(ctx, settings, view);
  });

  app.post('/-/sign-in', async (ctx) => {
    const form = await readSameOriginForm(ctx, settings);
    const [next, ipAddress] = [sanitizeRedirectPath(form.get('next')), getClientIp(ctx, settings)];
    try {
      const caller = toCaller(await auth.signIn(ctx, form.get('token') ?? ''));
      rejectCiJob(caller);
      const session = await database.record((transaction) =>
        openSession(transaction, caller, ipAddress),
      );
      return completeSignIn(ctx, settings, session, next);
    } catch (thrown) {
      return sendSignInError(ctx, services, next, thrown);
    }
  });

  app.post('/-/sign-out', async (ctx) => {
    await readSameOriginForm(ctx, settings);
    await closeSession(database, getCookie(ctx, SESSION_COOKIE) ?? '');
    deleteCookie(ctx, SESSION_COOKIE, getCookieOptions(ctx, settings));
    return ctx.redirect(`${getPathPrefix(settings)}/`, 303);
  });
}

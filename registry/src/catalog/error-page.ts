import { html } from '@skillyard/web/html';
import type { toErrorResponse } from '../http/error-responses.ts';
import type { RequestContext, Services } from '../http/services.ts';
import { sendPage } from './send-page.ts';
import { buildSignInView, isUninitialized } from './sign-in.ts';
import { getPathPrefix } from './site.ts';

const TITLES: Record<number, string> = { 404: 'Not found', 410: 'Withdrawn' };

export function isPageRequest({ req }: RequestContext): boolean {
  return /^\/(?:$|-\/web\/(?!.*\/\.well-known\/)|-\/(?:sign-|oidc\/|login\/|tokens|reviews))/.test(
    req.path,
  );
}

export async function sendErrorPage(
  ctx: RequestContext,
  services: Services,
  { error, ...response }: ReturnType<typeof toErrorResponse>,
) {
  const { settings } = services;
  if (response.status === 401) {
    const { pathname, search } = new URL(ctx.req.url);
    // A form is submitted by POST, so its URL has no page to return to.
    const next = ctx.req.method === 'GET' ? pathname + search : '/';
    const view = buildSignInView(settings, next, { isNew: await isUninitialized(services) });
    return sendPage(ctx, settings, { ...view, ...response });
  }
  const title = TITLES[response.status] ?? 'The request failed';
  const main = html`<div class="card stack narrow">
    <h1>${title}</h1>
    <p>${error.message}</p>
    <p class="muted">${error.hint}</p>
    <a href="${getPathPrefix(settings)}/">All extensions</a>
  </div>`;
  return sendPage(ctx, settings, { title, main, ...response });
}

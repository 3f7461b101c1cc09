import { html } from '@skillyard/web/html';
import { LOGO, PAGE_HEADERS, renderPage } from '@skillyard/web/page';
import type { RequestContext } from '../http/services.ts';
import type { Settings } from '../settings.ts';
import { ASSET_PATHS } from './assets.ts';
import { getPathPrefix, type View } from './site.ts';

export function sendPage(
  ctx: RequestContext,
  settings: Settings,
  { title, main, status, headers }: View,
) {
  const root = getPathPrefix(settings);
  const grant = ctx.get('grant');
  const user = grant?.caller?.user;
  const headerContent = html`<a class="brand" href="${root}/">${LOGO}Skillyard <span>registry</span></a>
    ${
      grant &&
      html`<form class="search" role="search" action="${root}/">
        <input type="search" name="text" value="${ctx.req.query('text')}" maxlength="256"
          placeholder="Search skills" aria-label="Search skills" aria-keyshortcuts="/">
        <kbd aria-hidden="true">/</kbd>
      </form>`
    }
    ${
      user &&
      html`<form class="row" method="post" action="${root}/-/sign-out">
        <a href="${root}/-/reviews">Reviews</a>
        <a href="${root}/-/tokens">Tokens</a>
        <span class="muted">${user}</span><button>Sign out</button>
      </form>`
    }
    ${grant && !user && html`<a href="${root}/-/sign-in">Sign in</a>`}`;
  const page = renderPage({
    title: `${title} · Skillyard registry`,
    stylesheet: root + ASSET_PATHS.stylesheet,
    script: root + ASSET_PATHS.script,
    header: headerContent,
    main: [
      ctx.get('hasEndedSession') &&
        html`<p class="notice warn ended" role="status">Your session has ended. Sign in again to see all packages that you can access.</p>`,
      main,
    ],
  });
  const responseHeaders = { ...PAGE_HEADERS, 'cache-control': 'no-store', ...headers };
  return ctx.body(String(page), status ?? 200, responseHeaders);
}

import { type Content, type Html, html } from './html.ts';

/** Headers for every page. With them, even an escaping bug cannot run a script or load a resource. */
export const PAGE_HEADERS = {
  'content-type': 'text/html; charset=utf-8',
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
};

const LOGO_SHAPES = html`<rect x="2" y="13" width="9" height="9" rx="2"/><rect x="13" y="13" width="9" height="9" rx="2" opacity=".55"/><rect x="7.5" y="2" width="9" height="9" rx="2" opacity=".8"/>`;
const FAVICON_URL = `data:image/svg+xml,${encodeURIComponent(
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" fill="#14927d">${LOGO_SHAPES}</svg>`,
)}`;

export const LOGO = html`<svg class="logo" viewBox="0 0 24 24" aria-hidden="true">${LOGO_SHAPES}</svg>`;

export interface Page {
  title: string;
  /** Same-origin URLs. */
  stylesheet: string;
  script?: string;
  /** The content of the header bar. */
  header: Content;
  main: Content;
}

export function renderPage({ title, stylesheet, script, header, main }: Page): Html {
  return html`<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${title}</title>
    <link rel="icon" href="${FAVICON_URL}">
    <link rel="stylesheet" href="${stylesheet}">
    ${script && html`<script type="module" src="${script}"></script>`}
  </head>
  <body>
    <a class="skip" href="#main">Skip to content</a>
    <header class="top"><div>${header}</div></header>
    <main id="main" tabindex="-1">${main}</main>
  </body>
</html>`;
}

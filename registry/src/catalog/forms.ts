import { type Content, html } from '@skillyard/web/html';
import { createForbiddenError } from '../access/grant.ts';
import { readForm } from '../http/bodies.ts';
import { getBaseUrl, getHeader } from '../http/requests.ts';
import type { RequestContext } from '../http/services.ts';
import type { Settings } from '../settings.ts';

/** Reads a form submitted from the registry's origin, and rejects cross-origin submissions. */
export function readSameOriginForm(
  ctx: RequestContext,
  settings: Settings,
): Promise<URLSearchParams> {
  // Over plain HTTP, browsers send only Origin.
  const [site, origin] = [getHeader(ctx, 'sec-fetch-site'), getHeader(ctx, 'origin')];
  const registryOrigin = new URL(getBaseUrl(ctx, settings)).origin;
  if (site ? site === 'same-origin' : (origin ?? registryOrigin) === registryOrigin)
    return readForm(ctx);
  throw createForbiddenError(
    'This form was sent from another site.',
    "Use the registry's own page.",
  );
}

export function renderTable(headings: readonly string[], rows: Content): Content {
  return html`<div class="card flush" tabindex="0"><table class="rows">
    <thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
    <tbody>${rows}</tbody>
  </table></div>`;
}

import { randomUUID } from 'node:crypto';
import { computeShortHash } from '@skillyard/core/base';
import { memoizeByObject, type Snapshot } from '@skillyard/core/runtime';
import type { Html } from '@skillyard/web/html';
import { PAGE_HEADERS } from '@skillyard/web/page';
import type { Hono, Context as RequestContext } from 'hono';
import * as z from 'zod';
import SCRIPT from '../../browser/main.ts?browser';
import { limitBody, readBody } from '../http/route.ts';
import { resolutionRequestSchema } from '../http/schemas.ts';
import type { ServedSkills } from '../served-skills.ts';
import { renderComponents } from './components.ts';
import { previewOrApplyResolution } from './confirm-resolution.ts';
import { fingerprintConflicts, renderConflicts } from './conflicts.ts';
import { fingerprintDetail, renderDetail } from './detail.ts';
import { renderOverview } from './overview.ts';
import { PAGE_SHELL } from './page-shell.ts';
import { renderResolutions } from './resolutions.ts';
import { STYLES } from './styles.ts';

type FragmentCallback<T> = (snapshot: Snapshot, c: RequestContext) => T;

const resolutionBodySchema = z.strictObject({
  resolution: resolutionRequestSchema,
  shown: z.string().optional(),
});
const getSnapshotId = memoizeByObject((_: Snapshot) => randomUUID());
const getPageParam = (c: RequestContext) => Number(c.req.query('page')) || 1;
const getNameParam = (c: RequestContext) => c.req.param('name') ?? '';

export function servePage(app: Hono): void {
  const serveAsset = (path: string, type: string, text: string) =>
    app.get(path, (c) => c.body(text, 200, { 'content-type': `${type}; charset=utf-8` }));
  app.get('/', (c) => c.redirect('/settings#skills'));
  app.get('/settings', (c) => c.body(String(PAGE_SHELL), 200, PAGE_HEADERS));
  serveAsset('/settings/page.css', 'text/css', STYLES);
  serveAsset('/settings/page.js', 'text/javascript', SCRIPT);
}

/**
 * Serves the HTML fragments of the settings page. The page polls, so an unchanged fragment gets a
 * 304.
 */
export function serveFragments(app: Hono, skills: ServedSkills): void {
  /** `getFingerprint` covers the rendered files that the snapshot does not track. */
  function serveFragment(
    path: string,
    render: FragmentCallback<Html>,
    getFingerprint?: FragmentCallback<string>,
  ): void {
    app.get(`/settings/fragments/${path}`, async (c) => {
      const snapshot = await skills.read();
      const etag = `"${computeShortHash(getSnapshotId(snapshot) + (getFingerprint?.(snapshot, c) ?? ''))}"`;
      if (c.req.header('if-none-match') === etag) return c.body(null, 304);
      return c.body(String(render(snapshot, c)), 200, { ...PAGE_HEADERS, etag });
    });
  }
  serveFragment('overview', renderOverview);
  serveFragment('parts', renderComponents);
  serveFragment('choices', renderResolutions);
  serveFragment(
    'conflicts',
    (snapshot, c) => renderConflicts(snapshot, getPageParam(c)),
    (snapshot, c) => fingerprintConflicts(snapshot, getPageParam(c)),
  );
  serveFragment(
    'skill/:name',
    (snapshot, c) => renderDetail(snapshot, getNameParam(c), c.req.query('file')),
    (snapshot, c) => fingerprintDetail(snapshot, getNameParam(c), c.req.query('file')),
  );
  app.post('/settings/choices/:name', limitBody, async (c) => {
    const body = await readBody(c, resolutionBodySchema);
    return c.json(await previewOrApplyResolution(await skills.read(), getNameParam(c), body));
  });
}

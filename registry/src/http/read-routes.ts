import { buildPackageDocument, buildVersionDocument } from '../packages/documents.ts';
import {
  getBaseUrl,
  getHeader,
  loadRequestedPackage,
  loadRequestedVersion,
  parseTarballVersion,
  recordFetch,
} from './requests.ts';
import { JSON_TYPE, sendArchive, sendCached } from './responses.ts';
import type { App, Services } from './services.ts';

const ABBREVIATED_TYPE = 'application/vnd.npm.install-v1+json';

/** Adds the routes that npm clients read. They match any first segment, so they are added last. */
export function addReadRoutes(app: App, services: Services): void {
  const { database, settings } = services;

  app.get('/-/package/:name/dist-tags', async (ctx) =>
    ctx.json((await loadRequestedPackage(ctx, services)).tags),
  );

  app.get('/:name', async (ctx) => {
    const record = await loadRequestedPackage(ctx, services);
    const baseUrl = getBaseUrl(ctx, settings);
    const isAbbreviated = !!getHeader(ctx, 'accept')?.includes(ABBREVIATED_TYPE);
    const type = isAbbreviated ? ABBREVIATED_TYPE : JSON_TYPE;
    const key = `document ${record.name} ${record.revision} ${type} ${baseUrl}`;
    return sendCached(ctx, services, { key, type }, () =>
      buildPackageDocument(database, record, baseUrl, isAbbreviated),
    );
  });

  app.get('/:name/:version', async (ctx) => {
    const { record, version } = await loadRequestedVersion(ctx, services, ctx.req.param('version'));
    const baseUrl = getBaseUrl(ctx, settings);
    const key = `version ${record.name} ${record.revision} ${version.version} ${baseUrl}`;
    return sendCached(ctx, services, { key }, () =>
      buildVersionDocument(database, record, version.version, baseUrl),
    );
  });

  // Some clients repeat the scope in the file's name.
  for (const path of ['/:name/-/:file', '/:name/-/:scope/:file'] as const) {
    app.get(path, async (ctx) => {
      const { record, version } = await loadRequestedVersion(
        ctx,
        services,
        parseTarballVersion(ctx),
      );
      recordFetch(ctx, services, 'tarball', record.name, version.version);
      return sendArchive(ctx, services, version.integrity, version.size);
    });
  }
}

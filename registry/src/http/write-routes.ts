import { getField, getStringField, isRecord } from '@skillyard/core/base';
import { type PackageChange, removeTag, setOwners } from '../packages/changes.ts';
import { createBadRequestError, createTooLargeError } from '../packages/records.ts';
import type { VersionSelection } from '../packages/withdraw.ts';
import type { Authenticator } from './auth.ts';
import { readJson, withBodyFile } from './bodies.ts';
import {
  authorizeChange,
  authorizePublish,
  getBaseUrl,
  getHeader,
  parseTarballVersion,
} from './requests.ts';
import type { App, RequestContext, Services } from './services.ts';

const MiB = 1024 * 1024;
/** The size allowed for the JSON document around a tarball. */
const MAX_DOCUMENT_BYTES = 4 * MiB;

export function addWriteRoutes(app: App, services: Services, auth: Authenticator): void {
  const { database, settings, jobs, metrics, log } = services;
  const maxBodyBytes = Math.ceil((settings.maxPackageBytes * 4) / 3) + MAX_DOCUMENT_BYTES;

  app.put('/-/package/:name/dist-tags/:tag', async (ctx) => {
    const change = authorizeChange(ctx);
    const version = await readJson(ctx);
    if (typeof version !== 'string')
      throw createBadRequestError('The request body is not a version string.', 'Send "1.2.3".');
    return ctx.json((await jobs.run('setTag', change, ctx.req.param('tag'), version)).tags);
  });

  app.delete('/-/package/:name/dist-tags/:tag', async (ctx) =>
    ctx.json((await removeTag(database, authorizeChange(ctx), ctx.req.param('tag'))).tags),
  );

  app.put('/:name', async (ctx) => {
    const change = authorizePublish(ctx);
    const contentLength = Number(getHeader(ctx, 'content-length'));
    if (contentLength > maxBodyBytes)
      throw createTooLargeError('The tarball', settings.maxPackageBytes);
    const published = await withBodyFile(ctx, maxBodyBytes, async (body) => {
      // The token may have been revoked while the body was arriving.
      await auth.authenticate(ctx);
      const isPublishOnly = !!ctx.get('grant').caller?.onlyPackage;
      return jobs.run(
        'handlePackagePut',
        { ...change, isPublishOnly },
        body,
        settings.maxPackageBytes,
      );
    });
    if (!published) return ctx.json({ ok: true });
    metrics.publishes.inc();
    log.info(published.submission ? 'submitted' : 'published', { ...change, ...published });
    if (!published.submission) return ctx.json({ ok: true }, 201);
    const reviewUrl = `${getBaseUrl(ctx, settings)}/-/reviews/${published.submission}`;
    // npm prints this header.
    const notice = { 'npm-notice': `This version is hidden until it is approved at ${reviewUrl}` };
    return ctx.json({ ok: true, review: reviewUrl }, 202, notice);
  });

  async function unpublish(
    ctx: RequestContext,
    change: PackageChange,
    selection: VersionSelection,
  ) {
    const withdrawnCount = await jobs.run(
      'withdrawVersions',
      change,
      selection,
      `Unpublished by ${change.user}.`,
    );
    if (withdrawnCount === 0) return ctx.json({ ok: true });
    const { remains } = await jobs.run('eraseWithdrawnVersions');
    log.warn('copies-remain', { name: change.name, remains });
    const notice =
      "Copies remain in backups and clients' caches; the registry's log lists them. Revoke any secret that was published.";
    return ctx.json({ ok: true }, 200, { 'npm-notice': notice });
  }

  const authorizeEdit = (ctx: RequestContext) => ({
    ...authorizeChange(ctx),
    baseRevision: ctx.req.param('revision'),
  });

  // `npm unpublish` sends the document back without the version, and `npm owner` only the owners.
  app.put('/:name/-rev/:revision', async (ctx) => {
    const change = authorizeEdit(ctx);
    const body = await readJson(ctx, MAX_DOCUMENT_BYTES);
    const [versions, maintainers] = [getField(body, 'versions'), getField(body, 'maintainers')];
    const retainedVersions = isRecord(versions) ? Object.keys(versions) : [];
    if (retainedVersions.length > 0) return unpublish(ctx, change, { retainedVersions });
    if (versions || !Array.isArray(maintainers)) {
      throw createBadRequestError(
        'The request body has neither versions to retain nor maintainers.',
        'Send it as npm does.',
      );
    }
    await setOwners(database, change, () =>
      maintainers.map((maintainer) => getStringField(maintainer, 'name') ?? ''),
    );
    return ctx.json({ ok: true });
  });

  app.delete('/:name/-rev/:revision', (ctx) => unpublish(ctx, authorizeEdit(ctx), 'all'));
  app.delete('/:name/-/:file/-rev/:revision', (ctx) =>
    unpublish(ctx, authorizeEdit(ctx), { version: parseTarballVersion(ctx) }),
  );
}

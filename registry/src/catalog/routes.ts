import { toTrustedHtml } from '@skillyard/web/html';
import semver from 'semver';
import { findScope } from '../access/scopes.ts';
import { listDownloadCounts } from '../history/downloads.ts';
import { getBaseUrl, loadRequestedVersion, readSearch, recordFetch } from '../http/requests.ts';
import type { App, RequestContext, Services } from '../http/services.ts';
import { getPublicOrigins } from '../mirror/origins.ts';
import { isMirrorPaused } from '../mirror/pauses.ts';
import {
  type PackageRecord,
  readVersionSummary,
  selectVersions,
  selectWithdrawals,
  type VersionRecord,
} from '../packages/records.ts';
import { searchPackages, searchSkills } from '../search/search.ts';
import { buildHomeView, buildListUrl, buildResultsView, getPageableCount } from './browse-pages.ts';
import { renderDependencies } from './dependencies.ts';
import { buildExtensionView, type Tab } from './extension-layout.ts';
import type { ContentView } from './render-jobs.ts';
import { sendPage } from './send-page.ts';
import { isUninitialized } from './sign-in.ts';
import { buildVersionLinks, getPathPrefix } from './site.ts';
import type { VersionPage } from './version-page.ts';
import {
  getDefaultDiffPair,
  renderPausedNotice,
  renderVersionSelector,
  renderVersions,
  renderWithdrawals,
} from './version-pages.ts';

const PAGE_SIZE = 24;

export function addCatalogRoutes(app: App, services: Services): void {
  const { database, settings, cache, pages } = services;
  const root = getPathPrefix(settings);

  async function loadVersionPage(ctx: RequestContext): Promise<VersionPage> {
    const requestedSpec = ctx.req.query('version');
    const { record, version } = await loadRequestedVersion(
      ctx,
      services,
      requestedSpec || 'latest',
    );
    const links = buildVersionLinks(root, record.name, requestedSpec && version.version);
    const summary = await readVersionSummary(database, record, version);
    const origin = (await getPublicOrigins(database, record.name)).get(version.version);
    const needsToken =
      !settings.isPublic ||
      !!record.restricted ||
      !!(await findScope(database, record.scope))?.private;
    return {
      record,
      version,
      links,
      summary,
      origin,
      needsToken,
      baseUrl: getBaseUrl(ctx, settings),
    };
  }

  /**
   * Renders HTML from the files of `versions` and caches it: unpacking is slow, and a published
   * version is immutable.
   */
  async function renderCached(
    key: string,
    versions: VersionRecord[],
    render: () => Promise<string>,
  ) {
    const fullKey = `page ${versions.map(({ integrity }) => integrity)} ${key}`;
    return toTrustedHtml((await cache.getOrCreate(fullKey, render)).toString());
  }

  function addContentPage(path: string, tab: Tab, view: ContentView): void {
    app.get(`/-/web/:name${path}`, async (ctx) => {
      const page = await loadVersionPage(ctx);
      const subject = ctx.req.param('part') ?? '';
      const { links, ...pageData } = page;
      const pinnedVersion = ctx.req.query('version') && page.version.version;
      const content = await renderCached(`${links.home} ${path} ${subject}`, [page.version], () =>
        pages.run('renderContent', {
          view,
          subject,
          page: pageData,
          linkArguments: [root, page.record.name, pinnedVersion],
        }),
      );
      // The dependency list depends on the reader's grant, so it is not cached.
      const dependencies =
        path === '' && (await renderDependencies(database, root, ctx.get('grant'), page));
      const sections =
        page.summary.skillCount > 0 ? [content, dependencies] : [dependencies, content];
      recordFetch(ctx, services, 'page', page.record.name, page.version.version);
      return sendPage(ctx, settings, buildExtensionView(page, tab, sections, subject));
    });
  }

  async function listVersionsDescending(record: PackageRecord) {
    const versions = await selectVersions(database, record).select('about').execute();
    return versions.sort((a, b) => semver.rcompare(a.version, b.version));
  }

  app.get('/', async (ctx) => {
    const search = { ...readSearch(ctx), size: PAGE_SIZE };
    const { text, from } = search;
    const results = await (text ? searchSkills : searchPackages)(database, search);
    const lastPage = Math.max(0, Math.ceil(getPageableCount(text, results.total) / PAGE_SIZE) - 1);
    const pageOffset = Math.min(Math.floor(from / PAGE_SIZE), lastPage) * PAGE_SIZE;
    if (pageOffset !== from) return ctx.redirect(buildListUrl(root, text, pageOffset), 302);
    const view =
      'skills' in results
        ? buildResultsView(settings, search, results)
        : buildHomeView(
            settings,
            getBaseUrl(ctx, settings),
            search,
            results,
            await isUninitialized(services),
          );
    return sendPage(ctx, settings, view);
  });

  addContentPage('', 'Skills', 'overview');
  addContentPage('/skills/:part', 'Skills', 'skill');
  addContentPage('/files', 'Files', 'folder');
  addContentPage('/files/:part{.+}', 'Files', 'file');
  addContentPage('/source/:part{.+}', 'Files', 'source');

  app.get('/-/web/:name/versions', async (ctx) => {
    const page = await loadVersionPage(ctx);
    const { name } = page.record;
    const content = [
      (await isMirrorPaused(database, name)) && renderPausedNotice(),
      renderVersions(
        root,
        page,
        await listVersionsDescending(page.record),
        await listDownloadCounts(database, name),
      ),
      renderWithdrawals(await selectWithdrawals(database, name).orderBy('time', 'desc').execute()),
    ];
    return sendPage(ctx, settings, buildExtensionView(page, 'Versions', content, 'Versions'));
  });

  app.get('/-/web/:name/diff', async (ctx) => {
    const page = await loadVersionPage(ctx);
    const { name } = page.record;
    const versions = await listVersionsDescending(page.record);
    const fromSpec =
      ctx.req.query('from') || getDefaultDiffPair(versions, page.version.version).from;
    const { version: from } = await loadRequestedVersion(ctx, services, fromSpec);
    const pair = { from: from.version, version: page.version.version };
    const path = ctx.req.query('path');
    const request = {
      name,
      before: from,
      after: page.version,
      path,
      pageUrl: page.links.diff,
      query: pair,
    };
    const changes = await renderCached(`diff ${root} ${path ?? ''}`, [from, page.version], () =>
      pages.run('renderChanges', request),
    );
    for (const version of Object.values(pair)) recordFetch(ctx, services, 'page', name, version);
    const content = [renderVersionSelector(page, versions, pair), changes];
    return sendPage(
      ctx,
      settings,
      buildExtensionView(page, 'Versions', content, `Changes since ${pair.from}`),
    );
  });
}

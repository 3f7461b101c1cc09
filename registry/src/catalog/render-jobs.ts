import { describeFinding, lintTree } from '@skillyard/core/authoring';
import { type FileTree, formatCount, memoize } from '@skillyard/core/base';
import { type Content, html } from '@skillyard/web/html';
import { readPackageContents } from '../packages/contents.ts';
import { withStoredFiles } from '../packages/unpack.ts';
import type { Database } from '../storage/database.ts';
import { renderCapabilities } from './capabilities.ts';
import { renderComparison } from './comparison.ts';
import {
  renderDirectory,
  renderFileContent,
  renderOverview,
  renderSkillContent,
} from './content-pages.ts';
import { buildVersionLinks } from './site.ts';
import type { VersionPage } from './version-page.ts';

const MAX_LINT_ERRORS = 50;

const VIEWS = {
  overview: renderOverview,
  skill: renderSkillContent,
  folder: renderDirectory,
  file: renderFileContent,
  source: (page: VersionPage, tree: FileTree, path: string) =>
    renderFileContent(page, tree, path, true),
};

export type ContentView = keyof typeof VIEWS;

interface ContentRequest {
  view: ContentView;
  /** The skill name or the path to display. */
  subject: string;
  page: Omit<VersionPage, 'links'>;
  linkArguments: Parameters<typeof buildVersionLinks>;
}

interface ChangesRequest {
  name: string;
  /** Absent for a first version. */
  before: { integrity: string } | undefined;
  after: { integrity: string };
  /** Compare only this file. */
  path: string | undefined;
  /** The page's URL and query. A link to one file adds the `path` parameter. */
  pageUrl: string;
  query?: Record<string, string>;
  /** Also renders the lint errors and capabilities of `after`, for a reviewer. */
  isReview?: boolean;
}

/** Renders the HTML of a page that displays one version's files. */
export function renderContent(
  database: Database,
  { view, subject, page, linkArguments }: ContentRequest,
) {
  const links = buildVersionLinks(...linkArguments);
  return withStoredFiles(database, [page.version], (tree) =>
    String(VIEWS[view]({ ...page, links }, tree, subject)),
  );
}

/** Renders the HTML of the diff between two versions. */
export function renderChanges(database: Database, request: ChangesRequest) {
  const { name, path, pageUrl, query, isReview } = request;
  const getFileUrl = (path: string) => `${pageUrl}?${new URLSearchParams({ ...query, path })}`;
  const versions = [request.after, request.before ?? []].flat();
  return withStoredFiles(database, versions, (after, before = new Map()) => {
    const readContents = memoize((tree: FileTree) => readPackageContents(tree, name));
    const review = isReview && [
      renderLintErrors(after, name),
      renderCapabilities(readContents(after)),
    ];
    return String(
      html`${review}${renderComparison({ before, after, path, getFileUrl, readContents })}`,
    );
  });
}

/** An imported version is stored even if it has lint errors. */
function renderLintErrors(tree: FileTree, name: string): Content {
  const errors = lintTree(tree, { name }).filter(({ severity }) => severity === 'error');
  const rows = errors
    .slice(0, MAX_LINT_ERRORS)
    .map((finding) => html`<li>${describeFinding(finding)}</li>`);
  return (
    rows.length > 0 &&
    html`<div class="notice bad"><p>Lint finds ${formatCount(errors.length, 'error')}:</p><ul>${rows}</ul></div>`
  );
}

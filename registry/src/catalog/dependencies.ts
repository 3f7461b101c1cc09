import { getField, getStringField, isRecord } from '@skillyard/core/base';
import { type Content, html } from '@skillyard/web/html';
import semver from 'semver';
import { type Grant, getVisibility } from '../access/grant.ts';
import { selectPackageSummaries, toPackageSummary } from '../packages/package-summaries.ts';
import { selectVersions } from '../packages/records.ts';
import type { Reader } from '../storage/database.ts';
import { describeSize, renderCard } from './browse-pages.ts';
import { buildVersionLinks } from './site.ts';
import type { VersionPage } from './version-page.ts';

const MAX_SHOWN_DEPENDENCIES = 200;

/** Renders a version's dependencies, with links to those that the reader can see in this registry. */
export async function renderDependencies(
  reader: Reader,
  root: string,
  grant: Grant,
  { record, version: { version } }: VersionPage,
): Promise<Content> {
  const query = selectVersions(reader, record).select('manifest').where('version', '=', version);
  const { manifest } = await query.executeTakeFirstOrThrow();
  const entries = getField(getField(JSON.parse(manifest), 'skillyard'), 'extensions');
  const dependencies = Object.entries(isRecord(entries) ? entries : {}).slice(
    0,
    MAX_SHOWN_DEPENDENCIES,
  );
  if (dependencies.length === 0) return undefined;
  const names = dependencies.map(([name]) => name);
  const rows = await selectPackageSummaries(reader, getVisibility(grant))
    .where('name', 'in', names)
    .execute();
  const visiblePackages = new Map(rows.map((row) => [row.name, toPackageSummary(row)]));
  const cards = dependencies.map(([name, entry]) => {
    const spec = typeof entry === 'string' ? entry : (getStringField(entry, 'source') ?? '');
    const isFromRegistry = semver.validRange(spec) !== null || /^[\w.-]+$/.test(spec);
    const summary = isFromRegistry ? visiblePackages.get(name) : undefined;
    const badge = html`<span class="badge">${spec}</span>`;
    if (!summary)
      return renderCard(
        name,
        undefined,
        badge,
        '',
        'From another source, or not accessible to you',
      );
    return renderCard(
      name,
      buildVersionLinks(root, name).home,
      badge,
      summary.description,
      describeSize(summary),
    );
  });
  return html`<section class="stack"><h2>Dependencies</h2><ul class="cards">${cards}</ul></section>`;
}

import { formatNumber, formatSize } from '@skillyard/core/base';
import { type Content, type Html, html } from '@skillyard/web/html';
import { parseVersionSummary } from '../packages/package-summaries.ts';
import type { VersionRecord } from '../packages/records.ts';
import { renderTags } from './extension-layout.ts';
import { renderTable } from './forms.ts';
import { buildVersionLinks, renderDate } from './site.ts';
import type { VersionPage } from './version-page.ts';

/** `versions` is sorted newest first in every function of this file. */
export function renderVersions(
  root: string,
  page: VersionPage,
  versions: ReadonlyArray<VersionRecord & { about: string }>,
  counts: ReadonlyArray<{ version: string; count: number }>,
): Html {
  const { record, links } = page;
  const downloads = new Map(counts.map(({ version, count }) => [version, count]));
  const rows = versions.map(({ version, published, publisher, size, deprecated, about }, index) => {
    const { skillCount, tokens } = parseVersionSummary(about);
    const from = versions[index + 1]?.version;
    return html`<tr>
      <th scope="row">
        <a href="${buildVersionLinks(root, record.name, version).home}">${version}</a>${renderTags(record, version)}
        ${deprecated && html`<span class="badge warn" title="${deprecated}">deprecated</span>`}
      </th>
      <td>${renderDate(published)}</td><td>${publisher ?? 'imported'}</td>
      <td>${formatNumber(skillCount)}</td><td>${formatNumber(tokens.catalog)}</td><td>${formatSize(size)}</td>
      <td>${formatNumber(downloads.get(version) ?? 0)}</td>
      <td>${from && html`<a href="${links.diff}?${String(new URLSearchParams({ from, version }))}">Changes since ${from}</a>`}</td>
    </tr>`;
  });
  const headings = [
    'Version',
    'Published',
    'By',
    'Skills',
    'Catalog tokens',
    'Size',
    'Downloads',
    'Changes',
  ];
  return html`${versions.length > 1 && renderVersionSelector(page, versions, getDefaultDiffPair(versions, page.version.version))}
    ${renderTable(headings, rows)}`;
}

export function renderPausedNotice(): Html {
  return html`<p class="notice warn">This mirror is paused after a withdrawal. It gets no new version until the operator resumes it.</p>`;
}

export function renderWithdrawals(
  withdrawals: ReadonlyArray<{ version: string; reason: string; time: string }>,
): Content {
  const rows = withdrawals.map(
    ({ version, reason, time }) =>
      html`<tr><th scope="row">${version}</th><td>${renderDate(time)}</td><td>${reason}</td></tr>`,
  );
  return rows.length > 0 && renderTable(['Withdrawn', 'On', 'Why'], rows);
}

/** Pairs `version` with the next lower version, or with the next higher one if it is the lowest. */
export function getDefaultDiffPair(versions: readonly VersionRecord[], version: string) {
  const index = versions.findIndex((candidate) => candidate.version === version);
  const lowerVersion = versions[index + 1];
  return lowerVersion
    ? { from: lowerVersion.version, version }
    : { from: version, version: versions[index - 1]?.version ?? version };
}

export function renderVersionSelector(
  { links }: VersionPage,
  versions: readonly VersionRecord[],
  { from, version }: { from: string; version: string },
): Html {
  const renderOptions = (selectedVersion: string | undefined) =>
    versions.map(
      (record) =>
        html`<option ${record.version === selectedVersion && 'selected'}>${record.version}</option>`,
    );
  return html`<form class="row" action="${links.diff}">
    <label for="from">From</label><select id="from" name="from">${renderOptions(from)}</select>
    <label for="to">to</label><select id="to" name="version">${renderOptions(version)}</select>
    <button>Compare</button>
  </form>`;
}

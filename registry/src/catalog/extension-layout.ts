import { type Content, html } from '@skillyard/web/html';
import type { PublicOrigin } from '../mirror/origins.ts';
import type { PackageRecord } from '../packages/records.ts';
import { renderInstall } from './setup.ts';
import { renderDate, type View } from './site.ts';
import type { VersionPage } from './version-page.ts';

export type Tab = 'Skills' | 'Files' | 'Versions';

export function renderTags({ tags }: PackageRecord, version: string): Content {
  return Object.entries(tags)
    .filter(([, target]) => target === version)
    .map(([tag]) => html` <span class="badge accent">${tag}</span>`);
}

export function renderOrigin(origin: PublicOrigin | undefined): Content {
  if (!origin) return undefined;
  return html` from <code>${origin.source}</code>${origin.revision && html` at <code>${origin.revision}</code>`}`;
}

/**
 * Wraps `content` in the heading, install command and tabs that all pages of an extension share.
 */
export function buildExtensionView(
  page: VersionPage,
  tab: Tab,
  content: Content,
  subtitle?: string,
): View {
  const { record, summary, links } = page;
  const { version, published, publisher, deprecated } = page.version;
  const spec = version === record.listed ? record.name : `${record.name}@${version}`;
  const tabs = Object.entries({ Skills: links.home, Files: links.files, Versions: links.versions });
  const main = html`<div class="stack">
    <div class="heading">
      <div>
        <div class="row">
          <h1>${record.name}</h1><span class="badge">${version}</span>${renderTags(record, version)}
          ${record.restricted === 1 && html`<span class="badge warn">restricted</span>`}
        </div>
        <p class="lead">${summary.description}</p>
        <p class="lead facts">Published ${renderDate(published)}${publisher ? ` by ${publisher}` : html` · imported${renderOrigin(page.origin)}`}</p>
      </div>
      ${renderInstall(page)}
    </div>
    ${deprecated && html`<p class="notice warn"><b>Deprecated:</b> ${deprecated}</p>`}
    <nav class="tabs" aria-label="Extension">${tabs.map(
      ([name, url]) =>
        html`<a href="${url}" ${name === tab && html`aria-current="page"`}>${name}</a>`,
    )}</nav>
    ${content}
  </div>`;
  return { title: subtitle ? `${subtitle} · ${spec}` : spec, main };
}

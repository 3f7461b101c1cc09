import { formatCount, formatNumber } from '@skillyard/core/base';
import { type SkillSummary, sumTokens } from '@skillyard/core/kinds';
import { type Content, html } from '@skillyard/web/html';
import type { PackageSummary, VersionSummary } from '../packages/package-summaries.ts';
import type { SkillSearchResult } from '../search/search.ts';
import { MAX_SEARCH_RESULTS, type Search } from '../search/text-index.ts';
import type { Settings } from '../settings.ts';
import { renderSetup } from './setup.ts';
import { buildVersionLinks, getPathPrefix, renderDate, type View } from './site.ts';

/** Returns a string such as `2 skills and 3 other components`. */
export function describeSize({ skillCount, componentCount }: VersionSummary): string {
  const skills = formatCount(skillCount, 'skill');
  if (!componentCount) return skillCount > 0 ? skills : 'A preset: it depends on other extensions';
  return skillCount > 0
    ? `${skills} and ${formatCount(componentCount, 'other component')}`
    : `A plugin of ${formatCount(componentCount, 'component')}`;
}

export function renderCard(
  title: string,
  url: string | undefined,
  badges: Content,
  summary: Content,
  metadata: Content,
): Content {
  return html`<li class="card">
    <div class="row"><h2>${url ? html`<a href="${url}">${title}</a>` : title}</h2>${badges}</div>
    <p class="summary">${summary}</p>
    <p class="facts">${metadata}</p>
  </li>`;
}

export function renderSkillCard(
  skill: Pick<SkillSummary, 'name' | 'description' | 'tokens' | 'manualOnly'>,
  url: string,
  origin?: Content,
): Content {
  const tokens = sumTokens([skill]);
  const metadata = `${formatCount(tokens.catalog, 'token')} in the catalog · ${formatNumber(tokens.body)} when loaded`;
  return renderCard(skill.name, url, origin, skill.description, metadata);
}

export function buildListUrl(root: string, text: string, from: number): string {
  return `${root}/?${new URLSearchParams({ text, from: String(from) })}`;
}

/** Returns how many of the `total` results are reachable through pagination. */
export function getPageableCount(text: string, total: number): number {
  return text ? Math.min(total, MAX_SEARCH_RESULTS) : total;
}

function renderPager(root: string, { text, from, size }: Search, total: number): Content {
  const buildPageUrl = (start: number) => buildListUrl(root, text, start);
  const end = getPageableCount(text, total);
  if (from === 0 && end <= size) return undefined;
  return html`<nav class="row pager" aria-label="Pages">
    ${from > 0 && html`<a rel="prev" href="${buildPageUrl(Math.max(0, from - size))}">Previous</a>`}
    <span class="muted">Page ${Math.floor(from / size) + 1} of ${formatNumber(Math.ceil(end / size))}</span>
    ${from + size < end && html`<a rel="next" href="${buildPageUrl(from + size)}">Next</a>`}
  </nav>`;
}

export function buildHomeView(
  settings: Settings,
  baseUrl: string,
  search: Search,
  { total, packages }: { total: number; packages: PackageSummary[] },
  isNew: boolean,
): View {
  const root = getPathPrefix(settings);
  const cards = packages.map((summary) => {
    const { name, version, description, skillCount, tokens, published, deprecated } = summary;
    const badges = html`<span class="badge">${version}</span>
      ${deprecated && html`<span class="badge warn">deprecated</span>`}`;
    const cost = skillCount > 0 && ` · ${formatCount(tokens.catalog, 'token')} in the catalog`;
    const metadata = html`${describeSize(summary)}${cost} · ${renderDate(published)}`;
    return renderCard(name, buildVersionLinks(root, name).home, badges, description, metadata);
  });
  const main = html`<div class="stack">
    <div>
      <h1>Extensions</h1>
      <p class="lead">${
        total > 0
          ? `${formatCount(total, 'bundle')} of agent skills, the last changed first.`
          : 'Nothing is here yet. The steps below lead to a first publish.'
      }</p>
    </div>
    <ul class="cards">${cards}</ul>
    ${renderPager(root, search, total)}
    ${renderSetup(settings, baseUrl, { isEmpty: total === 0, isNew })}
  </div>`;
  return { title: 'Extensions', main };
}

export function buildResultsView(
  settings: Settings,
  search: Search,
  { total, skills }: { total: number; skills: SkillSearchResult[] },
): View {
  const root = getPathPrefix(settings);
  const cards = skills.map(({ extension, name, ...skill }) => {
    const links = buildVersionLinks(root, extension.name);
    const badges = html`<span class="badge">${extension.version}</span>
      ${extension.deprecated && html`<span class="badge warn">deprecated</span>`}`;
    if (name === null)
      return renderCard(
        extension.name,
        links.home,
        badges,
        skill.description,
        'It has no skill of its own',
      );
    const origin = html`<span class="muted">${extension.name}</span>${badges}`;
    return renderSkillCard({ ...skill, name }, links.skill(name), origin);
  });
  const main = html`<div class="stack">
    <h1>${formatCount(total, skills.some(({ name }) => name === null) ? 'result' : 'skill')} for “${search.text}”</h1>
    ${total === 0 && html`<p class="card empty">No skill contains all of these terms. Try fewer or different terms.</p>`}
    <ul class="cards wide">${cards}</ul>
    ${renderPager(root, search, total)}
  </div>`;
  return { title: search.text, main };
}

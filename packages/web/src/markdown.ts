import MarkdownIt, { type Env, type Token } from 'markdown-it';
import { type Html, toTrustedHtml } from './html.ts';
import { showHiddenBlocks } from './markdown-hidden.ts';

export interface MarkdownOptions extends Env {
  /**
   * Returns the URL for a relative link's `path`. If it returns undefined, the link is rendered as
   * text.
   */
  getLinkUrl?: ((path: string) => string | undefined) | undefined;
}

const EXTERNAL_URL = /^(?:https?:\/\/|mailto:)/i;
const NON_RELATIVE_TARGET = /^(?:[a-z][a-z\d+.-]*:|[/\\#?])/i;

const markdown = new MarkdownIt({ html: false }).use(showHiddenBlocks);
const { rules } = markdown.renderer;
const { escapeHtml } = markdown.utils;

function getAttribute(token: Token | undefined, name: string): string {
  return String(token?.attrGet(name) ?? '');
}

/** Returns GitHub's anchor for a heading, prefixed so that it cannot collide with the page's ids. */
function toHeadingId(text: string): string {
  return `h-${text
    .trim()
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\p{M}_ -]/gu, '')
    .replaceAll(' ', '-')}`;
}

function resolveLinkUrl(target: string, { getLinkUrl }: MarkdownOptions): string | undefined {
  if (EXTERNAL_URL.test(target)) return target;
  const [path = '', heading] = target
    .split('#', 2)
    .map((segment) => markdown.normalizeLinkText(segment));
  const fragment = heading ? `#${toHeadingId(heading)}` : '';
  if (path === '') return fragment || undefined;
  const url = NON_RELATIVE_TARGET.test(target)
    ? undefined
    : getLinkUrl?.(path.replace(/\?.*/s, ''));
  return url === undefined ? undefined : url + fragment;
}

function renderAnchorTag(target: string, options: MarkdownOptions): string {
  const url = resolveLinkUrl(target, options);
  if (url === undefined) return '<a>';
  const rel = EXTERNAL_URL.test(target) ? ' rel="noopener noreferrer nofollow"' : '';
  return `<a href="${escapeHtml(url)}"${rel}>`;
}

/**
 * Renders the link data that an agent reads but the page would hide: the title, or an unusable
 * target.
 */
function renderLinkDetails(link: Token | undefined, target: string, isClickable: boolean): string {
  const details = [!isClickable && markdown.normalizeLinkText(target), link?.attrGet('title')];
  const text = details.filter(Boolean).join(' ');
  return text && ` <small>(${escapeHtml(text)})</small>`;
}

rules.link_open = (tokens, index, _, options = {}) =>
  renderAnchorTag(getAttribute(tokens[index], 'href'), options);

rules.link_close = (tokens, index, _, options = {}) => {
  let openIndex = index;
  while (openIndex > 0 && tokens[openIndex]?.type !== 'link_open') openIndex--;
  const target = getAttribute(tokens[openIndex], 'href');
  const hasText = tokens.slice(openIndex, index).some(({ content }) => content.trim());
  return `</a>${renderLinkDetails(tokens[openIndex], target, hasText && resolveLinkUrl(target, options) !== undefined)}`;
};

// Images are rendered as links, because loading one would reveal the reader to its host.
rules.image = (tokens, index, _, options = {}) => {
  const image = tokens[index];
  const target = getAttribute(image, 'src');
  const label = `[image: ${escapeHtml(image?.content || 'no description')}]`;
  // An image's level counts the links and emphasis around it, and links cannot nest.
  const isLink = image?.level === 0 && resolveLinkUrl(target, options) !== undefined;
  return (
    (isLink ? `${renderAnchorTag(target, options)}${label}</a>` : label) +
    renderLinkDetails(image, target, isLink)
  );
};

markdown.core.ruler.push('heading-ids', ({ tokens }) => {
  const countsById = new Map<string, number>();
  for (const [index, token] of tokens.entries()) {
    if (token.type !== 'heading_open') continue;
    const id = toHeadingId(
      tokens[index + 1]?.children?.map(({ content }) => content).join('') ?? '',
    );
    const previousCount = countsById.get(id) ?? 0;
    token.attrSet('id', previousCount > 0 ? `${id}-${previousCount}` : id);
    countsById.set(id, previousCount + 1);
  }
});

markdown.core.ruler.push('fit-page', ({ tokens }) => {
  for (const token of tokens) {
    // Headings are demoted two levels, so that screen readers nest them under the page's h1 and h2.
    if (token.type.startsWith('heading_')) token.tag = `h${Math.min(Number(token.tag[1]) + 2, 6)}`;
    // The content security policy forbids the style attribute that aligns a table column.
    const alignment = getAttribute(token, 'style').replace('text-align:', '');
    if (alignment) token.attrs = [['class', `align-${alignment}`]];
  }
});

/** Renders untrusted Markdown. HTML in it is shown as text, and nothing in it runs or loads. */
export function renderMarkdown(text: string, options: MarkdownOptions = {}): Html {
  return toTrustedHtml(`<div class="prose">${markdown.render(text, { ...options })}</div>`);
}

import { isUtf8 } from 'node:buffer';
import { formatNumber, formatSize } from '@skillyard/core/base';
import { decodeText } from '@skillyard/core/kinds';
import { type Html, html } from './html.ts';
import { type MarkdownOptions, renderMarkdown } from './markdown.ts';

/** Larger files are not rendered, because they would make a browser unresponsive. */
export const MAX_DISPLAY_BYTES = 2 * 1024 * 1024;
const MAX_LISTED_FILES = 2000;
const FRONT_MATTER = /^---[ \t]*\n.*?\n---[ \t]*(?:\n|$)/s;

export interface FileEntry {
  path: string;
  size: number;
  executable?: boolean;
}

export function renderFileList(files: readonly FileEntry[], { getLinkUrl }: MarkdownOptions): Html {
  const rows = files.slice(0, MAX_LISTED_FILES).map(({ path, size, executable }) => {
    const url = getLinkUrl?.(path);
    return html`<li>
      ${url === undefined ? html`<span>${path}</span>` : html`<a href="${url}">${path}</a>`}
      ${executable && html`<span class="badge warn">executable</span>`}
      <small>${formatSize(size)}</small>
    </li>`;
  });
  const omittedCount = files.length - rows.length;
  return html`<ul class="files">${rows}${omittedCount > 0 && html`<li>and ${formatNumber(omittedCount)} more</li>`}</ul>`;
}

/** Decodes `bytes` as text. Returns undefined if they are binary or exceed `MAX_DISPLAY_BYTES`. */
export function decodeDisplayText(bytes: Uint8Array): string | undefined {
  const isDisplayable = bytes.length <= MAX_DISPLAY_BYTES && isUtf8(bytes) && !bytes.includes(0);
  return isDisplayable ? decodeText(bytes) : undefined;
}

/**
 * Whether the file at `path` is rendered as Markdown. SKILL.md is rendered on the skill's page
 * instead.
 */
export function isDocument(path: string): boolean {
  return /\.(?:md|markdown)$/i.test(path) && !/(?:^|\/)skill\.md$/i.test(path);
}

/** Renders a document below its front matter. Other text is shown as source. */
export function renderFile(
  path: string,
  bytes: Uint8Array,
  options: MarkdownOptions & { asSource?: boolean } = {},
): Html {
  const text = decodeDisplayText(bytes);
  if (text === undefined) {
    return html`<p class="empty">This file (${formatSize(bytes.length)}) is binary or too large to show.</p>`;
  }
  if (options.asSource || !isDocument(path)) return renderSource(text);
  const [header = ''] = FRONT_MATTER.exec(text) ?? [];
  return html`${header && renderSource(header)}${renderMarkdown(text.slice(header.length), options)}`;
}

function renderSource(text: string): Html {
  return html`<pre class="source" tabindex="0"><code>${text}</code></pre>`;
}

import { findHunks, type Hunk, isSameFile, readBlob, type TreeFile } from '@skillyard/core/base';
import { decodeDisplayText, MAX_DISPLAY_BYTES } from './files.ts';
import { type Html, html } from './html.ts';

/** More rows than this would make a browser unresponsive. */
const MAX_LINES = 50_000;

/** The changed lines between two texts, with three lines of context. */
export function renderDiff(before: string, after: string): Html {
  const hunks = findHunks(before, after);
  if (hunks.reduce((sum, { lines }) => sum + lines.length, 0) > MAX_LINES) {
    return html`<p class="empty">The changes are too many to show line by line.</p>`;
  }
  if (hunks.length === 0) return html`<p class="empty">The text is the same.</p>`;
  return html`<table class="diff">${hunks.map(renderHunk)}</table>`;
}

/** Renders the content change of one file. `before` or `after` is undefined if the file is absent. */
export function renderFileChange(before: TreeFile | undefined, after: TreeFile | undefined): Html {
  const [oldText, newText] = [readDisplayText(before), readDisplayText(after)];
  if (oldText === undefined || newText === undefined)
    return html`<p class="empty">This file is binary, or too large to show.</p>`;
  if (oldText !== newText || isSameFile(before, after)) return renderDiff(oldText, newText);
  // Decoding a file as text discards these differences.
  return before && after
    ? html`<p class="empty">Only its line endings or its byte order mark differ.</p>`
    : html`<p class="empty">This file is empty.</p>`;
}

/** Returns '' for an absent file, and undefined for a binary or oversized one. */
function readDisplayText(file: TreeFile | undefined): string | undefined {
  if (!file) return '';
  return file.size > MAX_DISPLAY_BYTES ? undefined : decodeDisplayText(readBlob(file));
}

function renderHunk({ oldStart, newStart, lines }: Hunk): Html {
  let [oldLine, newLine] = [oldStart, newStart];
  const rows = lines.map((line) => {
    const [sign, text] = [line[0], line.slice(1)];
    if (sign === '+') {
      return html`<tr class="added"><td></td><td>${newLine++}</td><td>+</td><td><ins>${text}</ins></td></tr>`;
    }
    if (sign === '-') {
      return html`<tr class="removed"><td>${oldLine++}</td><td></td><td>-</td><td><del>${text}</del></td></tr>`;
    }
    if (sign === '\\')
      return html`<tr><td></td><td></td><td></td><td class="muted">${text}</td></tr>`;
    return html`<tr><td>${oldLine++}</td><td>${newLine++}</td><td></td><td>${text}</td></tr>`;
  });
  return html`<tbody>${rows}</tbody>`;
}

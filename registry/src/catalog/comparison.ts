import {
  compareStrings,
  type FileTree,
  formatCount,
  formatNumber,
  isSameFile,
  type TreeFile,
} from '@skillyard/core/base';
import { renderFileChange } from '@skillyard/web/diff';
import { type Content, type Html, html } from '@skillyard/web/html';
import type { PackageContents } from '../packages/contents.ts';
import { throwNotFound } from '../packages/records.ts';
import { renderNewCapabilities } from './capabilities.ts';

/** Limits on the line diffs of one comparison. Changed files beyond them link to separate pages. */
const MAX_COMPARED_BYTES = 1024 * 1024;
const COMPARISON_TIMEOUT_MS = 1000;
const MAX_LISTED_FILES = 2000;
/** With more files, all start collapsed, because a browser is slow to lay them all out. */
const MAX_EXPANDED_FILES = 20;

export interface Comparison {
  before: FileTree;
  after: FileTree;
  /** Compare only this file. */
  path: string | undefined;
  /** Returns the URL of the page that compares only `path`. */
  getFileUrl(path: string): string;
  readContents(tree: FileTree): PackageContents;
}

export function renderComparison({
  before,
  after,
  path: selectedPath,
  getFileUrl,
  readContents,
}: Comparison): Html {
  const renderFile = (
    path: string,
    changes: Content,
    isOpen = true,
  ) => html`<details class="card flush" ${isOpen && 'open'}>
    <summary>${path} ${describeChange(before.get(path), after.get(path))}</summary>${changes}
  </details>`;
  if (selectedPath) {
    if (!before.has(selectedPath) && !after.has(selectedPath))
      throwNotFound(`The file "${selectedPath}" of these versions`);
    return renderFile(
      selectedPath,
      renderFileChange(before.get(selectedPath), after.get(selectedPath)),
    );
  }
  const paths = [...new Set([...before.keys(), ...after.keys()])].sort(compareStrings);
  const changedPaths = paths.filter((path) => !isSameTreeFile(before.get(path), after.get(path)));
  const deadline = Date.now() + COMPARISON_TIMEOUT_MS;
  let remainingBytes = MAX_COMPARED_BYTES;
  const files = changedPaths.slice(0, MAX_LISTED_FILES).map((path) => {
    const [previous, current] = [before.get(path), after.get(path)];
    const size = (previous?.size ?? 0) + (current?.size ?? 0);
    if (size > remainingBytes || Date.now() > deadline) {
      return renderFile(
        path,
        html`<p class="empty"><a href="${getFileUrl(path)}">Compare this file on a page of its own</a></p>`,
      );
    }
    remainingBytes -= size;
    return renderFile(
      path,
      renderFileChange(previous, current),
      changedPaths.length <= MAX_EXPANDED_FILES,
    );
  });
  const truncationNote =
    changedPaths.length > files.length && ` (the first ${formatNumber(files.length)} follow)`;
  const [previousContents, currentContents] = [readContents(before), readContents(after)];
  return html`<h2>${formatCount(changedPaths.length, 'file')} changed${truncationNote}</h2>
    ${renderSummary(previousContents, currentContents)}${renderNewCapabilities(previousContents, currentContents)}${files}`;
}

function isSameTreeFile(a: TreeFile | undefined, b: TreeFile | undefined): boolean {
  return a?.executable === b?.executable && isSameFile(a, b);
}

function describeChange(previous: TreeFile | undefined, current: TreeFile | undefined): Content {
  if (!current) return html`<span class="badge bad">removed</span>`;
  return [
    !previous && html`<span class="badge good">added</span> `,
    current.executable &&
      !previous?.executable &&
      html`<span class="badge warn">now executable</span>`,
    previous?.executable &&
      !current.executable &&
      html`<span class="badge">no longer executable</span>`,
  ];
}

/** Lists the skills, components and dependencies that were added, removed or changed. */
function renderSummary(before: PackageContents, after: PackageContents): Content {
  const indexHashesByName = (items: ReadonlyArray<{ name: string; hash: string }>) =>
    new Map(items.map((item) => [item.name, item.hash]));
  const serializeDependencies = ({ dependencies }: typeof before) =>
    new Map(Object.entries(dependencies).map(([name, entry]) => [name, JSON.stringify(entry)]));
  const rows = [
    ...describeDifferences(
      'Skills',
      indexHashesByName(before.skills),
      indexHashesByName(after.skills),
    ),
    ...describeDifferences(
      'Components',
      indexHashesByName(before.components),
      indexHashesByName(after.components),
    ),
    ...describeDifferences(
      'Dependencies',
      serializeDependencies(before),
      serializeDependencies(after),
    ),
  ];
  return rows.length > 0 && html`<dl class="card fields changes">${rows}</dl>`;
}

function describeDifferences(
  label: string,
  before: Map<string, string>,
  after: Map<string, string>,
) {
  const names = {
    added: [...after.keys()].filter((name) => !before.has(name)),
    removed: [...before.keys()].filter((name) => !after.has(name)),
    changed: [...after.keys()].filter(
      (name) => before.has(name) && before.get(name) !== after.get(name),
    ),
  };
  return Object.entries(names)
    .filter(([, list]) => list.length > 0)
    .map(([changeType, list]) => html`<dt>${label} ${changeType}</dt><dd>${list.join(', ')}</dd>`);
}

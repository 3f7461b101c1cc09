import { type FileTree, isSameFile } from '@skillyard/core/base';
import { renderFileChange } from '@skillyard/web/diff';
import { type Html, html } from '@skillyard/web/html';
import { createElementId } from './controls.ts';

const MAX_DIFFS = 10;

interface ComparedCandidate {
  origin: string;
  path: string;
  files: FileTree;
}

function renderFileDifference(
  path: string,
  first: ComparedCandidate,
  second: ComparedCandidate,
): Html {
  const [before, after] = [first.files.get(path), second.files.get(path)];
  let note = '';
  if (!before || !after) note = `only in ${(before ? first : second).origin}`;
  else if (before.executable !== after.executable)
    note = `executable only in ${(before.executable ? first : second).origin}`;
  return html`<div class="card"><h4><code>${path}</code> <small>${note}</small></h4>${!isSameFile(before, after) && renderFileChange(before, after)}</div>`;
}

/** Renders the files that differ between two candidates. Returns false if either has no files. */
export function renderDifferences(
  name: string,
  first: ComparedCandidate,
  second: ComparedCandidate,
): Html | false {
  if (first.files.size === 0 || second.files.size === 0) return false;
  const paths = [...new Set([...first.files.keys(), ...second.files.keys()])].filter((path) => {
    const [before, after] = [first.files.get(path), second.files.get(path)];
    return !isSameFile(before, after) || before?.executable !== after?.executable;
  });
  if (paths.length === 0)
    return html`<p class="muted">${first.origin} and ${second.origin} differ only in what is not shown here, such as hidden files.</p>`;
  const omittedPaths = paths.slice(MAX_DIFFS);
  const subject = paths.length > 3 ? `${paths.length} files` : paths.join(', ');
  return html`<details id="${createElementId('diff', name, first.path, second.path)}">
    <summary>Differences in ${subject}, from ${first.origin} to ${second.origin}</summary>
    ${paths.slice(0, MAX_DIFFS).map((path) => renderFileDifference(path, first, second))}
    ${omittedPaths.length > 0 && html`<p class="muted">Also different: ${omittedPaths.join(', ')}</p>`}
  </details>`;
}

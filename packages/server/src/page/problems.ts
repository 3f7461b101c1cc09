import {
  type Diagnostic,
  formatCount,
  formatDiagnostic,
  formatNumber,
  shortenPath,
} from '@skillyard/core/base';
import { findHiddenWinners } from '@skillyard/core/commands';
import { memoizeByObject, type Snapshot } from '@skillyard/core/runtime';
import { type Html, html } from '@skillyard/web/html';

const MAX_LISTED_PROBLEMS = 100;

/** Returns warnings about unmanaged skills that are shadowed but that agents still load. */
export const findStillLoadedWarnings = memoizeByObject(({ catalog }: Snapshot) =>
  findHiddenWinners(catalog.context, catalog),
);

/** Makes `path` relative to the project root or to `~`, if it is inside either. */
export function shortenSnapshotPath(
  { catalog: { project, context } }: Snapshot,
  path: string,
): string {
  return shortenPath(path, { cwd: project?.root ?? context.home, home: context.home });
}

export function describeProblem(snapshot: Snapshot, { path, ...rest }: Diagnostic): string {
  return formatDiagnostic({ ...rest, path: path && shortenSnapshotPath(snapshot, path) });
}

export function renderProblemList(snapshot: Snapshot, problems: readonly Diagnostic[]): Html {
  const rows = problems
    .slice(0, MAX_LISTED_PROBLEMS)
    .map((problem) => html`<li>${describeProblem(snapshot, problem)}</li>`);
  const omittedCount = problems.length - rows.length;
  return html`<ul class="problems">${rows}${omittedCount > 0 && html`<li>and ${formatNumber(omittedCount)} more; <code>skillyard list --json</code> has them all</li>`}</ul>`;
}

/** Errors sort first, and warnings about a line of a skill's text last. */
function getSortPriority({ severity, line }: Diagnostic): number {
  return severity === 'error' ? 2 : Number(!line);
}

/**
 * Renders the warnings of `list` and `resolve` for the footer of every view. Unresolved conflicts
 * have a separate view.
 */
export function renderProblems(snapshot: Snapshot): Html | false {
  const problems = [...findStillLoadedWarnings(snapshot), ...snapshot.diagnostics]
    .filter(({ code }) => code !== 'open-tie')
    .sort((a, b) => getSortPriority(b) - getSortPriority(a));
  return (
    problems.length > 0 &&
    html`<details class="notice warn" open><summary>${formatCount(problems.length, 'problem')}</summary>${renderProblemList(snapshot, problems)}</details>`
  );
}

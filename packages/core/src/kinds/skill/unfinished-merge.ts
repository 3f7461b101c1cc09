import { createErrorDiagnostic, type Diagnostic } from '../../base/diagnostic.ts';
import { readTextBytes } from '../../base/files/diff.ts';
import type { FileTree, TreeFile } from '../../base/files/tree.ts';
import { findGitConflictLines } from './git-conflicts.ts';
import { readLines } from './hidden-text.ts';

export const LOCAL_CONFLICT_LABEL = 'yours';
/** Opens a conflict that `eject --merge` wrote. `>>>>>>> <extension>@<version>` closes it. */
const CONFLICT_START = `<<<<<<< ${LOCAL_CONFLICT_LABEL}`;
/** The name suffix for the upstream side of a binary file, which cannot contain markers. */
export const UPSTREAM_SUFFIX = '.upstream';

const CONFLICT_END = /^>{7} (\S+)@[\w.+-]+$/;

/**
 * Finds the unresolved conflicts of git or `eject --merge`. It depends only on the files, so every
 * clone gets the same result. With `extension`, only git's markers and those of a merge from that
 * extension count.
 */
export function* findUnfinishedMerges(tree: FileTree, extension?: string): Generator<Diagnostic> {
  for (const [path, file] of tree) {
    if (file.violation) continue;
    if (isUpstreamSide(tree, path)) {
      const message = "This is upstream's side of a file that could not be merged.";
      yield createErrorDiagnostic('unfinished-merge', message, path, 1);
    }
    if (!mayContainMarkers(file)) continue;
    const lines = new Set([
      ...findEjectConflictLines(file, extension),
      ...findGitConflictLines(file, path),
    ]);
    for (const line of lines) {
      yield createErrorDiagnostic(
        'unfinished-merge',
        'A merge left conflict markers here.',
        path,
        line,
      );
    }
  }
}

function isUpstreamSide(tree: FileTree, path: string): boolean {
  if (!path.endsWith(UPSTREAM_SUFFIX)) return false;
  const sides = [tree.get(path), tree.get(path.slice(0, -UPSTREAM_SUFFIX.length))];
  return sides.some((side) => !side?.violation && !readTextBytes(side));
}

/**
 * The labels distinguish Skillyard's markers from a sample of git's. Code fences cannot, because a
 * real conflict may be inside one. An unpaired Skillyard marker also counts.
 */
function* findEjectConflictLines(file: TreeFile, extension: string | undefined): Generator<number> {
  let startLine: number | undefined;
  /**
   * Whether a conflict that began with `CONFLICT_START` was closed by another label, as in `>>>>>>>
   * theirs`.
   */
  let isSampleClosed = false;
  /** Whether another label has opened a conflict, as in `<<<<<<< HEAD`. */
  let isSampleOpen = false;
  for (const [rawText, line] of readLines(file)) {
    const text = rawText.trimEnd();
    const label = CONFLICT_END.exec(text)?.[1];
    if (text === CONFLICT_START) {
      if (startLine && !isSampleClosed) yield startLine;
      [startLine, isSampleClosed] = [line, false];
    } else if (label && label === (extension ?? label)) {
      if ((startLine && !isSampleClosed) || !isSampleOpen) yield startLine ?? line;
      [startLine, isSampleOpen] = [undefined, false];
    } else if (text.startsWith('<<<<<<<')) isSampleOpen = true;
    else if (text.startsWith('>>>>>>>')) {
      isSampleClosed ||= !isSampleOpen;
      isSampleOpen = false;
    }
  }
  if (startLine && !isSampleClosed) yield startLine;
}

/** A fast check before decoding. */
function mayContainMarkers(file: TreeFile): boolean {
  for (const chunk of file.chunks()) {
    if (chunk.includes('<<<<<<<') || chunk.includes('>>>>>>>')) return true;
  }
  return false;
}

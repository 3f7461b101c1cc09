import { SkillyardError } from '../../base/errors.ts';

/** A region of a file that git could not merge. `base` is present only in the diff3 styles. */
export interface ConflictHunk {
  ours: string;
  base?: string;
  theirs: string;
}

/** Text that merged cleanly, or a conflict. */
export type MergeSegment = string | ConflictHunk;

const MARKER_PATTERN = /^\ufeff?(?:(<|\||>)\1{6,}(?:[ \t].*)?|(=)={6,}[ \t]*)\r?\n?$/;

export function hasConflictMarkers(text: string): boolean {
  return /^\ufeff?(?:<{7}|>{7})/m.test(text);
}

export function createUnmergedFileError(path: string): SkillyardError {
  return new SkillyardError('merge-conflict', `${path} has conflict markers from a merge.`, {
    hint: 'Run skillyard install, without --frozen: it keeps both sides.',
  });
}

/** Splits a file at git's conflict markers. */
export function splitAtMarkers(text: string, path: string): MergeSegment[] {
  const segments: MergeSegment[] = [];
  let hunk: ConflictHunk | undefined;
  let side: keyof ConflictHunk = 'ours';
  const createMarkerError = (line: number) =>
    new SkillyardError('merge-conflict', `${path}:${line}: the conflict markers are incomplete.`, {
      hint: 'Finish that merge by hand, or start over with git checkout --merge on this file.',
    });
  const lines = text.split(/(?<=\n)/);
  for (const [index, line] of lines.entries()) {
    const [, boundaryMarker, separator] = MARKER_PATTERN.exec(line) ?? [];
    const marker = boundaryMarker ?? separator;
    if (!marker) {
      if (hunk) hunk[side] += line;
      else segments.push(line);
    } else if (marker === '<' && !hunk) {
      hunk = { ours: '', theirs: '' };
      side = 'ours';
    } else if (marker === '|' && hunk && side === 'ours') {
      hunk.base = '';
      side = 'base';
    } else if (marker === '=' && hunk && side !== 'theirs') {
      side = 'theirs';
    } else if (marker === '>' && hunk && side === 'theirs') {
      segments.push(hunk);
      hunk = undefined;
    } else throw createMarkerError(index + 1);
  }
  if (hunk) throw createMarkerError(lines.length);
  return segments;
}

/** Joins `segments`, replacing each hunk with the result of `resolveHunk`. */
export function joinMergeSegments(
  segments: readonly MergeSegment[],
  resolveHunk: (hunk: ConflictHunk) => string,
): string {
  return segments
    .map((segment) => (typeof segment === 'string' ? segment : resolveHunk(segment)))
    .join('');
}

import { posix } from 'node:path';
import type { TreeFile } from '../../base/files/tree.ts';
import { isSkillFile } from '../../model/skill-name.ts';
import { readLines } from './hidden-text.ts';

/** `conflict-marker-size` can make a marker longer than seven characters. */
const START_MARKER = /^<{7}(?:<* [^<>]+)?$/;
const END_MARKER = /^>{7}(?:>* [^<>]+)?$/;
const SEPARATOR = /^={7,}$/;
/** A code fence, also as the first content of a list item. */
const FENCE = /^\s*(?:(?:[-*+]|\d+[.)])\s+)?(`{3,}(?=[^`]*$)|~{3,})(.*)$/;
const SAMPLE_DIRECTORY = /(?:^|\/)(?:assets|examples?|evals?|tests?|fixtures?)\//i;
const SUPPRESSION = /skillyard-ignore\b.*\bunfinished-merge\b/;

/**
 * Returns the first line of each git conflict in a skill's Markdown or scripts. Markers inside a
 * code fence are a sample, unless the conflict's separator is outside the fence.
 */
export function findGitConflictLines(file: TreeFile, path: string): number[] {
  const isMarkdown = /\.md$/i.test(path);
  const isChecked =
    isSkillFile(posix.basename(path)) ||
    ((isMarkdown || /(?:^|\/)scripts\//.test(path)) && !SAMPLE_DIRECTORY.test(path));
  if (!isChecked) return [];
  const conflictLines: number[] = [];
  let openFence: string | undefined;
  let conflict: { line: number; isReal: boolean; hasSeparator: boolean } | undefined;
  for (const [rawText, line] of readLines(file)) {
    const text = rawText.trimEnd();
    // In a script or a code fence, a lone marker may be part of a string or a sample.
    const isProse = isMarkdown && !openFence;
    if (SUPPRESSION.test(text)) return [];
    if (START_MARKER.test(text)) {
      conflict = { line, isReal: !openFence, hasSeparator: false };
      if (isProse) conflictLines.push(line);
    } else if (SEPARATOR.test(text) && conflict) {
      conflict.hasSeparator = true;
      conflict.isReal ||= !openFence;
    } else if (END_MARKER.test(text)) {
      if (isProse || (conflict?.isReal && conflict.hasSeparator))
        conflictLines.push(conflict?.line ?? line);
      conflict = undefined;
    } else if (isMarkdown) {
      const [, fence, info] = FENCE.exec(text) ?? [];
      if (!openFence) openFence = fence;
      else if (fence?.startsWith(openFence) && info === '') openFence = undefined;
    }
  }
  return [...new Set(conflictLines)];
}

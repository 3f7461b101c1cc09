import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Env } from '../../base/context.ts';
import { getErrorCode, SkillyardError } from '../../base/errors.ts';
import { readTextBytes } from '../../base/files/diff.ts';
import type { TreeFile } from '../../base/files/tree.ts';
import { createGitMissingError } from '../../base/git/repository.ts';
import { limits } from '../../base/limits.ts';
import { runProgram } from '../../base/programs.ts';
import { detectLineEnding, LATIN1_BOM, splitBom } from '../../base/text.ts';
import { LOCAL_CONFLICT_LABEL } from '../../kinds/skill/unfinished-merge.ts';

/** Git's exit code is the conflict count, capped at this value. A higher code is a failure. */
const MAX_CONFLICT_EXIT_CODE = 127;

export interface MergeOptions {
  /** The label of upstream in a conflict's closing marker. */
  theirLabel: string;
  /** An empty working directory for git. */
  scratchDirectory: string;
  env: Env;
}

/** Latin-1 maps bytes to characters one to one, so text in any encoding is preserved. */
function readLatin1Text(file: TreeFile | undefined): string | undefined {
  return readTextBytes(file)?.toString('latin1');
}

function normalizeText(text: string): string {
  return splitBom(text, LATIN1_BOM)[1].replaceAll('\r\n', '\n');
}

/** Whether `a` and `b` contain the same text, ignoring line endings and BOM. */
export function isSameText(a: TreeFile | undefined, b: TreeFile | undefined): boolean {
  const [first, second] = [a && readLatin1Text(a), b && readLatin1Text(b)];
  return (
    first !== undefined && second !== undefined && normalizeText(first) === normalizeText(second)
  );
}

/**
 * Merges `files` (base, ours, theirs). Returns undefined if ours or theirs is not text. Lines are
 * compared without their endings, and the result has the line endings and BOM of ours.
 */
export function mergeText(files: Array<TreeFile | undefined>, options: MergeOptions) {
  // A binary base has no line in common with two text sides.
  const [base = '', ours, theirs] = files.map(readLatin1Text);
  if (ours === undefined || theirs === undefined) return undefined;
  for (const [name, text] of Object.entries({ base, ours, theirs })) {
    // Append a newline, so that an unterminated last line equals the same line elsewhere in the
    // file.
    writeFileSync(join(options.scratchDirectory, name), `${normalizeText(text)}\n`, 'latin1');
  }
  const { merged, hasConflict } = runMergeFile(options);
  const text = merged.slice(0, -1).replaceAll('\n', detectLineEnding(ours));
  return { bytes: Buffer.from(splitBom(ours, LATIN1_BOM)[0] + text, 'latin1'), hasConflict };
}

function runMergeFile({ theirLabel, scratchDirectory, env }: MergeOptions) {
  const labels = [LOCAL_CONFLICT_LABEL, 'base', theirLabel].flatMap((label) => ['-L', label]);
  const args = ['merge-file', '--stdout', ...labels, 'ours', 'base', 'theirs'];
  const { status, stdout, stderr, error } = runProgram(
    'git',
    ['-c', 'merge.conflictStyle=merge', ...args],
    { cwd: scratchDirectory, env, maxBuffer: limits.document.max },
  );
  if (getErrorCode(error) === 'ENOENT') throw createGitMissingError('A merge');
  if (error || status === null || status > MAX_CONFLICT_EXIT_CODE) {
    throw new SkillyardError('git-failed', 'Git could not merge a file.', {
      details: [error?.message ?? stderr.toString().trim()],
      hint: 'Nothing was written. Check that git works, then run the command again.',
    });
  }
  return { merged: stdout.toString('latin1'), hasConflict: status > 0 };
}

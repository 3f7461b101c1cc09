import { posix } from 'node:path';
import type { TreeFile } from '../base/files/tree.ts';
import { findHiddenText } from '../kinds/skill/hidden-text.ts';
import { SKILL_FILE } from '../model/skill-name.ts';
import { createFinding, type Finding } from './rules.ts';

/**
 * Checks one file. `relativePath` is relative to its skill's directory, or empty if it is in no
 * skill.
 */
export function* lintFile(file: TreeFile, path: string, relativePath = ''): Generator<Finding> {
  if (file.violation) {
    yield createFinding('unsafe-entry', `This ${file.violation}.`, path);
    return;
  }
  const hiddenText = findHiddenText(file, path);
  if (hiddenText) yield createFinding('hidden-text', hiddenText.message, path, hiddenText.line);
  if (relativePath.includes('/') && posix.basename(relativePath) === SKILL_FILE) {
    yield createFinding('nested-skill', 'Codex and OpenCode list this as one more skill.', path);
  }
}

/** Checks a script's shebang line and, if `isExecutedDirectly`, its execute bit. */
export function* lintProgram(
  file: TreeFile,
  path: string,
  isExecutedDirectly: boolean,
): Generator<Finding> {
  if (file.violation) return;
  if (!file.executable && isExecutedDirectly) {
    yield createFinding(
      'not-executable',
      'Running this script fails with "permission denied".',
      path,
    );
  }
  if (readShebang(file)?.endsWith('\r')) {
    yield createFinding(
      'script-line-ends',
      'With CRLF, Linux and macOS find no interpreter.',
      path,
    );
  }
}

/** Whether a skill's file is meant to be executed. A file in assets/, for example, is a template. */
export function isScript(file: TreeFile, relativePath: string): boolean {
  return (
    /^(?:scripts\/|bin\/|[^/]+$)/i.test(relativePath) &&
    (relativePath.endsWith('.sh') || !!readShebang(file))
  );
}

function readShebang(file: TreeFile): string | undefined {
  const [firstChunk = Buffer.alloc(0)] = file.chunks();
  return /^#! ?\/.*\r?/.exec(firstChunk.toString('latin1', 0, 256))?.[0];
}

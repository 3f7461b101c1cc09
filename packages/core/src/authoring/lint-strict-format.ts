import { readBlob } from '../base/files/blob.ts';
import type { TreeFile } from '../base/files/tree.ts';
import { splitFrontMatter } from '../kinds/skill/front-matter.ts';
import { decodeText, type SkillDocument } from '../kinds/skill/parse.ts';
import { normalizeName } from '../model/skill-name.ts';
import { createFinding } from './rules.ts';

/** Reports format violations that Skillyard's lenient parser accepts but some agents reject. */
export function* lintStrictFormat(
  file: TreeFile,
  skill: SkillDocument,
  path: string,
  directory?: string,
) {
  const bytes = readBlob(file);
  const [firstByte] = bytes;
  const { hasPlainFences, lines, firstLine } = splitFrontMatter(decodeText(bytes));
  if (firstByte === 0xef) {
    yield createFinding(
      'header-start',
      'Codex drops a skill that starts with a byte order mark.',
      path,
    );
  } else if (firstByte !== '-'.charCodeAt(0)) {
    yield createFinding('header-start', 'Agents look for the header at the very start.', path);
  } else if (!hasPlainFences) {
    const fix = 'Put exactly three hyphens on each of those lines.';
    yield createFinding(
      'header-start',
      'Agents look for --- alone around the header.',
      path,
      1,
      fix,
    );
  }
  const controlLineIndex = lines.findIndex((line) => /[^\P{Cc}\t\x85]/u.test(line));
  if (controlLineIndex >= 0) {
    const message = 'YAML allows no control character, such as NUL or an escape.';
    yield createFinding('bad-header', message, path, firstLine + controlLineIndex, 'Delete it.');
  }
  if (
    directory &&
    directory.normalize('NFKC') !== skill.name &&
    normalizeName(directory) === skill.name
  ) {
    const message = `The directory "${directory}" does not match the skill name exactly.`;
    const fix = `Rename the directory to ${skill.name}.`;
    yield createFinding('name-mismatch', message, path, skill.keyLines.name, fix);
  }
}

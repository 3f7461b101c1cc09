import { isUtf8 } from 'node:buffer';
import { createErrorDiagnostic, createWarning, type Diagnostic } from '../../base/diagnostic.ts';
import { SkillyardError } from '../../base/errors.ts';
import { type Blob, readBlob } from '../../base/files/blob.ts';
import { formatLimitMessage, limits } from '../../base/limits.ts';
import { normalizeName, SKILL_FILE } from '../../model/skill-name.ts';
import { parseAllowedTools } from './allowed-tools.ts';
import { type FrontMatter, splitFrontMatter } from './front-matter.ts';

export const MAX_NAME_CHARACTERS = 64;
export const MAX_DESCRIPTION_CHARACTERS = 1024;
export const MAX_COMPATIBILITY_CHARACTERS = 500;
/** File systems allow 255 bytes in a name, and a link's name may gain a suffix. */
const MAX_NAME_BYTES = 200;

/** A parsed SKILL.md. Every scalar is the string that its author wrote. */
export interface SkillDocument {
  /** The normalised name. */
  name: string;
  title: string;
  description: string;
  license: string | undefined;
  compatibility: string | undefined;
  allowedTools: string[];
  /** The complete header, including `metadata`, unknown keys and the raw name. */
  frontmatter: Record<string, unknown>;
  body: string;
  /** The line number of each header key. */
  keyLines: Record<string, number>;
  bodyLine: number;
  /** Whether a strict agent would skip this file, or load it under a different name. */
  needsRewrite: boolean;
}

export interface ParsedSkill {
  /** Absent when the file cannot be used as a skill; a diagnostic says why. */
  skill?: SkillDocument;
  diagnostics: Diagnostic[];
}

/**
 * Parses a SKILL.md leniently. `path` is used in diagnostics. `directoryName` is the fallback name,
 * and defaults to the parent directory in `path`.
 */
export function parseSkill(file: Blob, path: string, directoryName?: string): ParsedSkill {
  const createErrorResult = (code: string, message: string, line = 1): ParsedSkill => ({
    diagnostics: [createErrorDiagnostic(code, message, path, line)],
  });
  if (file.size > limits.skillFile.max) {
    return createErrorResult('limit-exceeded', formatLimitMessage(limits.skillFile, 'This file'));
  }
  const bytes = readBlob(file);
  const text = decodeText(bytes);
  // UTF-16 without a byte order mark is valid UTF-8 with a NUL beside each character.
  if (!isUtf8(bytes) || bytes[0] === 0 || bytes[1] === 0) {
    const line = text.slice(0, Math.max(0, text.indexOf('\ufffd'))).split('\n').length;
    return createErrorResult(
      'bad-encoding',
      'This file is not UTF-8 text. Save it as UTF-8.',
      line,
    );
  }
  let frontMatter: FrontMatter;
  try {
    frontMatter = splitFrontMatter(text);
  } catch (error) {
    if (error instanceof SkillyardError) return createErrorResult(error.code, error.message);
    throw error;
  }
  const fileName = path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
  const fallbackName = directoryName ?? path.split(/[/\\]/).at(-2) ?? '';
  const skill = toDocument(frontMatter, fallbackName);
  if (skill.description === '') {
    const message = 'There is no description. Add one that says what the skill does and when.';
    return createErrorResult('missing-description', message, skill.keyLines.description);
  }
  if (skill.name === '' || Buffer.byteLength(skill.name) > MAX_NAME_BYTES) {
    const message = `The name needs letters or digits, and ${MAX_NAME_CHARACTERS} of them at most.`;
    return createErrorResult('bad-name', message, skill.keyLines.name);
  }
  skill.needsRewrite ||= bytes[0] !== 0x2d || fileName !== SKILL_FILE;
  const diagnostics = frontMatter.header.repairs.map(({ message, start }) =>
    createWarning('header-recovered', message, path, frontMatter.firstLine + start),
  );
  for (const [code, message, key] of listWarnings(skill, fallbackName, fileName)) {
    diagnostics.push(createWarning(code, message, path, (key && skill.keyLines[key]) || 1));
  }
  return { skill, diagnostics };
}

const decoder = new TextDecoder();

/** Decodes UTF-8, strips a byte order mark and converts line endings to LF. */
export function decodeText(bytes: Uint8Array): string {
  const text = decoder.decode(bytes);
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
}

function toDocument(frontMatter: FrontMatter, fallbackName: string): SkillDocument {
  const { values, entries, repairs } = frontMatter.header;
  const getString = (key: string) =>
    (typeof values[key] === 'string' && values[key].trim()) || undefined;
  const rawName = getString('name');
  const name = normalizeName(rawName ?? fallbackName);
  return {
    name,
    title: getString('title') ?? findFirstHeading(frontMatter.body) ?? rawName ?? name,
    description: getString('description') ?? '',
    license: getString('license'),
    compatibility: getString('compatibility'),
    allowedTools: parseAllowedTools(values['allowed-tools']),
    frontmatter: values,
    body: frontMatter.body,
    keyLines: Object.fromEntries(
      entries.map(({ key, start }) => [key, frontMatter.firstLine + start]),
    ),
    bodyLine: frontMatter.firstLine + frontMatter.lines.length + 1,
    needsRewrite: repairs.length > 0 || !frontMatter.hasPlainFences || values.name !== name,
  };
}

/** Returns the first `# ` heading outside a code block. */
function findFirstHeading(body: string): string | undefined {
  let fence: string | undefined;
  for (const [, fenceMarker, heading] of body.matchAll(/^ {0,3}(?:(`{3,}|~{3,})|#[ \t](.*))/gm)) {
    if (fenceMarker && !fence) fence = fenceMarker;
    else if (fence) fence = fenceMarker?.startsWith(fence) ? undefined : fence;
    else if (heading?.trim()) return heading.trim().replace(/ #+$/, '');
  }
  return undefined;
}

export function countCharacters(text: string): number {
  return [...text].length;
}

type Warning = [code: string, message: string, key?: string];

function* listWarnings(
  skill: SkillDocument,
  fallbackName: string,
  fileName: string,
): Generator<Warning> {
  const { name, description, frontmatter } = skill;
  if (fileName !== SKILL_FILE) {
    yield ['file-name-case', `Most agents miss "${fileName}". Rename it to ${SKILL_FILE}.`];
  }
  if (!frontmatter.name) yield ['missing-name', `There is no name; "${name}" is used.`];
  else if (frontmatter.name !== name) {
    yield ['name-format', `The name "${frontmatter.name}" is used as "${name}".`, 'name'];
  }
  if (name !== fallbackName && name !== normalizeName(fallbackName)) {
    yield [
      'name-mismatch',
      `The name "${name}" differs from its directory, "${fallbackName}".`,
      'name',
    ];
  }
  if (name.length > MAX_NAME_CHARACTERS && countCharacters(name) > MAX_NAME_CHARACTERS) {
    yield ['name-too-long', `The name is over ${MAX_NAME_CHARACTERS} characters.`, 'name'];
  }
  const maxLength = MAX_DESCRIPTION_CHARACTERS;
  if (description.length > maxLength && countCharacters(description) > maxLength) {
    const message = `The description is over ${maxLength} characters, so Copilot drops this skill.`;
    yield ['description-too-long', message, 'description'];
  }
}

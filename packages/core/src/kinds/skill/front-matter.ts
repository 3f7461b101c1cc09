// biome-ignore lint/style/noRestrictedImports: this is the file that guards it
import matter from 'gray-matter';
import { SkillyardError } from '../../base/errors.ts';
import { formatLimitMessage, limits } from '../../base/limits.ts';
import { type Header, readHeader } from './header.ts';

export interface FrontMatter {
  /** The lines between the two `---` fences. */
  lines: string[];
  /** The parsed content of `lines`. */
  header: Header;
  /** The one-based line number of `lines[0]` in the file. */
  firstLine: number;
  body: string;
  /** Whether both fences are exactly `---`, and not `---yaml` or `-----`. */
  hasPlainFences: boolean;
}

type ParsedBlock = Pick<FrontMatter, 'lines' | 'header'>;

function createBadHeaderError(message: string): SkillyardError {
  return new SkillyardError('bad-header', message);
}

function throwNonYamlError(): never {
  throw createBadHeaderError('The header is not YAML. Put --- alone on the first line.');
}

/** The YAML engine for gray-matter. `block` starts with the rest of the opening fence's line. */
function parseBlock(block: string): ParsedBlock {
  const lines = block.split('\n').slice(1);
  return { lines, header: readHeader(lines) };
}

/**
 * These replace all of gray-matter's engines, which execute a `---js` header, convert `1.10` to a
 * number and expand aliases without limit. Passing options also disables its cache, which would
 * return empty data for a file that failed to parse once.
 */
const OPTIONS = {
  engines: { yaml: parseBlock, json: throwNonYamlError, javascript: throwNonYamlError },
};

/** Splits a SKILL.md with LF line endings and parses its header. Throws if it has no usable header. */
export function splitFrontMatter(text: string): FrontMatter {
  const source = text.trimStart();
  const head = extractValidatedHead(source);
  const file = matter(head, OPTIONS);
  // gray-matter ends the header at any line that starts with ---, and returns the rest of that line
  // as `content`.
  if (!/^-*[ \t]*$/.test(file.content)) {
    throw createBadHeaderError('The closing --- must stand alone on its line.');
  }
  // gray-matter calls no engine for a header with only comments and blank lines.
  const { lines, header } = file.data.lines ? (file.data as ParsedBlock) : parseBlock(file.matter);
  return {
    lines,
    header,
    firstLine: text.slice(0, text.length - source.length).split('\n').length + 1,
    body: source.slice(head.length + 1),
    hasPlainFences: /^---[ \t]*\n/.test(head) && !file.content.startsWith('-'),
  };
}

/**
 * Returns the prefix of `source` to pass to gray-matter: through the closing fence's line.
 * gray-matter copies and hashes its input, which for a complete file doubles the time to read a
 * skill. It also silently accepts a missing or unclosed header, and applies no size limit before it
 * scans one.
 */
function extractValidatedHead(source: string): string {
  if (!/^---(?!-)/.test(source)) {
    throw createBadHeaderError(
      'There is no header. Start the file with ---, name:, description: and ---.',
    );
  }
  if (!/^---[ \t]*(?:ya?ml[ \t]*)?\n/.test(source)) throwNonYamlError();
  const fenceIndex = source.indexOf('\n---');
  if (fenceIndex < 0) {
    throw createBadHeaderError('The header is never closed. End it with --- on a line of its own.');
  }
  const headerText = source.slice(0, fenceIndex);
  if (Buffer.byteLength(headerText) - headerText.indexOf('\n') > limits.header.max) {
    throw new SkillyardError('limit-exceeded', formatLimitMessage(limits.header, 'The header'));
  }
  // gray-matter's scan time is quadratic in the length of a whitespace run.
  if (headerText.length >= 1000 && /(?<!\s)\s{1000}/.test(headerText)) {
    throw createBadHeaderError('The header has a gap of over 1,000 blanks.');
  }
  const lineEnd = source.indexOf('\n', fenceIndex + 1);
  return lineEnd < 0 ? source : source.slice(0, lineEnd);
}

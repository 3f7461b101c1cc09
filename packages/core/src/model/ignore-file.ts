import { fingerprint } from '../base/files/blob.ts';
import { below, portablePath } from '../base/files/paths.ts';

/** A path that Skillyard generated whole, and that git therefore ignores. */
export interface GeneratedPath {
  /** A real path. */
  path: string;
  type: 'link' | 'directory' | 'file';
}

const BLOCK = /^# begin skillyard(?: (\w+))?: (.*)\r?\n([\s\S]*?)^# end skillyard\r?(?:\n|$)/m;
/** Version 0.2.0 wrote no checksum. It generated the whole of a block with this title. */
const UNCHECKED_TITLE = 'its copies of skills, which git and npm should pass over';
const BOM = /^\xef\xbb\xbf/;

/** Escapes a portable path as an anchored pattern that matches only that path. */
export function toIgnorePattern(path: string): string {
  return `/${path.replace(/[\\*?[]| $/g, '\\$&').replace(/[\r\n]/g, '?')}`;
}

/** The path that a generated `pattern` of an ignore file in `directory` hides. Undefined for a negation. */
export function getIgnoredPath(directory: string, pattern: string): string | undefined {
  const [, escaped] = /^\/(.+?)\/?$/.exec(pattern) ?? [];
  return escaped && below(directory, escaped.replace(/\\(.)/g, '$1'));
}

/** The patterns for `generated` in an ignore file in `directory`. */
export function getIgnorePatterns(directory: string, { path, type }: GeneratedPath): string[] {
  const pattern = toIgnorePattern(portablePath(directory, path));
  if (type === 'directory') return [`${pattern}/`];
  // The negation shows git a directory that replaces the link. On Windows our links are junctions,
  // which git treats as directories.
  return type === 'link' && process.platform !== 'win32' ? [pattern, `!${pattern}/`] : [pattern];
}

/** The lines that Skillyard generates in an ignore file. */
export interface IgnoreBlock {
  title: string;
  patterns: readonly string[];
}

/** Puts `block` first, so that `userContent` overrides it. It takes that content's line endings. */
export function formatIgnoreFile(
  { title, patterns }: IgnoreBlock,
  userContent: Buffer = Buffer.alloc(0),
): Buffer {
  const body = patterns.map((pattern) => `${pattern}\n`).join('');
  const block = `# begin skillyard ${fingerprint(body, 8)}: ${title}\n${body}# end skillyard\n`;
  const bomLength = BOM.test(userContent.toString('latin1', 0, 3)) ? 3 : 0;
  return Buffer.concat([
    userContent.subarray(0, bomLength),
    Buffer.from(userContent.includes('\r\n') ? block.replaceAll('\n', '\r\n') : block),
    userContent.subarray(bomLength),
  ]);
}

/** Adds `patterns` to the end of an ignore file of the user's, and keeps its bytes and line endings. */
export function appendPatterns(content: Buffer, patterns: readonly string[]): Buffer {
  const lineEnding = content.includes('\r\n') ? '\r\n' : '\n';
  const separator = /[^\n]$/.test(content.toString('latin1')) ? lineEnding : '';
  return Buffer.concat([content, Buffer.from(separator + patterns.join(lineEnding) + lineEnding)]);
}

export interface ParsedIgnoreFile {
  /** The patterns that Skillyard generated. */
  patterns: string[];
  /** The bytes that Skillyard did not generate. */
  userContent: Buffer;
  /** The block is from version 0.2.0, and may list an agent's settings file. */
  isLegacy?: boolean;
}

/**
 * Separates Skillyard's block from the user's lines. In a block that fails its checksum, only the
 * result of `getKnownPatterns` counts as generated.
 */
export function parseIgnoreFile(
  bytes: Buffer,
  getKnownPatterns: () => readonly string[] = () => [],
): ParsedIgnoreFile {
  // Latin-1 preserves every byte, and git accepts patterns in any encoding.
  const text = bytes.toString('latin1');
  const [bom = ''] = BOM.exec(text) ?? [];
  const [block, checksum, title, body = ''] = BLOCK.exec(text.slice(bom.length)) ?? [];
  if (!block) return { patterns: [], userContent: bytes };
  const decode = (latin1: string) => Buffer.from(latin1, 'latin1').toString().replaceAll('\r', '');
  const isIntact = checksum ? checksum === fingerprint(decode(body), 8) : title === UNCHECKED_TITLE;
  const known = new Set(isIntact ? [] : getKnownPatterns());
  const patterns = decode(body).split('\n').slice(0, -1);
  const isGenerated = (pattern = '') => isIntact || known.has(pattern);
  const userLines = body.split(/(?<=\n)/).filter((_, index) => !isGenerated(patterns[index]));
  const userText = text.replace(block, () => userLines.join(''));
  const userContent = Buffer.from(userText, 'latin1');
  return { patterns: patterns.filter(isGenerated), userContent, isLegacy: !checksum };
}

import { createErrorDiagnostic, type Diagnostic } from '../../base/diagnostic.ts';
import { type Blob, isSmallBlob, readBlob } from '../../base/files/blob.ts';

const SUSPICIOUS_CHARACTER = /[\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/u;
const ALWAYS_HIDDEN = /[\u202d\u202e\u{e0000}-\u{e007f}]/u;
/** Some writing systems and emoji use these one or two at a time. A long run encodes hidden data. */
const INVISIBLE_RUN = /(?:[\u200b-\u200f\u2060-\u2064]|\p{Variation_Selector}){8}/u;
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
/** The flags of England, Scotland and Wales are the only emoji that are spelt with tag characters. */
const FLAG_EMOJI = ['gbeng', 'gbsct', 'gbwls'].map((code) =>
  String.fromCodePoint(
    0x1f3f4,
    ...[...code].map((character) => 0xe0000 + character.charCodeAt(0)),
    0xe007f,
  ),
);
/** The first two UTF-8 bytes of every suspicious character. */
const SUSPICIOUS_BYTE_PREFIXES = ['e280', 'e281', 'efb8', 'f3a0'].map((hex) =>
  Buffer.from(hex, 'hex'),
);
/** A UTF-8 byte pattern that is necessary for `SUSPICIOUS_CHARACTER` or `INVISIBLE_RUN` to match. */
const SUSPICIOUS_BYTES =
  /\xe2\x80[\xaa-\xae]|\xe2\x81[\xa6-\xa9]|\xf3\xa0|(?:\xe2\x80[\x8b-\x8f]|\xe2\x81[\xa0-\xa4]|\xef\xb8.|\xe1\xa0.){8}/;
const PROSE_FILE_PATTERN = /\.(?:mdx?|markdown|txt)$/i;
const MAX_LINE_LENGTH = 1024 * 1024;

/** Finds the first text in `file` that a model reads but that is invisible to a human. */
export function findHiddenText(file: Blob, path: string): Diagnostic | undefined {
  if (!mayContainHiddenText(file, PROSE_FILE_PATTERN.test(path))) return undefined;
  // A dash or a curly quote passes the prefix check, and one search is much faster than a scan by
  // line.
  if (isSmallBlob(file) && !SUSPICIOUS_BYTES.test(readBlob(file).toString('latin1')))
    return undefined;
  for (const [text, line] of readLines(file)) {
    const diagnostic = checkLine(text, path, line);
    if (diagnostic) return diagnostic;
  }
  return undefined;
}

/**
 * Yields each line with its number. A line over `MAX_LINE_LENGTH` is yielded in segments, to bound
 * memory.
 */
export function* readLines(file: Blob): Generator<[string, number]> {
  const decoder = new TextDecoder();
  let line = 1;
  let partialLine = '';
  for (const chunk of file.chunks()) {
    const lines = (partialLine + decoder.decode(chunk, { stream: true })).split('\n');
    partialLine = lines.pop() ?? '';
    for (const text of lines) yield [text, line++];
    if (partialLine.length > MAX_LINE_LENGTH) {
      yield [partialLine, line];
      partialLine = '';
    }
  }
  yield [partialLine, line];
}

/**
 * A fast check before decoding. Binary files are skipped, because they contain such bytes by
 * chance.
 */
function mayContainHiddenText(file: Blob, isProse: boolean): boolean {
  let isFirst = true;
  for (const chunk of file.chunks()) {
    if (isFirst && !isProse && isLikelyBinary(chunk)) return false;
    isFirst = false;
    if (
      SUSPICIOUS_BYTE_PREFIXES.some(
        (prefix) => chunk.includes(prefix) || chunk.at(-1) === prefix[0],
      )
    )
      return true;
  }
  return false;
}

function isLikelyBinary(firstChunk: Buffer): boolean {
  const sample = firstChunk.subarray(0, 8000);
  if (!sample.includes(0) && !sample.includes('%PDF-')) return false;
  return sample.toString().slice(0, -1).includes('\ufffd');
}

function checkLine(text: string, path: string, line: number): Diagnostic | undefined {
  if (INVISIBLE_RUN.test(text)) {
    const message = 'A run of invisible characters hides text from a human reader.';
    return createErrorDiagnostic('hidden-text', message, path, line);
  }
  if (!SUSPICIOUS_CHARACTER.test(text)) return undefined;
  const textWithoutFlags = FLAG_EMOJI.reduce((result, flag) => result.replaceAll(flag, ''), text);
  // Directional embeddings and isolates are normal in a line with right-to-left letters. In any
  // other line they can only serve to disguise the text.
  const codePoint = (RIGHT_TO_LEFT.test(textWithoutFlags) ? ALWAYS_HIDDEN : SUSPICIOUS_CHARACTER)
    .exec(textWithoutFlags)?.[0]
    .codePointAt(0);
  if (codePoint === undefined) return undefined;
  const kind = codePoint >= 0xe0000 ? 'Unicode tag character' : 'bidirectional override';
  const code = `U+${codePoint.toString(16).toUpperCase()}`;
  return createErrorDiagnostic(
    'hidden-text',
    `A ${kind} (${code}) hides text from a human reader.`,
    path,
    line,
  );
}

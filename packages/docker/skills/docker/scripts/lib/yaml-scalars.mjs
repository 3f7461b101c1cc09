/** @type {Record<string, string>} */
const ESCAPES = { n: '\n', t: '\t', r: '\r', 0: '\0', e: '\x1b' };
const ESCAPE = /\\(?:x([\da-f]{2})|u([\da-f]{4})|\n[ \t]*|(.))|[ \t]*\n\s*/gi;

/**
 * A line break inside a scalar reads as a space, and each blank line as a line break.
 * @param {string} text
 */
export function foldLines(text) {
  return text.replace(
    /[ \t]*\n\s*/g,
    (whitespace) => '\n'.repeat(whitespace.split('\n').length - 2) || ' ',
  );
}

/** @param {string} rawScalar The source text of a scalar, quoted or plain. */
export function unquote(rawScalar) {
  const content = rawScalar.slice(1, -1);
  if (rawScalar[0] === "'") return foldLines(content).replaceAll("''", "'");
  if (rawScalar[0] !== '"') return foldLines(rawScalar);
  return content.replace(ESCAPE, (match, byte, codeUnit, letter) => {
    if (byte || codeUnit) return String.fromCharCode(Number.parseInt(byte || codeUnit, 16));
    if (letter) return ESCAPES[letter] ?? letter;
    return match[0] === '\\' ? '' : foldLines(match);
  });
}

/**
 * The value of a `|` or `>` scalar.
 * @param {string} header Such as `|-`.
 * @param {string[]} lines Its lines, without their indentation.
 */
export function joinBlock(header, lines) {
  const blockText = lines.map((line) => `${line}\n`).join('');
  const text = blockText.replace(/\n+$/, '');
  const ending = header.includes('+') ? blockText.slice(text.length) : text && '\n';
  const folded =
    header[0] === '>' ? text.replace(/^(\S.*)\n(\n*)(?=\S)/gm, (_, a, b) => a + (b || ' ')) : text;
  return header.includes('-') ? folded : folded + ending;
}

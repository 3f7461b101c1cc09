/** Matches one token of a command line. Any other syntax is unsupported, and is rejected. */
const TOKEN_PATTERN = new RegExp(
  [
    /(?<blank>[ \t]+)/,
    // Redirections that write no file.
    /(?<quiet>(?:(?<=[ \t])[12])?>(?:&[12]|[ \t]?\/dev\/null)(?=[ \t\n;&|]|$))/,
    /(?<separator>[;&|\n])/,
    /'[^']*'/,
    /\\[^\n]/,
    /"(?:[^"\\`$]|\\[^\n]|\$(?=[A-Za-z_]\w*(?![\w[])|"))*"/,
    /\$[A-Za-z_]\w*(?![\w[])/,
    // At the start of a word, # begins a comment, in which quotes are not interpreted.
    /(?<=[\w/.=-])#/,
    /[^\s'"\\`$#;&|<>()\p{Cc}]/u,
  ]
    .map(({ source }) => source)
    .join('|'),
  'uy',
);

/** A longer line exceeds the operating system's limit for one argument. */
const MAX_LINE_LENGTH = 128 * 1024;

/**
 * Splits a POSIX shell line into its simple commands, each with single spaces between its words.
 * Returns undefined if the line could run or write anything else: substitutions, subshells,
 * redirections, comments, line continuations and unterminated quotes.
 */
export function splitSimpleCommands(line: string): string[] | undefined {
  if (line.length > MAX_LINE_LENGTH || line.includes('\0')) return undefined;
  const commands = [''];
  for (TOKEN_PATTERN.lastIndex = 0; TOKEN_PATTERN.lastIndex < line.length;) {
    const token = TOKEN_PATTERN.exec(line);
    if (!token) return undefined;
    const { blank, quiet, separator } = token.groups ?? {};
    if (separator) commands.push('');
    else if (!quiet) commands[commands.length - 1] += blank ? ' ' : token[0];
  }
  return commands.map((command) => command.trim()).filter(Boolean);
}

import { type Env, escapeUnprintable } from '@skillyard/core/base';

/**
 * Prefixes Skillyard's colour codes until they are printed. Random, so that text from a skill
 * cannot forge one.
 */
const STYLE_SENTINEL = `\0${Math.random().toString(36).slice(2)}[`;
const STYLE_PATTERN = new RegExp(`${STYLE_SENTINEL.slice(0, -1)}\\[\\d+m`, 'g');
const STDIN = 0;
const STDOUT = 1;
const STDERR = 2;

function createStyler(openCode: number, closeCode: number): (text: string) => string {
  const [prefix, suffix] = [`${STYLE_SENTINEL}${openCode}m`, `${STYLE_SENTINEL}${closeCode}m`];
  return (text) => prefix + text + suffix;
}

/** Colour is used only on a terminal, and is never the only indicator of meaning. */
export const style = {
  bold: createStyler(1, 22),
  dim: createStyler(2, 22),
  red: createStyler(31, 39),
  green: createStyler(32, 39),
  yellow: createStyler(33, 39),
  magenta: createStyler(35, 39),
  cyan: createStyler(36, 39),
};

/**
 * Converts style sentinels to ANSI codes, or removes them, and sanitizes every other control
 * character.
 */
export function renderStyles(text: string, hasColor: boolean): string {
  if (!hasColor) return escapeUnprintable(text.replace(STYLE_PATTERN, ''));
  return text.split(STYLE_SENTINEL).map(escapeUnprintable).join('\x1b[');
}

/**
 * All output passes through this interface, so that text from a skill or package cannot control the
 * terminal.
 */
export interface Terminal {
  /** Prints `text` and a newline to stdout. */
  out(text: string): void;
  /** Prints `text` and a newline to stderr. */
  err(text: string): void;
  json(value: unknown): void;
  /** Writes binary `data` to stdout, which must not be a terminal. */
  bytes(data: Buffer): void;
  /** Shows a progress `message` until the next output. Does nothing without a terminal. */
  progress(message: string): void;
  /** Whether the user can be prompted. */
  isInteractive: boolean;
  /** The width of stdout, or undefined if it is not a terminal. */
  columns: number | undefined;
}

export function hasColor(env: Env, isTerminal: boolean | undefined): boolean {
  if (env.NO_COLOR) return false;
  return env.FORCE_COLOR ? env.FORCE_COLOR !== '0' : !!isTerminal && env.TERM !== 'dumb';
}

/** Standard input, output and error, by file descriptor. */
export interface StandardStreams {
  isTerminal(descriptor: number): boolean;
  write(descriptor: number, data: string | Buffer): void;
}

export function openTerminal(env: Env, { isTerminal, write }: StandardStreams): Terminal {
  const [isStdoutTerminal, isStderrTerminal] = [STDOUT, STDERR].map(isTerminal);
  let isShowingProgress = false;

  function print(descriptor: number, text: string): void {
    if (isShowingProgress) write(STDERR, '\r\x1b[K');
    isShowingProgress = false;
    write(descriptor, text);
  }

  return {
    out: (text) => print(STDOUT, `${renderStyles(text, hasColor(env, isStdoutTerminal))}\n`),
    err: (text) => print(STDERR, `${renderStyles(text, hasColor(env, isStderrTerminal))}\n`),
    json: (value) =>
      print(
        STDOUT,
        `${escapeUnprintable(JSON.stringify(value, null, isStdoutTerminal ? 2 : 0))}\n`,
      ),
    bytes: (data) => write(STDOUT, data),
    progress(message) {
      if (!isStderrTerminal || env.TERM === 'dumb') return;
      const line = escapeUnprintable(message.replace(/\s+/g, ' ')).slice(
        0,
        (process.stderr.columns || 80) - 1,
      );
      print(STDERR, renderStyles(style.dim(line), hasColor(env, true)));
      isShowingProgress = line !== '';
    },
    isInteractive: !!isStderrTerminal && !env.CI && isTerminal(STDIN),
    columns: isStdoutTerminal ? process.stdout.columns || 80 : undefined,
  };
}

import type { TextComponent } from '../../model/plugin.ts';

/** A token of a command's body, as Claude Code parses it. `text` is its source text. */
export type CommandToken = { text: string } & (
  | { type: 'text' | 'arguments' }
  /** `index` is zero-based. Claude Code leaves `text` unchanged if the argument is missing. */
  | { type: 'position'; index: number; isNamed: boolean; isInCode: boolean }
  | { type: 'file'; path: string }
  | { type: 'shell'; tokens: CommandToken[] }
);

const SHELL = /```!(?<block>[\s\S]*?)```|(?<!\S)!`(?<inline>[^`]+)`/;
const ARGUMENT =
  /(?<slash>\\)?\$(?:ARGUMENTS\[(?<listed>\d{1,9})\]|(?<all>ARGUMENTS)|(?<number>\d+)(?!\w|\.\d)|(?<word>[A-Za-z_]\w*))/;
const MENTION = /(?<!\S)@(?<path>[\w./~@+-]*\w)(?=[.,;:]?(?:\s|$))/;
const FENCE = /(?<fence>```)/;

const combinePatterns = (...patterns: RegExp[]) =>
  new RegExp(patterns.map((pattern) => pattern.source).join('|'), 'g');

function getArgumentNames({ header }: TextComponent): string[] {
  const names = [header.arguments].flat().filter((name) => typeof name === 'string');
  return names.flatMap((name) => name.match(/\S+/g) ?? []);
}

function tokenize(source: string, pattern: RegExp, names: readonly string[]): CommandToken[] {
  const tokens: CommandToken[] = [];
  let [end, pendingText, isInCode] = [0, '', false];

  /** Returns a string if Claude Code does not expand the match. */
  function parseMatch({ 0: text, groups = {} }: RegExpMatchArray): CommandToken | string {
    const { block, inline, slash, listed, all, number, word, path, fence } = groups;
    const command = block ?? inline;
    if (command !== undefined) {
      return {
        type: 'shell',
        text,
        tokens: tokenize(command.trim(), combinePatterns(ARGUMENT), names),
      };
    }
    if (fence) isInCode = !isInCode;
    // A bare `@name`, or one in code, is far more often a username or a decorator than a file.
    if (path && /[./]/.test(path) && !isInCode) return { type: 'file', text, path };
    const index = word ? names.indexOf(word) : Number(listed ?? number ?? -1);
    if (!all && index < 0) return text;
    if (slash) return text.slice(1);
    if (all) return { type: 'arguments', text };
    // `$150` is a price: an index above 9 is not treated as an argument.
    if (number && index > 9) return text;
    return { type: 'position', text, index, isNamed: Boolean(word), isInCode };
  }

  for (const match of source.matchAll(pattern)) {
    pendingText += source.slice(end, match.index);
    end = match.index + match[0].length;
    const token = parseMatch(match);
    if (typeof token === 'string') {
      pendingText += token;
    } else {
      tokens.push({ type: 'text', text: pendingText }, token);
      pendingText = '';
    }
  }
  return [...tokens, { type: 'text', text: pendingText + source.slice(end) }];
}

/** Tokenizes a command's body into text, arguments, file attachments and inline commands. */
export function tokenizeCommand(component: TextComponent): CommandToken[] {
  return tokenize(
    component.body,
    combinePatterns(SHELL, ARGUMENT, MENTION, FENCE),
    getArgumentNames(component),
  );
}

/**
 * Replaces inline commands and file attachments with instructions for the model to run or read
 * them. The user's permission rules apply to the model's tools, but not to an agent's attachments.
 */
export function delegateToModel(tokens: readonly CommandToken[]): CommandToken[] {
  return tokens.flatMap((token): CommandToken[] => {
    if (token.type === 'file') return [{ type: 'text', text: `\`${token.path}\` (read it first)` }];
    if (token.type !== 'shell') return [token];
    const [prefix, suffix] = token.text.startsWith('!')
      ? ['(run `', '` first, and use its output here)']
      : ['Run this first, and use its output here:\n\n```sh\n', '\n```'];
    return [{ type: 'text', text: prefix }, ...token.tokens, { type: 'text', text: suffix }];
  });
}

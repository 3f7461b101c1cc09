// Renders commands for agents other than Claude Code. `allowed-tools` is dropped, so their default
// permission prompts apply.
import { stringify } from 'smol-toml';
import type { Rejection, TextComponent } from '../../model/plugin.ts';
import { type CommandToken, delegateToModel, tokenizeCommand } from './command-tokens.ts';
import { getUnknownKeyRejection } from './header-limits.ts';
import { renderMarkdownFile } from './markdown-file.ts';
import { appendNotes, createTextEscaper } from './text-escaper.ts';
import { listDeniedTools } from './tool-limits.ts';

const POSITIONAL_ARGUMENTS_NOTE =
  'Above, a dollar sign with a number stands for the argument at that place, counted from 0, if there is one.';

/** Returns a rejection if only Claude Code can enforce the command's limits. */
export function getCommandLimitRejection(component: TextComponent): Rejection | undefined {
  const { context, agent = 'general-purpose' } = component.header;
  return listDeniedTools(component).length > 0 || (context && agent !== 'general-purpose')
    ? { rejection: "it has no way to limit a command's tools" }
    : getUnknownKeyRejection(component);
}

export function getCommandRejection(component: TextComponent): Rejection | undefined {
  const { 'user-invocable': userInvocable = 'true' } = component.header;
  return /^(?:true|yes|on|1)$/i.test(String(userInvocable))
    ? getCommandLimitRejection(component)
    : { rejection: 'it has no commands that only the model may start' };
}

const hasTokenType = (tokens: readonly CommandToken[], type: CommandToken['type']) =>
  tokens.some((token) => token.type === type);

/** Formats a token for which the agent has no placeholder. `POSITIONAL_ARGUMENTS_NOTE` explains positional tokens. */
const formatTokenAsText = (token: CommandToken) =>
  token.type === 'position' ? `$${token.index}` : token.text;

/**
 * Joins `tokens`. `formatNativeToken` returns a token's native syntax, if the agent has one. The text between
 * native tokens is escaped as one string, so that two adjacent tokens cannot form a sigil.
 */
function renderTokens(
  tokens: readonly CommandToken[],
  formatNativeToken: (token: CommandToken) => string | undefined,
  escapeText: (text: string) => string,
): string {
  let [output, pendingText] = ['', ''];
  for (const token of tokens) {
    const nativeText = formatNativeToken(token);
    if (nativeText === undefined) pendingText += formatTokenAsText(token);
    else [output, pendingText] = [output + escapeText(pendingText) + nativeText, ''];
  }
  return output + escapeText(`${pendingText.trimEnd()}\n`);
}

/**
 * Gemini CLI prompts before it runs `!{...}`. It ends the command at a brace, and substitutes
 * quoted arguments.
 */
const isGeminiShellToken = (token: CommandToken) =>
  token.type === 'shell' && token.tokens.length === 1 && !/[{}]/.test(token.text);

export function renderGeminiCommand(component: TextComponent): string {
  const tokens = tokenizeCommand(component).flatMap((token) =>
    isGeminiShellToken(token) ? [token] : delegateToModel([token]),
  );
  // A sigil at the end of a string would combine with the opening brace of `{{args}}`.
  const { escapeText, getNotes } = createTextEscaper(/[!@](?=\{|$)|\{(?=\{args\}\})/g);
  function formatNativeToken(token: CommandToken) {
    if (token.type === 'shell') return `!{${token.tokens[0]?.text}}`;
    return token.type === 'arguments' ? '{{args}}' : undefined;
  }
  const text = renderTokens(tokens, formatNativeToken, escapeText);
  const positionNotes = hasTokenType(tokens, 'position')
    ? [`${POSITIONAL_ARGUMENTS_NOTE} The arguments: {{args}}`]
    : [];
  return stringify({
    description: component.description,
    prompt: appendNotes(text, [...getNotes(), ...positionNotes]),
  });
}

/**
 * Syntax that OpenCode expands and Claude Code does not: a placeholder, and any inline command (run
 * without a prompt, even despite the user's `deny`). A trailing sigil could combine with another
 * across an empty argument.
 */
const OPENCODE_SIGILS = /\$(?=\d|ARGUMENTS|$)|!(?=`|$)/g;
/** OpenCode 1 attaches the path after each match, even despite the user's `deny`. */
const OPENCODE_MENTIONS = /(?<![\w`])@/g;

/**
 * OpenCode deletes a placeholder that has no argument, which would break a script's `$1`. So its
 * placeholders are used only if the body references the first argument, and none is in code.
 */
const canUseOpencodePlaceholders = (tokens: readonly CommandToken[]) =>
  tokens.some((token) => token.type === 'position' && token.index === 0) &&
  tokens.every(
    (token, index) =>
      token.type !== 'position' || !(token.isInCode || /^\d/.test(tokens[index + 1]?.text ?? '')),
  );

export function renderOpencodeCommand(component: TextComponent): string {
  const tokens = delegateToModel(tokenizeCommand(component));
  const { escapeText, getNotes } = createTextEscaper(OPENCODE_SIGILS, OPENCODE_MENTIONS);
  const usesNativePlaceholders = canUseOpencodePlaceholders(tokens);
  function formatNativeToken(token: CommandToken) {
    if (token.type === 'position' && usesNativePlaceholders) return `$${token.index + 1}`;
    return token.type === 'arguments' ? '$ARGUMENTS' : undefined;
  }
  const text = renderTokens(tokens, formatNativeToken, escapeText);
  // The highest placeholder captures all remaining arguments, so it must not be one from the body.
  const trailer = usesNativePlaceholders
    ? '$999'
    : `${POSITIONAL_ARGUMENTS_NOTE} The arguments: $ARGUMENTS`;
  const body = appendNotes(text, [
    ...getNotes(),
    ...(hasTokenType(tokens, 'position') ? [trailer] : []),
  ]);
  return renderMarkdownFile({ description: component.description }, body);
}

/** In pi, `${n:-text}` expands to `text` if argument n is missing. This also escapes a dollar sign. */
const formatPlaceholderWithDefault = (position: number, text: string) => `\${${position}:-${text}}`;

function getArgumentHint({ header: { 'argument-hint': hint } }: TextComponent): string | undefined {
  if (typeof hint === 'string') return hint;
  // YAML reads `[file]` as a list.
  const isList = Array.isArray(hint) && hint.every((item) => typeof item === 'string');
  return isList ? `[${hint.join(', ')}]` : undefined;
}

export function renderPiCommand(component: TextComponent): string {
  const tokens = delegateToModel(tokenizeCommand(component));
  function formatNativeToken(token: CommandToken) {
    if (token.type === 'position')
      return formatPlaceholderWithDefault(token.index + 1, token.isNamed ? '' : token.text);
    return token.type === 'arguments' ? '$ARGUMENTS' : undefined;
  }
  const text = renderTokens(tokens, formatNativeToken, (pendingText) =>
    pendingText.replace(/\$(?=\{?(?:[\d@]|ARGUMENTS))/g, () =>
      formatPlaceholderWithDefault(999, '$'),
    ),
  );
  return renderMarkdownFile(
    { description: component.description, 'argument-hint': getArgumentHint(component) },
    // pi drops arguments that have no placeholder, whereas Claude Code appends them.
    appendNotes(text, hasTokenType(tokens, 'arguments') ? [] : ['$ARGUMENTS']),
  );
}

/** Cline attaches the file of any `@word`, and elsewhere one whose path starts with `.`, `~` or `/`. */
const CLINE_MENTIONS = /(?<!\S)@(?=\S)|@(?="?(?:\.{1,2}|~)?\/)/g;

/** Cline has no placeholders. It appends the user's input. */
export function renderClineCommand(component: TextComponent): string {
  const tokens = delegateToModel(tokenizeCommand(component));
  const { escapeText, getNotes } = createTextEscaper(undefined, CLINE_MENTIONS);
  const text = renderTokens(tokens, () => undefined, escapeText);
  const argumentNotes = [
    ...(hasTokenType(tokens, 'position') ? [POSITIONAL_ARGUMENTS_NOTE] : []),
    ...(hasTokenType(tokens, 'arguments')
      ? ['Above, $ARGUMENTS stands for all the arguments.']
      : []),
  ];
  if (argumentNotes.length > 0) argumentNotes.push('The arguments, if any:');
  return renderMarkdownFile(
    { description: component.description },
    appendNotes(text, [...getNotes(), ...argumentNotes]),
  );
}

// A skill's script must run without dependencies, so this module parses the YAML subset that
// Compose files use. Scalars stay strings. Unsupported syntax is an error.
import { joinBlock, unquote } from './yaml-scalars.mjs';

const QUOTED_SCALAR = /"(?:[^"\\]|\\[\s\S])*"|'(?:[^']|'')*'/y;
const KEY = /("(?:[^"\\\n]|\\.)*"|'(?:[^'\n]|'')*'|[^\s"'[{&*!|>#](?:(?!\s#).)*?)[ \t]*:(?=\s|$)/y;
const PLAIN_SCALAR = /(?:[^\s:#]|:(?=\S)|(?<=\S)#|[ \t]+(?=[^\s#]))+/y;
const PLAIN_FLOW_SCALAR =
  /(?:[^\s:#,[\]{}]|:(?=[^\s,[\]{}])|(?<=\S)#|\s+(?=[^\s#,[\]{}:]|:[^\s,[\]{}]))+/y;
const DASH = /-(?=\s|$)/y;
const DOCUMENT_MARKER = /(?<=^|\n)(?:---|\.\.\.)(?=\s|$)/y;

/**
 * A value tagged `!reset` or `!override`, which replaces the earlier value instead of merging with
 * it.
 */
export class Replacement {
  /** @param {unknown} value */
  constructor(value) {
    this.value = value;
  }
}

/**
 * @param {string} source
 * @param {string} label The file's name, for errors.
 * @returns {unknown[]} Its documents.
 */
export function parseYaml(source, label) {
  const text = source.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
  const anchors = new Map();
  let offset = 0;

  /** @type {(reason: string) => never} */
  const throwParseError = (reason) => {
    throw new Error(`${label}:${text.slice(0, offset).split('\n').length}: ${reason}`);
  };
  /** @param {RegExp} pattern */
  const peek = (pattern) => Object.assign(pattern, { lastIndex: offset }).exec(text);
  /** @param {RegExp} pattern */
  const consume = (pattern) => {
    const match = peek(pattern);
    offset += match?.[0].length ?? 0;
    return match;
  };
  const skipWhitespace = () => consume(/(?:\s+|#.*)*/y);
  const getColumn = () => (offset === 0 ? 0 : offset - text.lastIndexOf('\n', offset - 1) - 1);

  function isAtLineStart() {
    const linePrefix = text.slice(offset - getColumn(), offset);
    if (/^ *\t\s*$/.test(linePrefix)) throwParseError('YAML is indented with spaces, not tabs');
    return linePrefix.trim() === '';
  }

  /** @param {number} indent The block ends if the next token is indented by at most this much. */
  function isBlockEnd(indent) {
    skipWhitespace();
    return (
      offset >= text.length ||
      peek(DOCUMENT_MARKER) !== null ||
      (isAtLineStart() && getColumn() <= indent)
    );
  }

  /** @param {() => unknown} parseValue Parses the value that follows any anchor and tag. */
  function withProperties(parseValue) {
    const properties = consume(/(?:[&!][^\s,[\]{}]*[ \t]*)*/y)?.[0].split(/\s+/) ?? [];
    if (properties[0] && peek(KEY)) throwParseError('an anchor or tag on a key is not supported');
    let value = parseValue();
    for (const property of properties) {
      if (property === '!reset') value = new Replacement(null);
      else if (property === '!override') value = new Replacement(value);
      else if (/^![^!]/.test(property)) throwParseError(`the tag ${property} is not supported`);
    }
    for (const property of properties)
      if (property[0] === '&') anchors.set(property.slice(1), value);
    return value;
  }

  /** @type {(indent: number, isAfterKey?: boolean) => unknown} */
  function parseBlock(indent, isAfterKey = false) {
    // A sequence may have the same indentation as its key.
    const isEmpty = () =>
      isBlockEnd(indent) && !(isAfterKey && getColumn() === indent && peek(DASH));
    if (isEmpty()) return null;
    return withProperties(() => {
      if (isEmpty()) return null;
      if (peek(/[?@`%](?<!\?(?=\S))/y))
        throwParseError(`a value cannot start with ${text[offset]}; quote it`);
      if (!peek(DASH) && !peek(KEY))
        return peek(/[|>]/y) ? parseBlockScalar(indent) : parseInline(indent);
      if (isAfterKey && !isAtLineStart())
        throwParseError('put this value in quotes, or on its own line');
      return peek(DASH) ? parseSequence(getColumn()) : parseMapping(getColumn());
    });
  }

  /** @param {number} indent */
  function hasNextEntry(indent) {
    if (isBlockEnd(indent - 1)) return false;
    return (
      (isAtLineStart() && getColumn() === indent) ||
      throwParseError('the indentation does not match the preceding lines')
    );
  }

  /** @param {number} indent */
  function parseSequence(indent) {
    const items = [];
    while (consume(DASH)) {
      items.push(parseBlock(indent));
      if (!hasNextEntry(indent)) break;
    }
    return items;
  }

  /** @param {number} indent */
  function parseMapping(indent) {
    const entries = new Map();
    do {
      const key = unquote(consume(KEY)?.[1] ?? throwParseError('expected "key: value"'));
      if (entries.has(key)) throwParseError(`"${key}" is set twice`);
      entries.set(key, parseBlock(indent, true));
    } while (hasNextEntry(indent));
    return withMerges(entries);
  }

  /** @param {Map<string, unknown>} entries */
  function withMerges(entries) {
    const bases = entries.has('<<') ? [entries.get('<<')].flat().reverse() : [];
    entries.delete('<<');
    const inherited = bases.flatMap((base) =>
      base instanceof Map
        ? [...base]
        : throwParseError('<< takes a mapping, or a list of mappings'),
    );
    return new Map([...inherited, ...entries]);
  }

  /** @param {number} indent */
  function parseBlockScalar(indent) {
    const header =
      consume(/([|>][1-9+-]{0,2})[ \t]*(?:#.*)?(?=\n|$)/y)?.[1] ??
      throwParseError('text after | or >');
    const explicitIndent = /\d/.exec(header)?.[0];
    const detectedIndent = explicitIndent
      ? indent + Number(explicitIndent)
      : (peek(/\s*\n( *)\S/y)?.[1]?.length ?? 0);
    const depth = Math.max(detectedIndent, indent + 1);
    const lines =
      consume(new RegExp(`(?:\\n(?: {${depth}}.*| *(?=\\n)))*`, 'y'))?.[0].split('\n') ?? [];
    return joinBlock(
      header,
      lines.slice(1).map((line) => line.slice(depth)),
    );
  }

  /** @type {(indent?: number) => unknown} `indent` is undefined inside a flow collection. */
  function parseInline(indent) {
    const alias = consume(/\*([^\s,[\]{}]+)/y)?.[1];
    if (alias)
      return anchors.has(alias)
        ? anchors.get(alias)
        : throwParseError(`there is no anchor &${alias}`);
    if (consume(/\[/y))
      return parseFlowItems(/]/y).map((item) => (item.length > 1 ? toMap([item]) : item[0]));
    if (consume(/\{/y)) return toMap(parseFlowItems(/}/y));
    if (peek(/["']/y))
      return unquote(consume(QUOTED_SCALAR)?.[0] ?? throwParseError('this quote is never closed'));
    let rawScalar = consume(indent === undefined ? PLAIN_FLOW_SCALAR : PLAIN_SCALAR)?.[0] ?? '';
    const nextLine = new RegExp(`\\s*\\n {${Math.max(1, (indent ?? 0) + 1)},}(?=[^\\s#])`, 'y');
    while (indent !== undefined && peek(nextLine))
      rawScalar += `${consume(nextLine)}${consume(PLAIN_SCALAR) ?? ''}`;
    return /^(?:~|null|Null|NULL|)$/.test(rawScalar) ? null : unquote(rawScalar);
  }

  /** @param {unknown[][]} pairs */
  function toMap(pairs) {
    return withMerges(new Map(pairs.map(([key, value]) => [String(key), value ?? null])));
  }

  /** @param {RegExp} closingPattern */
  function parseFlowItems(closingPattern) {
    const parseItem = () => {
      skipWhitespace();
      const value = peek(/[&!]/y) ? withProperties(parseInline) : parseInline();
      skipWhitespace();
      return value;
    };
    const items = [];
    for (skipWhitespace(); !consume(closingPattern); skipWhitespace()) {
      const keyOrValue = parseItem();
      items.push(consume(/:/y) ? [keyOrValue, parseItem()] : [keyOrValue]);
      if (!consume(/,/y) && !peek(closingPattern))
        throwParseError(`expected a comma or ${closingPattern.source}`);
    }
    return items;
  }

  const documents = [];
  while (offset < text.length) {
    skipWhitespace();
    if (consume(DOCUMENT_MARKER) || consume(/%.*/y)) continue;
    documents.push(parseBlock(-1));
    if (!isBlockEnd(-1)) throwParseError('the indentation does not match the preceding lines');
  }
  return documents.filter((document) => document !== null);
}

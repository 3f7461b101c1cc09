// Agents parse a header with different YAML libraries and recovery rules. A declaration counts if
// any of them could read it, and its removal must hold for all of them.
import { isJsonEqual, isRecord } from '../../base/collections.ts';
import { DECLARATION_KINDS, type DeclarationKind } from '../../model/capabilities.ts';
import { escapeAmbiguousCharacters } from './escape-yaml.ts';
import { describeHooks } from './find-capabilities.ts';
import { readHeader } from './header.ts';
import { describeServers } from './mcp-servers.ts';

export interface Declaration {
  kind: DeclarationKind;
  /** The commands that it starts, in the format of `Capabilities`. */
  commands: string[];
}

interface HeaderDeclaration extends Declaration {
  /** Absent for lines that `readHeader` does not parse as a key. */
  entry?: [key: string, value: unknown];
  /** The range of header lines; `end` is exclusive. Absent for a merged, escaped or flow-style key. */
  range?: { start: number; end: number };
}

/** Keyed by the header key in lower case, without separators. */
const KINDS_BY_KEY = new Map<string, DeclarationKind>([
  ['hooks', 'hooks'],
  ['mcp', 'servers'],
  ['mcpservers', 'servers'],
]);
/** Claude Code converts a sequence that is used as a key to a string, so it may be any key. */
const COLLECTION_KEY = /^[[*&!]/;
const HEADER = /^(\s*---[^\r\n]*(?:\r\n?|\n))(.*?)((?<=[\r\n])---.*|$)/s;
/** Matches any spelling of a kind's keys, and the escapes that could encode one. */
const POSSIBLE_KEYS: Record<DeclarationKind, RegExp> = {
  hooks: /h[-_]*o[-_]*o[-_]*k[-_]*s|\\[xu\r\n]/i,
  servers: /m[-_]*c[-_]*p|\\[xu\r\n]/i,
};
/**
 * An unindented line that all parsers read identically: a literal key, a list item or a closing
 * bracket.
 */
const SIMPLE_LINE = /^\s*(?:(["']?)[\p{L}\w$][\p{L}\w ./-]*\1[ \t]*:|-\s|[\]}]\s*$)/u;
/** Claude Code ends a header at `---` inside a line, and parsers differ on these line breaks. */
const AMBIGUOUS_SYNTAX = /---|[\x85\u2028\u2029]|\r(?!\n)/;

const getKind = (key: string) => KINDS_BY_KEY.get(key.toLowerCase().replace(/[^\p{L}\d]/gu, ''));

/**
 * Undefined if `text` has no header, or one that cannot declare `kinds`. Lines keep their line
 * endings.
 */
function splitHeader(text: string, kinds: readonly DeclarationKind[]) {
  const [, opening = '', header = '', tail = ''] = HEADER.exec(text) ?? [];
  if (!kinds.some((kind) => POSSIBLE_KEYS[kind].test(header))) return undefined;
  return { opening, lines: header.split(/(?<=\n|\r(?!\n))/), tail };
}

/** Applies YAML's `<<`, which `readHeader` returns as an ordinary key. */
function applyMergeKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(applyMergeKeys);
  if (!isRecord(value)) return value;
  const { '<<': merged, ...entries } = value;
  return Object.fromEntries([
    ...[applyMergeKeys(merged)].flat().filter(isRecord).reverse().flatMap(Object.entries),
    ...Object.entries(entries).map(([key, nestedValue]) => [key, applyMergeKeys(nestedValue)]),
  ]);
}

function describeValue(kind: DeclarationKind, value: unknown): string[] {
  if (kind === 'hooks') return describeHooks(value);
  if (typeof value !== 'string') return describeServers(value);
  return /\b(?:command|url)\W*:/.test(value) ? [value.replace(/\s+/g, ' ')] : [];
}

const getIndent = (line = '') => line.search(/\S/);
const isContent = (line: string) => /^\s*[^\s#]/.test(line);

/** Whether a top-level key may be an alias, a merge, a collection or part of a flow mapping. */
function hasComplexKeys(lines: readonly string[]): boolean {
  const contentLines = lines.filter(isContent);
  const topIndent = getIndent(contentLines[0]);
  return contentLines.some((line) => getIndent(line) <= topIndent && !SIMPLE_LINE.test(line));
}

/** Finds top-level keys by indentation alone, so it also works on invalid YAML. */
function* findKeyRanges(lines: readonly string[]) {
  const topIndent = getIndent(lines.find(isContent));
  for (const [start, line] of lines.entries()) {
    const [prefix = '', key = ''] = /^\s*(?:\?\s+)?["']?(\w[\w-]*)["']?\s*(?::|$)/.exec(line) ?? [];
    const kind = getKind(key);
    if (!kind || getIndent(line) > topIndent) continue;
    let end = start + 1;
    for (let index = end; index < lines.length; index++) {
      const nextLine = lines[index] ?? '';
      if (!isContent(nextLine)) continue;
      if (getIndent(nextLine) <= topIndent && !/^\s*[-:\]}]/.test(nextLine)) break;
      end = index + 1;
    }
    const text = lines.slice(start, end).join('\n').slice(prefix.length).trim();
    yield { kind, key, text, range: { start, end } };
  }
}

function parseHeader(rawLines: readonly string[]) {
  const lines = rawLines.map((line) => line.replace(/[\r\n]+$/, ''));
  const header = readHeader(lines);
  const values = applyMergeKeys(header.values) as Record<string, unknown>;
  const declarations = Object.entries(values).flatMap((entry) => {
    const [key, value] = entry;
    const kinds = COLLECTION_KEY.test(key) ? DECLARATION_KINDS : [getKind(key) ?? []].flat();
    return kinds.map(
      (kind): HeaderDeclaration => ({ kind, entry, commands: describeValue(kind, value) }),
    );
  });
  for (const { kind, key, text, range } of findKeyRanges(lines)) {
    const parsedDeclaration = declarations.find(({ entry, range }) => entry?.[0] === key && !range);
    if (parsedDeclaration) parsedDeclaration.range = range;
    else declarations.push({ kind, range, commands: describeValue(kind, text) });
  }
  const isValid = header.repairs.length === 0;
  return {
    values,
    isValid,
    // An invalid header is repaired first, and the result is then checked again.
    isAmbiguous: AMBIGUOUS_SYNTAX.test(rawLines.join('')) || (isValid && hasComplexKeys(lines)),
    declarations: declarations.filter(({ commands }) => commands.length > 0),
  };
}

/**
 * Returns the hooks and MCP servers that the header of the SKILL.md `text` declares, in any
 * spelling.
 */
export function findHeaderDeclarations(text: string): Declaration[] {
  const header = splitHeader(text, DECLARATION_KINDS);
  return header ? parseHeader(header.lines).declarations : [];
}

/**
 * Returns the SKILL.md `text` without its declarations of `kinds`. Other lines keep their bytes if
 * the result is unambiguous; otherwise the header is serialized again.
 */
export function removeHeaderDeclarations(text: string, kinds: readonly DeclarationKind[]): string {
  const header = splitHeader(text, kinds);
  if (!header) return text;
  const { opening, lines, tail } = header;
  const isRemoved = ({ kind }: Declaration) => kinds.includes(kind);
  const { values, declarations, isAmbiguous } = parseHeader(lines);
  const removedDeclarations = declarations.filter(isRemoved);
  if (removedDeclarations.length === 0 && !isAmbiguous) return text;

  const remainingLines = lines.filter(
    (_, index) =>
      !removedDeclarations.some(({ range }) => range && index >= range.start && index < range.end),
  );
  const remaining = parseHeader(remainingLines);
  // Lines that are not parsed as a key become part of the value before them.
  const isParsed = removedDeclarations.every(({ entry }) => entry);
  const expectedValues = omitDeclarations(
    isParsed ? values : { ...values, ...remaining.values },
    removedDeclarations,
  );
  const isUnambiguous =
    remaining.isValid &&
    !remaining.isAmbiguous &&
    !remaining.declarations.some(isRemoved) &&
    isJsonEqual(remaining.values, expectedValues);
  if (isUnambiguous) return opening + remainingLines.join('') + tail;
  const safeValues = omitDeclarations(expectedValues, remaining.declarations.filter(isRemoved));
  return `---\n${serializeHeader(safeValues)}---\n${tail.replace(/^.*(?:\r\n?|\n)?/, '')}`;
}

/** Also omits the anchored mappings that `declarations` were aliases of. */
function omitDeclarations(
  values: Record<string, unknown>,
  declarations: readonly HeaderDeclaration[],
): Record<string, unknown> {
  const entries = new Map(declarations.flatMap(({ entry }) => (entry ? [entry] : [])));
  const mappings = [...entries.values()].filter(isRecord);
  const remaining = Object.fromEntries(Object.entries(values).filter(([key]) => !entries.has(key)));
  return JSON.parse(JSON.stringify(remaining), (key, value) =>
    key && mappings.some((mapping) => isJsonEqual(mapping, value)) ? undefined : value,
  );
}

/** Writes each value as JSON on one line, which all YAML parsers read identically. */
function serializeHeader(values: Record<string, unknown>): string {
  const lines = Object.entries(values).map(([key, value]) => {
    const isBoolean =
      key !== 'name' && key !== 'description' && /^(?:true|false)$/.test(`${value}`);
    const json = isBoolean ? value : JSON.stringify(value, restoreHookOptionType);
    return `${/^[a-z][\w-]*$/i.test(key) ? key : JSON.stringify(key)}: ${json}\n`;
  });
  return escapeAmbiguousCharacters(lines.join(''));
}

/** `readHeader` returns every scalar as a string, and Claude Code validates these options' types. */
function restoreHookOptionType(key: string, value: unknown): unknown {
  const isTyped = /^(?:timeout|once|async)$/.test(key) && typeof value === 'string';
  return isTyped && /^(?:true|false|[1-9]\d*)$/.test(value) ? JSON.parse(value) : value;
}

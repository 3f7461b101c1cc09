import { getOwnProperty } from '../../base/collections.ts';
import { readYamlMapping, writeYamlMapping } from './yaml-values.ts';

/** A top-level key and its line range; `end` is exclusive. */
export interface HeaderEntry {
  key: string;
  start: number;
  end: number;
}

/** Lines that a strict YAML parser would reject or misparse, and valid lines to replace them. */
export interface HeaderRepair {
  start: number;
  end: number;
  replacement: string[];
  message: string;
}

export interface Header {
  values: Record<string, unknown>;
  entries: HeaderEntry[];
  repairs: HeaderRepair[];
}

const TEXT_KEYS = new Set(['name', 'description', 'title', 'license', 'compatibility']);
const KNOWN_KEYS = new Set([...TEXT_KEYS, 'metadata', 'allowed-tools']);
const KEY_LINE = /^([ \t]*)(["']?)([\p{L}\w$][\p{L}\w ./-]{0,99}?)\2[ \t]{0,9}:(.*)$/su;
/** A line that YAML can only parse as one key with the rest of the line as its value. */
const PLAIN_LINE =
  /^([a-z][a-z_-]{0,99}): (\w(?:[^:#\t\x7f-\x9f\u2028\u2029\ufeff]|:(?=\S)|(?<=\S)#)*)$/;
/** Like `PLAIN_LINE`, for a quoted value whose only escape is a doubled apostrophe. */
const QUOTED_LINE =
  /^([a-z][a-z_-]{0,99}): (?:'((?:[^'\p{Cc}\u2028\u2029\ufeff]|'')*)'|"([^"\\\p{Cc}\u2028\u2029\ufeff]*)") *$/u;

interface ScannedEntry extends HeaderEntry {
  /** The key as written. `key` is its lower-case form if that is a known key. */
  rawKey: string;
  /** The text after the colon on the key's line. */
  inlineValue: string;
  /** Whether other parsers would miss the key: wrong case or indent, or no space after the colon. */
  isKeyMalformed: boolean;
}

/**
 * Parses a header leniently. A value that YAML would reject or drop is kept as a string, with a
 * repair.
 */
export function readHeader(lines: readonly string[]): Header {
  return parseSimpleHeader(lines) ?? parseHeaderWithRecovery(lines);
}

/**
 * A fast path for the common header of a few `key: text` lines, on which the YAML parser is ten
 * times slower.
 */
function parseSimpleHeader(lines: readonly string[]): Header | undefined {
  const header: Header = { values: {}, entries: [], repairs: [] };
  for (const [start, line] of lines.entries()) {
    const plainMatch = PLAIN_LINE.exec(line);
    const [, key, text, doubleQuotedText] = plainMatch ?? QUOTED_LINE.exec(line) ?? [];
    if (!key || key in header.values) return undefined;
    header.values[key] = plainMatch
      ? text?.replace(/(?<! ) +$/, '')
      : (doubleQuotedText ?? text?.replaceAll("''", "'"));
    header.entries.push({ key, start, end: start + 1 });
  }
  return header;
}

function parseHeaderWithRecovery(lines: readonly string[]): Header {
  const parsedMapping = readYamlMapping(lines.join('\n'));
  const { scannedEntries, linesWithoutKey } = splitEntries(lines, parsedMapping);
  const values = new Map(Object.entries(parsedMapping ?? {}));
  const entries: HeaderEntry[] = [];
  const repairs: HeaderRepair[] = [];
  const commentOutLines = (start: number, end: number, message: string) =>
    repairs.push({
      start,
      end,
      message,
      replacement: lines.slice(start, end).map((line) => `# ${line}`),
    });

  for (const start of parsedMapping ? [] : linesWithoutKey) {
    commentOutLines(
      start,
      start + 1,
      `"${lines[start]?.trim()}" belongs to no key and is not read.`,
    );
  }
  const seenKeys = new Set<string>();
  for (const entry of scannedEntries) {
    const { key, start, end, inlineValue, isKeyMalformed } = entry;
    if (entry.rawKey !== key) values.delete(entry.rawKey);
    if (seenKeys.has(key)) {
      commentOutLines(start, end, `"${key}" is set twice; the first is used.`);
      continue;
    }
    seenKeys.add(key);
    entries.push({ key, start, end });
    const continuationLines = lines.slice(start + 1, end);
    const correctedLines = [`${key}: ${inlineValue}`.trimEnd(), ...continuationLines];
    const value =
      parsedMapping && !isKeyMalformed
        ? getOwnProperty(parsedMapping, key)
        : readEntry(correctedLines, key);
    if (value === undefined || isLossyParse(entry, value, lines)) {
      const text = joinRawValue(inlineValue, continuationLines, TEXT_KEYS.has(key));
      values.set(key, text);
      const message = `YAML cannot parse "${key}" as written, so it is read as a string. Put it in quotes.`;
      repairs.push({ start, end, message, replacement: [`${key}: ${JSON.stringify(text)}`] });
      continue;
    }
    values.set(key, value);
    if (isKeyMalformed) {
      repairs.push({
        start,
        end,
        replacement: correctedLines,
        message: `Start this line with "${key}: ".`,
      });
    }
  }
  const recoveredValues = Object.fromEntries(values);
  if (!parsedMapping && repairs.length === 0 && entries.length > 0) {
    const message = 'This header is not valid YAML, so each key is parsed separately.';
    repairs.push({
      start: 0,
      end: lines.length,
      replacement: writeYamlMapping(recoveredValues),
      message,
    });
  }
  return { values: recoveredValues, entries, repairs };
}

/**
 * Parses the lines of `key` in isolation. Undefined if YAML would assign some of them to another
 * key.
 */
function readEntry(lines: readonly string[], key: string): unknown {
  const mapping = readYamlMapping(lines.join('\n')) ?? {};
  return Object.keys(mapping).length === 1 ? getOwnProperty(mapping, key) : undefined;
}

/** Valid YAML can still drop text: ` #12` is a comment, `&x` an anchor, `[beta]` a list. */
function isLossyParse(
  { key, inlineValue, start, end }: ScannedEntry,
  value: unknown,
  lines: readonly string[],
) {
  const isText = TEXT_KEYS.has(key);
  if (typeof value !== 'string') return isText && value !== null;
  if (/^["'|>]/.test(inlineValue)) return false;
  if (isText && /^[&!]/.test(inlineValue) && !lines.some((line) => /:\s+\*\S/.test(line)))
    return true;
  const isProse = key === 'description' || key === 'title';
  const rawValue = inlineValue ? [inlineValue, ...lines.slice(start + 1, end)].join(' ') : '';
  return (isProse ? /(?:^|\s)#/ : /(?:^|\s)#\S/).test(rawValue);
}

/**
 * Returns the raw text of a value that YAML cannot parse. With `isProse`, lines are joined with
 * spaces.
 */
function joinRawValue(
  inlineValue: string,
  continuationLines: readonly string[],
  isProse: boolean,
): string {
  if (!isProse) return [inlineValue, ...continuationLines].join('\n').trim();
  const segments = [/^[|>][+-]?$/.test(inlineValue) ? '' : inlineValue, ...continuationLines];
  return segments
    .map((segment) => segment.trim())
    .filter(Boolean)
    .join(' ');
}

/** Groups lines by top-level key. `parsedMapping` is the parsed header, if it is valid YAML. */
function splitEntries(lines: readonly string[], parsedMapping: Header['values'] | undefined) {
  const isValid = parsedMapping !== undefined;
  const scannedEntries: ScannedEntry[] = [];
  const linesWithoutKey: number[] = [];
  const topIndent = isValid
    ? lines.find((line) => /^\s*[^\s#]/.test(line))?.match(/^\s*/)?.[0]
    : '';
  for (const [start, line] of lines.entries()) {
    if (line.trim() === '' || line.startsWith('#')) continue;
    const lastEntry = scannedEntries.at(-1);
    const [, indent = '', , rawKey = '', textAfterColon = ''] = KEY_LINE.exec(line) ?? [];
    const lowerCaseKey = rawKey.toLowerCase();
    // `Name` is read as `name`, unless the header also has `name`.
    const isKnown =
      KNOWN_KEYS.has(lowerCaseKey) &&
      (lowerCaseKey === rawKey || getOwnProperty(parsedMapping, lowerCaseKey) === undefined);
    const hasSpaceAfterColon = /^(?:[ \t]|$)/.test(textAfterColon);
    // In invalid YAML, an indented known key after a one-line value was indented by accident.
    const isAccidentalIndent =
      !isValid && isKnown && (!lastEntry || /^[^|>]/.test(lastEntry.inlineValue));
    if (
      rawKey &&
      (indent === topIndent || isAccidentalIndent) &&
      (hasSpaceAfterColon || (isKnown && !isValid))
    ) {
      const key = isKnown ? lowerCaseKey : rawKey;
      const isKeyMalformed = key !== rawKey || indent !== topIndent || !hasSpaceAfterColon;
      scannedEntries.push({
        key,
        rawKey,
        start,
        end: start + 1,
        inlineValue: textAfterColon.trim(),
        isKeyMalformed,
      });
    } else if (
      lastEntry &&
      (/^[ \t]/.test(line) || (!isValid && lastEntry.key !== 'name') || line[0] === '-')
    ) {
      if (!/^\s+#/.test(line) || /^(?:[|>]|$)/.test(lastEntry.inlineValue))
        lastEntry.end = start + 1;
    } else linesWithoutKey.push(start);
  }
  return { scannedEntries, linesWithoutKey };
}

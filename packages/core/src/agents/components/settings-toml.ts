import { parse, stringify, TomlError } from 'smol-toml';
import { getField, isRecord } from '../../base/collections.ts';
import { detectLineEnding } from '../../base/text.ts';
import type { ServerRow } from '../../model/server-settings.ts';
import { DataSyntaxError } from '../../model/syntax/data-file.ts';
import {
  findLineEndingStart,
  formatEntryMarker,
  type MarkedEntry,
  parseEntryMarker,
  type SettingsFormat,
} from './entry-markers.ts';

// An entry is a table at the end of the file. Its ownership marker is a comment on the header line,
// because Codex warns about unknown keys.

/** A table header or a key-value pair, from the start of its first line to the end of its last. */
interface Statement {
  start: number;
  end: number;
  comments: string[];
}

/** A header and its statements, excluding comments after the last statement. */
interface Table extends Statement {
  /** The name of the entry that the table belongs to. */
  name: string | undefined;
  headerComment: string;
}

const TOKEN_PATTERN =
  /"""(?:\\[\s\S]|[^\\])*?"{3,5}|'''[\s\S]*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|#[^\r\n]*|\r?\n|[\w.-]+|\S/g;

/** The TOML parser reports no positions. `text` must be valid TOML. */
function parseStatements(text: string): Statement[] {
  const statements: Statement[] = [];
  let [lineStart, depth] = [0, 0];
  let currentStatement: Statement | undefined;
  for (const { 0: token, index } of `${text}\n`.matchAll(TOKEN_PATTERN)) {
    if (token === '\n' || token === '\r\n') {
      lineStart = index + token.length;
      if (currentStatement) currentStatement.end = index;
      if (depth === 0) currentStatement = undefined;
    } else if (token.startsWith('#')) {
      currentStatement?.comments.push(token);
    } else {
      if (!currentStatement) {
        currentStatement = { start: lineStart, end: index, comments: [] };
        statements.push(currentStatement);
      }
      if (token === '[' || token === '{') depth++;
      if (token === ']' || token === '}') depth--;
    }
  }
  return statements;
}

function parseToml(text: string): Record<string, unknown> {
  try {
    return parse(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The parser's message quotes the lines around the error, which may contain a token.
    const textThroughErrorLine = text.split('\n').slice(0, error.line).join('\n');
    throw new DataSyntaxError('This is not valid TOML', textThroughErrorLine.length);
  }
}

/** Removes a table and the blank line inserted before it, or after it at the start of the file. */
function removeTable(text: string, { start, end }: Statement): string {
  if (start === 0) return text.slice(end).replace(/^(?:\r?\n){1,2}/, '');
  return (
    text.slice(0, findLineEndingStart(text, findLineEndingStart(text, start))) + text.slice(end)
  );
}

export function createTomlSettingsFormat({ key }: ServerRow): SettingsFormat {
  function parseTables(text: string): Table[] {
    const tables: Table[] = [];
    for (const statement of parseStatements(text)) {
      const source = text.slice(statement.start, statement.end);
      const table = tables.at(-1);
      if (source.trimStart().startsWith('[')) {
        const [name] = Object.keys(parseToml(source)[key] ?? {});
        tables.push({ ...statement, name, headerComment: statement.comments[0] ?? '' });
      } else if (table) {
        const interveningText = text.slice(table.end, statement.start).trim();
        table.comments.push(...statement.comments, ...(interveningText ? [interveningText] : []));
        table.end = statement.end;
      } else if (new RegExp(`^\\s*(["']?)${key}\\1\\s*=`).test(source)) {
        const message = `"${key}" is written inline, where TOML lets nothing be added to it`;
        throw new DataSyntaxError(message, statement.start);
      }
    }
    return tables;
  }

  const listEntryTables = (text: string, name: string) =>
    parseTables(text).filter((table) => table.name === name);

  return {
    read(text) {
      const { [key]: servers = {}, ...otherSettings } = parseToml(text);
      const tables = Map.groupBy(parseTables(text), ({ name }) => name);
      if (!isRecord(servers))
        throw new DataSyntaxError(`"${key}" is not a table`, text.indexOf(key));
      const entries = Object.keys(servers).map((name): [string, MarkedEntry] => {
        const entryTables: Table[] = tables.get(name) ?? [];
        const marker = entryTables
          .map(({ headerComment }) => parseEntryMarker(headerComment))
          .find(Boolean);
        const comments = entryTables.flatMap((table) => table.comments).join('');
        const hasUserComments =
          comments.replace(/^#/, '').trim() !== (marker ? formatEntryMarker(marker) : '');
        return [name, { value: getField(servers, name), marker, hasUserComments }];
      });
      return { entries: new Map(entries), otherSettings };
    },

    findMissingContainer: () => undefined,

    set(text, name, value, marker) {
      const lineEnd = detectLineEnding(text);
      const [header, ...lines] = stringify({ [key]: { [name]: value } })
        .trim()
        .split('\n');
      const formattedEntry = [`${header} # ${marker}`, ...lines].join(lineEnd);
      const [existingTable, ...otherTables] = listEntryTables(text, name);
      if (existingTable) {
        const remainingText = otherTables.reduceRight(removeTable, text);
        return (
          remainingText.slice(0, existingTable.start) +
          formattedEntry +
          remainingText.slice(existingTable.end)
        );
      }
      if (text === '') return formattedEntry + lineEnd;
      const end = findLineEndingStart(text, text.length);
      return text.slice(0, end) + lineEnd + lineEnd + formattedEntry + text.slice(end);
    },

    remove: (text, name) => listEntryTables(text, name).reduceRight(removeTable, text),

    removeEmptyContainer: (text) => text,
  };
}

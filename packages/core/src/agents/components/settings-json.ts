import { createScanner, findNodeAtLocation, type Node, parseTree, visit } from 'jsonc-parser';
import { getField, getStringField, isRecord } from '../../base/collections.ts';
import { detectLineEnding } from '../../base/text.ts';
import type { SettingsLayout } from '../../model/server-settings.ts';
import { DataSyntaxError, jsonFormat } from '../../model/syntax/data-file.ts';
import {
  detectIndentUnit,
  formatProperty,
  formatValue,
  getEndOffset,
  getLineIndent,
  spliceText,
  splitAroundProperty,
} from '../../model/syntax/json-edit.ts';
import {
  findLineEndingStart,
  findWhitespaceStart,
  type MarkedEntry,
  parseEntryMarker,
  type SettingsFormat,
} from './entry-markers.ts';

// A property is inserted at the start of its object. That adds no comma to an existing line, and
// removal is the exact inverse, which a general JSON editor does not guarantee.

const parseJsonTree = (text: string) => parseTree(text, [], { allowTrailingComma: true });

function findNode(text: string, ...path: string[]): Node | undefined {
  const tree = parseJsonTree(text);
  return tree && findNodeAtLocation(tree, path);
}

function hasComments(text: string, node: Node): boolean {
  let hasComment = false;
  const onComment = () => {
    hasComment = true;
  };
  visit(text.slice(node.offset, getEndOffset(node)), { onComment });
  return hasComment;
}

/** Returns the indent of `property`, or undefined if it does not start its line. */
function getPropertyIndent(text: string, property: Node): string | undefined {
  const start = findWhitespaceStart(text, property.offset);
  return text[start - 1] === '\n' ? text.slice(start, property.offset) : undefined;
}

function insertProperty(text: string, object: Node, name: string, value: unknown): string {
  const comment = /^[ \t]*\/\/[^\r\n]*/.exec(text.slice(object.offset + 1))?.[0] ?? '';
  const insertOffset = object.offset + 1 + comment.length;
  const [firstProperty] = object.children ?? [];
  const [lineEnd, outerIndent] = [detectLineEnding(text), getLineIndent(text, object.offset)];
  const innerIndent = outerIndent + detectIndentUnit(text);
  const isMultiline = comment || (!firstProperty && (!object.parent || text.trim().includes('\n')));
  const indent =
    (firstProperty && getPropertyIndent(text, firstProperty)) ??
    (isMultiline ? innerIndent : undefined);
  const [prefix, suffix] =
    indent === undefined ? ['', ''] : [lineEnd + indent, lineEnd + outerIndent];
  const property = formatProperty(text, name, value, indent);
  return spliceText(text, insertOffset, 0, prefix + property + (firstProperty ? ',' : suffix));
}

function removeProperty(text: string, property: Node): string {
  const object = property.parent as Node;
  let [prefix, textAfter] = splitAroundProperty(text, property);
  const start = findWhitespaceStart(text, property.offset);
  const lineStart = findLineEndingStart(text, start);
  const textBefore = prefix.slice(0, prefix.length - property.offset + lineStart);
  if (lineStart === start) return textBefore + textAfter;
  const closingIndentPattern = new RegExp(`^\\r?\\n${getLineIndent(text, object.offset)}`);
  if (object.children?.length === 1) textAfter = textAfter.replace(closingIndentPattern, '');
  // The following text must not be joined to a comment on the previous line.
  const mayBeComment = textBefore.slice(textBefore.lastIndexOf('\n') + 1).includes('//');
  const joinedText = textBefore + textAfter;
  const separatedText = prefix + textAfter;
  return mayBeComment && serializeTokens(joinedText) !== serializeTokens(separatedText)
    ? separatedText
    : joinedText;
}

function serializeTokens(text: string): string {
  const scanner = createScanner(text, false);
  const tokens: string[] = [];
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan())
    tokens.push(text.slice(scanner.getTokenOffset(), scanner.getPosition()).trim());
  return tokens.filter(Boolean).join('\n');
}

function assertStrictJson(text: string): void {
  const onError = (_: unknown, offset: number) => {
    throw new DataSyntaxError('The agent reads no comment or trailing comma in this file', offset);
  };
  visit(text, { onError }, { disallowComments: true, allowEmptyContent: true });
}

/** Sets `name` to `entry` in the top-level object `key`, which is created if it is absent. */
export function setJsonEntry(
  { key, schema }: SettingsLayout,
  text: string,
  name: string,
  entry: unknown,
): string {
  const root = parseJsonTree(text);
  if (!root) {
    const settings = { $schema: schema, [key]: { [name]: entry } };
    return formatValue(text, settings, '') + detectLineEnding(text) + text;
  }
  const object = findNodeAtLocation(root, [key]);
  if (!object) return insertProperty(text, root, key, { [name]: entry });
  const existingNode = findNodeAtLocation(object, [name]);
  if (!existingNode?.parent) return insertProperty(text, object, name, entry);
  const formattedEntry = formatValue(text, entry, getPropertyIndent(text, existingNode.parent));
  return spliceText(text, existingNode.offset, existingNode.length, formattedEntry);
}

export function createJsonSettingsFormat(row: SettingsLayout): SettingsFormat {
  const { key, markerKey = '$comment', schema } = row;

  function parseEntry(text: string, node: Node | undefined, value: unknown): MarkedEntry {
    const marker = parseEntryMarker(getStringField(value, markerKey) ?? '');
    if (!marker || !node) return { value, marker, hasUserComments: false };
    const { [markerKey]: label, ...unmarkedValue } = value as Record<string, unknown>;
    const name = node.parent?.children?.[0]?.value;
    const isLabelEdited = String(label).replace(/\(skillyard:[\w+]+\)$/, '') !== `${name} `;
    return {
      value: unmarkedValue,
      marker,
      hasUserComments: isLabelEdited || hasComments(text, node),
    };
  }

  return {
    read(text) {
      const data = jsonFormat.parse(text);
      if (row.fileType === 'json') assertStrictJson(text);
      const root = parseJsonTree(text);
      if (!root) return { entries: new Map(), otherSettings: {} };
      if (!isRecord(data)) throw new DataSyntaxError('This is not a JSON object', root.offset);
      const { [key]: servers, $schema: _, ...otherSettings } = data;
      const object = findNodeAtLocation(root, [key]);
      if (object && !isRecord(servers))
        throw new DataSyntaxError(`"${key}" is not an object`, object.offset);
      if (!object && row.readsTopLevel && Object.values(otherSettings).some(isRecord))
        throw new DataSyntaxError(`Its servers are not inside "${key}"`, root.offset);
      const entries = (object?.children ?? []).map(({ children: [name, node] = [] }) => {
        return [name?.value, parseEntry(text, node, getField(servers, name?.value))] as const;
      });
      return { entries: new Map(entries), otherSettings };
    },

    findMissingContainer: (text) =>
      findNode(text, key) ? undefined : parseJsonTree(text) ? 'key' : 'root',

    set: (text, name, value, marker) =>
      setJsonEntry(row, text, name, { ...value, [markerKey]: `${name} (${marker})` }),

    remove: (text, name) => removeProperty(text, findNode(text, key, name)?.parent as Node),

    removeEmptyContainer(text, createdContainer) {
      const property = findNode(text, key)?.parent;
      const isEmpty = property?.children?.[1]?.children?.length === 0;
      if (!createdContainer || !property || !isEmpty || hasComments(text, property)) return text;
      const remainingText = removeProperty(text, property);
      const root = parseJsonTree(remainingText) as Node;
      const isRootEmpty = Object.entries(jsonFormat.parse(remainingText) as object).every(
        ([name, value]) => name === '$schema' && value === schema,
      );
      if (createdContainer === 'key' || !isRootEmpty || hasComments(remainingText, root))
        return remainingText;
      return (
        remainingText.slice(0, root.offset) +
        remainingText.slice(getEndOffset(root)).replace(/^\r?\n/, '')
      );
    },
  };
}

import { findNodeAtLocation, type Node, type ParseError, parseTree } from 'jsonc-parser';
import { isRecord } from '../../base/collections.ts';
import { type DataPath, getLineNumber } from '../../model/syntax/data-file.ts';

const MAX_DEPTH = 64;

/** A value in a JSON file, with its location. */
export interface JsonNode<T = unknown> {
  value: T;
  file: string;
  keys: DataPath;
  /** Returns the line of a value in `file`. Undefined if the file's text is unavailable. */
  getLine?: (keys: DataPath) => number | undefined;
}

export type JsonObject = JsonNode<Record<string, unknown>>;

export interface JsonReadFailure {
  problem: string;
  line?: number | undefined;
}

export function getChildNode(parent: JsonNode, key: string | number): JsonNode {
  const { value, keys } = parent;
  const hasKey = typeof value === 'object' && value !== null && Object.hasOwn(value, key);
  return { ...parent, value: hasKey ? Reflect.get(value, key) : undefined, keys: [...keys, key] };
}

export function isObject(node: JsonNode): node is JsonObject {
  return isRecord(node.value);
}

export function listMembers(object: JsonObject): Array<[string, JsonNode]> {
  return Object.keys(object.value).map((key) => [key, getChildNode(object, key)]);
}

/** Lists the items of an array, or a single value as one item. */
export function listItems(node: JsonNode): JsonNode[] {
  const { value } = node;
  if (Array.isArray(value)) return value.map((_, index) => getChildNode(node, index));
  return value === undefined || value === null ? [] : [node];
}

/** Parses strict JSON, as agents do. An error never quotes `text`, which may contain a secret. */
export function parseJsonObject(text: string, file: string): JsonObject | JsonReadFailure {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return { problem: 'is not valid JSON', line: findSyntaxErrorLine(text) };
  }
  if (!isRecord(value)) return { problem: 'does not contain a JSON object', line: 1 };
  if (isTooDeep(value)) return { problem: `is nested more than ${MAX_DEPTH} levels deep`, line: 1 };
  let tree: Node | undefined;
  const getLine = (keys: DataPath): number => {
    tree ??= parseSyntaxTree(text, []);
    const node = tree && findNodeAtLocation(tree, [...keys]);
    if (node)
      return getLineNumber(text, (node.parent?.type === 'property' ? node.parent : node).offset);
    return keys.length > 0 ? getLine(keys.slice(0, -1)) : 1;
  };
  return { value, file, keys: [], getLine };
}

/** Serializing or comparing a deeper value would overflow the stack. */
export function isTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth > MAX_DEPTH || Object.values(value).some((member) => isTooDeep(member, depth + 1));
}

function findSyntaxErrorLine(text: string): number {
  const errors: ParseError[] = [];
  parseSyntaxTree(text, errors);
  return getLineNumber(text, errors[0]?.offset ?? 0);
}

function parseSyntaxTree(text: string, errors: ParseError[]): Node | undefined {
  try {
    return parseTree(text, errors, { disallowComments: true });
  } catch {
    // The parser recurses, so deep nesting overflows the stack. Only a line number is lost.
    return undefined;
  }
}

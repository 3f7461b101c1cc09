import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { type Document, isMap, isNode, parseDocument, visit } from 'yaml';
import { getOwnProperty, isRecord } from '../../base/collections.ts';
import { editJson } from './json-edit.ts';

export type DataPath = readonly (string | number)[];

/** A syntax error in a file, `offset` characters from its start. */
export class DataSyntaxError extends Error {
  readonly offset: number;

  constructor(message: string, offset: number) {
    super(message);
    this.offset = offset;
  }
}

/** A format that users edit manually. An edit preserves comments, order and layout. */
export interface DataFormat {
  /** Throws a `DataSyntaxError`. Returns undefined for an empty file. */
  parse(text: string): unknown;
  findOffset(text: string, path: DataPath): number | undefined;
  /** Sets the value at `path`, or removes it if `value` is undefined. */
  set(text: string, path: DataPath, value: unknown): string;
}

const JSON_OPTIONS = { allowTrailingComma: true, allowEmptyContent: true };

function assertUniqueKeys({ type, children = [] }: Node): void {
  const keys = new Set<unknown>();
  for (const child of children) {
    const key = child.children?.[0]?.value;
    if (type === 'object' && keys.has(key)) {
      throw new DataSyntaxError(`"${key}" is set twice`, child.offset);
    }
    keys.add(key);
    assertUniqueKeys(child);
  }
}

export const jsonFormat: DataFormat = {
  parse(text) {
    const errors: ParseError[] = [];
    const tree = parseTree(text, errors, JSON_OPTIONS);
    if (errors[0]) {
      const description = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, ' $&');
      throw new DataSyntaxError(
        `This is not valid JSON: ${description.toLowerCase()}`,
        errors[0].offset,
      );
    }
    if (tree) assertUniqueKeys(tree);
    return tree && getNodeValue(tree);
  },
  findOffset(text, path) {
    const tree = parseTree(text, [], JSON_OPTIONS);
    return tree && findNodeAtLocation(tree, [...path])?.offset;
  },
  set(text, path, value) {
    const tree = parseTree(text, [], JSON_OPTIONS);
    return tree ? editJson(text, tree, path, value) : text;
  },
};

const YAML_OPTIONS = { logLevel: 'silent', prettyErrors: false } as const;

export const yamlFormat: DataFormat = {
  parse(text) {
    const document = parseDocument(text, YAML_OPTIONS);
    const [error] = document.errors;
    if (error) throw new DataSyntaxError(`This is not valid YAML: ${error.message}`, error.pos[0]);
    // Keep a version range such as 1.10 as text. Only values under `policy` may be numbers.
    visit(document, {
      Scalar(_, node, ancestors) {
        const isPolicy = ancestors.some(
          (ancestor) => String((ancestor as { key?: unknown }).key) === 'policy',
        );
        if (typeof node.value === 'number' && !isPolicy) node.value = node.source;
      },
    });
    try {
      return document.toJS({ maxAliasCount: 50 }) ?? undefined;
    } catch (error) {
      throw new DataSyntaxError(`This is not valid YAML: ${(error as Error).message}`, 0);
    }
  },
  findOffset(text, path) {
    const node = parseDocument(text, YAML_OPTIONS).getIn(path, true);
    return isNode(node) ? node.range?.[0] : undefined;
  },
  set(text, path, value) {
    const document = parseDocument(text, { ...YAML_OPTIONS, schema: 'failsafe' });
    const parent = path.slice(0, -1);
    if (parent.length > 0 && !isMap(document.getIn(parent, true))) {
      document.setIn(parent, document.createNode({}));
    }
    if (value === undefined) document.deleteIn(path);
    else document.setIn(path, createReplacementNode(document, path, value));
    const editedText = document.toString({ lineWidth: 0 });
    return text.includes('\r\n') ? editedText.replace(/\r?\n/g, '\r\n') : editedText;
  },
};

/** The new node keeps the comment of the node that it replaces. */
function createReplacementNode(document: Document, path: DataPath, value: unknown): unknown {
  // The failsafe schema can write only strings. It leaves `3` and `true` unquoted, so they are
  // read back as a number and a boolean.
  const data: unknown = JSON.parse(
    JSON.stringify(value, (_, nestedValue) =>
      typeof nestedValue === 'object' ? nestedValue : String(nestedValue),
    ),
  );
  const previousNode = document.getIn(path, true);
  if (!isNode(previousNode) || !previousNode.comment) return data;
  const commentKey = typeof data === 'string' ? 'comment' : 'commentBefore';
  return Object.assign(document.createNode(data), { [commentKey]: previousNode.comment });
}

/** Changes the value at `path` in `text` from `before` to `after`, editing only what differs. */
export function rewriteData(
  format: DataFormat,
  text: string,
  path: DataPath,
  before: unknown,
  after: unknown,
): string {
  if (JSON.stringify(before) === JSON.stringify(after)) return text;
  if (!isRecord(before) || !isRecord(after)) return format.set(text, path, after);
  return [...new Set([...Object.keys(after), ...Object.keys(before)])].reduce(
    (editedText, key) =>
      rewriteData(
        format,
        editedText,
        [...path, key],
        getOwnProperty(before, key),
        getOwnProperty(after, key),
      ),
    text,
  );
}

export function getLineNumber(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}

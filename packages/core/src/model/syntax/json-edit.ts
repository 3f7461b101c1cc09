import { createScanner, findNodeAtLocation, type Node } from 'jsonc-parser';
import { detectLineEnding } from '../../base/text.ts';

// jsonc-parser's `modify` deletes the comments around a removed entry, and moves a trailing comment
// after an appended entry. These edits preserve comments.

type Path = readonly (string | number)[];

export const getEndOffset = (node: Node) => node.offset + node.length;

export const detectIndentUnit = (text: string) => /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';

export function getLineIndent(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
}

/** Formats `value` in the style of `text`, or on one line if `indent` is undefined. */
export function formatValue(text: string, value: unknown, indent?: string): string {
  if (indent === undefined) return JSON.stringify(value);
  return JSON.stringify(value, null, detectIndentUnit(text)).replaceAll(
    '\n',
    detectLineEnding(text) + indent,
  );
}

export function formatProperty(
  text: string,
  name: string,
  value: unknown,
  indent?: string,
): string {
  return `${JSON.stringify(name)}: ${formatValue(text, value, indent)}`;
}

export function spliceText(
  text: string,
  offset: number,
  length: number,
  replacement: string,
): string {
  return text.slice(0, offset) + replacement + text.slice(offset + length);
}

/** Sets the value at `path` in the document `tree`, or removes it if `value` is undefined. */
export function editJson(text: string, tree: Node, path: Path, value: unknown): string {
  const node = findNodeAtLocation(tree, [...path]);
  if (value === undefined) return node?.parent ? removeEntry(text, node.parent) : text;
  if (node)
    return spliceText(
      text,
      node.offset,
      node.length,
      formatValue(text, value, getLineIndent(text, node.offset)),
    );

  const [parentPath, key] = [path.slice(0, -1), String(path.at(-1))];
  const parent = findNodeAtLocation(tree, parentPath);
  if (parent?.type !== 'object') return editJson(text, tree, parentPath, { [key]: value });
  const lastProperty = parent.children?.at(-1);
  const [lineEnd, outerIndent] = [detectLineEnding(text), getLineIndent(text, parent.offset)];
  const indent = lastProperty
    ? getLineIndent(text, lastProperty.offset)
    : outerIndent + detectIndentUnit(text);
  const entry = lineEnd + indent + formatProperty(text, key, value, indent);
  if (!lastProperty) {
    const objectBody = text.slice(parent.offset + 1, getEndOffset(parent) - 1);
    return spliceText(
      text,
      parent.offset + 1,
      objectBody.length,
      objectBody.trimEnd() + entry + lineEnd + outerIndent,
    );
  }
  const endOffset = getEndOffset(lastProperty);
  const [tail, comma, comment] =
    /^[ \t]*?(,?)([ \t]*(?:\/\/.*|\/\*.*\*\/)?)(?=\r?\n)/.exec(text.slice(endOffset)) ?? [];
  // If no line ending follows the last entry, the object is on one line.
  return tail === undefined
    ? spliceText(text, endOffset, 0, `, ${formatProperty(text, key, value)}`)
    : spliceText(text, endOffset, tail.length, `,${comment}${entry}${comma}`);
}

/** Returns the text before and after `property`, without the comma that separates it from the others. */
export function splitAroundProperty(text: string, property: Node): [before: string, after: string] {
  const [before, after] = [text.slice(0, property.offset), text.slice(getEndOffset(property))];
  const afterWithoutComma = removeNextComma(after, 0);
  const previousProperty = afterWithoutComma === after && property.parent?.children?.at(-2);
  return [
    previousProperty ? removeNextComma(before, getEndOffset(previousProperty)) : before,
    afterWithoutComma,
  ];
}

/** Removes the first token from `offset` on if it is a comma. Comments are not tokens. */
function removeNextComma(text: string, offset: number): string {
  const scanner = createScanner(text, true);
  scanner.setPosition(offset);
  scanner.scan();
  return text[scanner.getTokenOffset()] === ','
    ? spliceText(text, scanner.getTokenOffset(), 1, '')
    : text;
}

function removeEntry(text: string, entry: Node): string {
  const [textBefore, textAfter] = splitAroundProperty(text, entry);
  if (
    textBefore.trimEnd().endsWith('{') &&
    /^\s*\}/.test(textAfter) &&
    !/\/\/.*\s*$/.test(textBefore)
  )
    return textBefore.trimEnd() + textAfter.trimStart();
  const isAloneOnLine = /^[ \t]*\r?\n/.test(textAfter);
  return isAloneOnLine
    ? textBefore.replace(/(?:\r?\n)?[ \t]*$/, '') + textAfter
    : textBefore + textAfter.trimStart();
}

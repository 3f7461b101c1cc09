import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseAst } from 'rolldown/parseAst';
import { repositoryRoot } from '../support/sandbox.ts';

// Finds codes by syntax. It relies on two public names only: `SkillyardError` and the field `code`.

const CODE_PATTERN = /^[a-z]+(?:-[a-z0-9]+)*$/;

function collectNodes(node, nodes = []) {
  if (node?.type) nodes.push(node);
  if (node && typeof node === 'object') {
    for (const child of Object.values(node)) collectNodes(child, nodes);
  }
  return nodes;
}

/** Returns the string literals that an expression can evaluate to. */
function getLiterals(node) {
  if (node?.type === 'Literal') return typeof node.value === 'string' ? [node.value] : [];
  if (node?.type === 'ConditionalExpression') {
    return [node.consequent, node.alternate].flatMap(getLiterals);
  }
  if (node?.type === 'LogicalExpression') return [node.left, node.right].flatMap(getLiterals);
  return node?.type === 'TSAsExpression' ? getLiterals(node.expression) : [];
}

/** Maps the name of each function with a parameter called `code` to that parameter's index. */
function indexCodeParameters(nodes) {
  const indexes = new Map();
  for (const node of nodes) {
    const name = (node.id ?? node.key)?.name;
    const parameters = (node.init ?? node.value ?? node).params;
    const index = Array.isArray(parameters)
      ? parameters.findIndex((parameter) => parameter.name === 'code')
      : -1;
    if (name && index >= 0) indexes.set(name, index);
  }
  return indexes;
}

/**
 * Scans the source files that match `pattern`. `errorCodes` are passed to `SkillyardError`.
 * `reportedCodes` are also those in a field or an argument called `code`. `literals` are all
 * strings of a code's form, which includes the codes that are only in tables.
 */
export function scanSource(pattern) {
  const nodes = globSync(pattern, { cwd: repositoryRoot })
    .filter((path) => !/\.(?:test|d)\.ts$/.test(path))
    .flatMap((path) =>
      collectNodes(parseAst(readFileSync(join(repositoryRoot, path), 'utf8'), { lang: 'ts' })),
    );
  const codeIndexes = indexCodeParameters(nodes);
  const collect = (selectNode) => [
    ...new Set(
      nodes
        .flatMap((node) => getLiterals(selectNode(node)))
        .filter((text) => CODE_PATTERN.test(text)),
    ),
  ];
  const selectErrorCode = ({ callee, arguments: args }) =>
    callee?.name === 'SkillyardError' ? args[0] : undefined;
  const selectReportedCode = ({ callee, arguments: args, key, value }) => {
    if (key?.name === 'code') return value;
    return args?.[codeIndexes.get(callee?.name ?? callee?.property?.name)];
  };
  return {
    errorCodes: collect(selectErrorCode),
    reportedCodes: collect((node) => selectErrorCode(node) ?? selectReportedCode(node)),
    literals: collect((node) => node),
  };
}

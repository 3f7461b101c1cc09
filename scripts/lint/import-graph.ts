import { posix } from 'node:path';
import { type ESTree, Visitor } from 'rolldown/utils';
import type { SourceFile } from './source-files.ts';

export const CORE_SOURCE = 'packages/core/src/';
export const CORE_PACKAGE = '@skillyard/core';

export interface Import {
  /** The path of the importing file. */
  importer: string;
  location: string;
  specifier: string;
  /** The path of the imported file, or `specifier` for any package but core. */
  target: string;
  /** Whether the compiler erases it. */
  isTypeOnly: boolean;
}

/** The imports of each file, by its path. */
export type ImportGraph = ReadonlyMap<string, readonly Import[]>;

/** Lists each import, re-export, `import()` and `require()` whose specifier is a constant. */
export function listImports({ path, program, getLocation }: SourceFile): Import[] {
  const imports: Import[] = [];
  function addImport(source: ESTree.Node | null | undefined, isTypeOnly = false): void {
    const specifier = source && getConstantValue(source);
    if (!source || typeof specifier !== 'string') return;
    const target = resolveSpecifier(path, specifier);
    imports.push({ importer: path, location: getLocation(source), specifier, target, isTypeOnly });
  }
  new Visitor({
    ImportDeclaration: (node) => addImport(node.source, node.importKind === 'type'),
    ExportNamedDeclaration: (node) => addImport(node.source, node.exportKind === 'type'),
    ExportAllDeclaration: (node) => addImport(node.source, node.exportKind === 'type'),
    ImportExpression: (node) => addImport(node.source),
    TSImportType: (node) => addImport(node.source, true),
    CallExpression({ callee, arguments: [source] }) {
      if (callee.type === 'Identifier' && callee.name === 'require') addImport(source);
    },
  }).visit(program);
  return imports;
}

function getConstantValue(node: ESTree.Node): unknown {
  if (node.type === 'Literal') return node.value;
  const isConstant = node.type === 'TemplateLiteral' && node.expressions.length === 0;
  return isConstant ? node.quasis[0]?.value.cooked : undefined;
}

function resolveSpecifier(importer: string, specifier: string): string {
  if (`${specifier}/`.startsWith(`${CORE_PACKAGE}/`))
    return posix.join(CORE_SOURCE, specifier.slice(CORE_PACKAGE.length + 1), 'index.ts');
  return specifier.startsWith('.') ? posix.join(posix.dirname(importer), specifier) : specifier;
}

/** Returns the shortest chain of paths from `start` to one that `isEnd` accepts. */
export function findImportChain(
  graph: ImportGraph,
  start: string,
  isEnd: (path: string) => boolean,
): string[] | undefined {
  const chains = new Map([[start, [start]]]);
  for (const [path, chain] of chains) {
    if (isEnd(path)) return chain;
    for (const { target } of graph.get(path) ?? [])
      chains.getOrInsertComputed(target, () => [...chain, target]);
  }
  return undefined;
}

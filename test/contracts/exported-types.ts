import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseAst } from 'rolldown/parseAst';

const parseStatements = (path) => parseAst(readFileSync(path, 'utf8'), { lang: 'ts' }).body;

/** Returns the members of the type called `name` in the file `path`, following relative imports. */
function getNamedMembers(path, name) {
  for (const statement of parseStatements(path)) {
    const declaration = statement.declaration ?? statement;
    if (declaration.id?.name === name && declaration.type.startsWith('TS')) {
      return getMembers(path, declaration);
    }
    const specifier = statement.specifiers?.find(
      (candidate) => (candidate.exported ?? candidate.local).name === name,
    );
    if (specifier && statement.source?.value.startsWith('.')) {
      const sourcePath = join(dirname(path), statement.source.value);
      return getNamedMembers(sourcePath, (specifier.imported ?? specifier.local).name);
    }
  }
  return [];
}

/** Returns a type's property names, inherited ones included, and its quoted string literals. */
function getMembers(path, node) {
  const collectMembers = (nodes) => nodes.flatMap((child) => getMembers(path, child));
  switch (node.type) {
    case 'TSInterfaceDeclaration':
      return collectMembers([...node.extends, ...node.body.body]);
    case 'TSTypeAliasDeclaration':
    case 'TSParenthesizedType':
      return collectMembers([node.typeAnnotation]);
    case 'TSTypeLiteral':
      return collectMembers(node.members);
    case 'TSUnionType':
    case 'TSIntersectionType':
      return collectMembers(node.types);
    case 'TSPropertySignature':
    case 'TSMethodSignature':
      return [node.key.name];
    case 'TSLiteralType':
      return [`'${node.literal.value}'`];
    case 'TSInterfaceHeritage':
    case 'TSTypeReference': {
      const { name } = node.expression ?? node.typeName;
      if (name !== 'Pick' && name !== 'Omit') return getNamedMembers(path, name);
      const [members, keys] = node.typeArguments.params.map((child) => getMembers(path, child));
      return members.filter((member) => keys.includes(`'${member}'`) === (name === 'Pick'));
    }
    default:
      return [];
  }
}

/** Returns a sorted line for each type that the file `path` re-exports, and for each of its members. */
export function describeExportedTypes(path) {
  const names = parseStatements(path).flatMap(({ exportKind, specifiers }) => {
    if (!specifiers?.length)
      throw new Error(`${path} has a statement that is not a named re-export.`);
    return specifiers
      .filter((specifier) => [exportKind, specifier.exportKind].includes('type'))
      .map(({ exported }) => exported.name);
  });
  const describeType = (name) => getNamedMembers(path, name).map((member) => `${name}.${member}`);
  return [...new Set([...names, ...names.flatMap(describeType)])].sort();
}

// Checks declared names and file names. Usage: node scripts/check-vocabulary.ts [checkout]
import { type ESTree, Visitor } from 'rolldown/utils';
import { parseSourceFiles, reportViolation, type SourceFile } from './lint/source-files.ts';

/** Words that no name may contain, with the term to use. A plural counts as its singular. */
const REPLACED_WORDS: Record<string, string> = {
  aside: 'backup',
  clutter: 'ignored file',
  draft: 'temporary file',
  eventually: 'waitUntil',
  fact: 'metadata',
  fate: 'outcome',
  folder: 'directory',
  gravity: 'severity',
  holder: 'owner',
  holding: 'contents',
  janitor: 'cleanup process',
  kept: 'retained or cached',
  likeness: 'similarity',
  most: 'max',
  offer: 'available',
  offered: 'available',
  parked: 'archived',
  part: 'component, section or segment',
  patience: 'timeout',
  piece: 'token or segment',
  place: 'path, location or index',
  power: 'capability',
  refusal: 'rejection',
  refuse: 'reject',
  rival: 'candidate',
  room: 'capacity',
  settlement: 'resolution',
  silence: 'idle timeout',
  stamp: 'fingerprint',
  subfolder: 'subdirectory',
  switches: 'enabled states',
  tell: 'report',
  tidy: 'normalize',
  tie: 'unresolved conflict',
  usual: 'default',
  wanted: 'desired, requested or expected',
  weaker: 'lower priority',
  whole: 'complete',
  world: 'fixture',
};
const TECHNICAL_TERMS = /powershell|inplace|searchplaces/gi;
/** Names that do not say what they hold. */
const VAGUE_NAME = /^(?:ones?|own|typed|listed|fault|above|below|way)$/;
const TRAILING_PREPOSITION = /[a-z](?:Of|For|In|At|From|With|By)$/;
/** JavaScript's conventions, as in `sortBy`, `indexOf` and a predicate such as `isOwnedBy`. */
const CONVENTIONAL_NAME =
  /^(?:(?:is|has|can)[A-Z]|(?:sort|group|count|sum|index)By$|\w*(?:[sS]ign|[lL]og)In$)/;
/** Files whose property names are released keys. docs/glossary.md maps them to terms. */
const RELEASED_TYPES =
  /\/model\/api\/|\/(?:api-types|host-options|base\/context|storage\/schema)\.ts$/;
/** Its minified text is in users' settings files, and renaming a variable can change that text. */
const FROZEN_FILE = /\/launcher-program\.cjs$/;

function findReplacedWord(name: string): string | undefined {
  const words = name.replace(TECHNICAL_TERMS, '').match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? [];
  for (const word of words) {
    const key = [word, word.replace(/s$/i, '')]
      .map((form) => form.toLowerCase())
      .find((form) => Object.hasOwn(REPLACED_WORDS, form));
    if (key) return `${name} has the word "${key}". Use: ${REPLACED_WORDS[key]}.`;
  }
  return undefined;
}

function findNameViolation(name: string, isFunction: boolean): string | undefined {
  if (VAGUE_NAME.test(name)) return `${name} does not say what it holds. Use a noun.`;
  if (isFunction && TRAILING_PREPOSITION.test(name) && !CONVENTIONAL_NAME.test(name))
    return `${name} ends in a preposition. Name a function with a verb and a noun.`;
  return findReplacedWord(name);
}

function checkFile({ path, program, getLocation }: SourceFile): void {
  const pathViolation = findReplacedWord(path);
  if (pathViolation) reportViolation(`${path}:1`, pathViolation);

  function checkBinding(node: ESTree.Node | null | undefined, isFunction = false): void {
    if (node?.type === 'Identifier') {
      const violation = findNameViolation(node.name, isFunction);
      if (violation) reportViolation(getLocation(node), violation);
    } else if (node?.type === 'AssignmentPattern') checkBinding(node.left);
    else if (node?.type === 'RestElement') checkBinding(node.argument);
    else if (node?.type === 'ArrayPattern') for (const item of node.elements) checkBinding(item);
    else if (node?.type === 'ObjectPattern') {
      // A shorthand repeats a key, which is checked where its type declares it.
      for (const property of node.properties) {
        if (property.type === 'RestElement') checkBinding(property);
        else if (!property.shorthand) checkBinding(property.value);
      }
    }
  }
  function checkFunction(node: { id?: ESTree.Node | null; params: ESTree.Node[] }): void {
    checkBinding(node.id, true);
    for (const parameter of node.params) checkBinding(parameter);
  }
  function checkMember({ key, type }: { key: ESTree.Node; type: string }): void {
    if (!RELEASED_TYPES.test(path)) checkBinding(key, type === 'TSMethodSignature');
  }
  new Visitor({
    VariableDeclarator: ({ id, init }) =>
      checkBinding(id, init?.type === 'ArrowFunctionExpression'),
    FunctionDeclaration: checkFunction,
    FunctionExpression: checkFunction,
    ArrowFunctionExpression: checkFunction,
    ClassDeclaration: ({ id }) => checkBinding(id),
    TSInterfaceDeclaration: ({ id }) => checkBinding(id),
    TSTypeAliasDeclaration: ({ id }) => checkBinding(id),
    TSPropertySignature: checkMember,
    TSMethodSignature: checkMember,
  }).visit(program);
}

const directories = ['packages', 'registry', 'scripts', 'test', 'examples'];
parseSourceFiles(process.argv[2] ?? '.', directories)
  .filter(({ path }) => !FROZEN_FILE.test(path))
  .forEach(checkFile);

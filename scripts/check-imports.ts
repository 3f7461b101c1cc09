// Checks the direction of imports, cycles and purity. Usage: node scripts/check-imports.ts [checkout]
import {
  CORE_PACKAGE,
  CORE_SOURCE,
  findImportChain,
  type Import,
  listImports,
} from './lint/import-graph.ts';
import { parseSourceFiles, reportViolation } from './lint/source-files.ts';

/** Each directory of core may import these, and whatever these may import. */
const DEPENDENCIES: Record<string, string[]> = {
  base: [],
  model: ['base'],
  kinds: ['model'],
  agents: ['kinds'],
  bundle: ['agents'],
  network: ['model'],
  sources: ['network', 'bundle'],
  solve: ['sources'],
  load: ['agents'],
  plan: ['agents'],
  apply: ['load', 'bundle'],
  install: ['solve', 'plan', 'apply'],
  authoring: ['load', 'sources'],
  commands: ['install'],
  runtime: ['commands'],
  'index.ts': ['runtime'],
};
/** No chain of runtime imports leads from these directories to an `IO_MODULE`. */
const PURE_DIRECTORIES = ['agents', 'plan'];
const IO_MODULE =
  /^(?:node:)?(?:fs|child_process|net|https?|worker_threads|keyv|cosmiconfig|pacote)(?:\/|$)/;
/** Reads only the content of a file tree that `load/` or `sources/` has returned. */
const BLOB_MODULE = `${CORE_SOURCE}base/files/blob.ts`;
const MAX_ENTRY_POINTS = 12;

const graph = new Map(
  parseSourceFiles(process.argv[2] ?? '.', ['packages', 'registry']).map((file) => [
    file.path,
    listImports(file),
  ]),
);
const runtimeGraph = new Map(
  [...graph].map(([path, imports]) => [path, imports.filter(({ isTypeOnly }) => !isTypeOnly)]),
);

function getCoreDirectory(path: string): string {
  return path.startsWith(CORE_SOURCE) ? (path.slice(CORE_SOURCE.length).split('/')[0] ?? '') : '';
}

function canImport(directory: string, target: string): boolean {
  const dependencies = DEPENDENCIES[directory];
  if (!dependencies) return false;
  return directory === target || dependencies.some((dependency) => canImport(dependency, target));
}

function formatChain(chain: readonly string[]): string {
  return chain.map((path) => path.replace(CORE_SOURCE, '')).join(' -> ');
}

function findLayerViolation({ importer, target }: Import): string | undefined {
  const [directory, targetDirectory] = [getCoreDirectory(importer), getCoreDirectory(target)];
  if (!target.startsWith('packages/core/') || canImport(directory, targetDirectory))
    return undefined;
  return `but DEPENDENCIES in scripts/check-imports.ts does not let ${directory} import ${targetDirectory}.`;
}

function findPurityViolation({ importer, target, isTypeOnly }: Import): string | undefined {
  const directory = getCoreDirectory(importer);
  // An import of another pure file is reported in that file.
  const isPure = (name: string) => PURE_DIRECTORIES.includes(name);
  if (isTypeOnly || !isPure(directory) || isPure(getCoreDirectory(target))) return undefined;
  const chain = findImportChain(runtimeGraph, target, (path) => IO_MODULE.test(path));
  return chain && `but ${directory}/ must do no I/O: ${formatChain(chain)}. Pass the data in.`;
}

function findCommandViolation({ importer, target, isTypeOnly }: Import): string | undefined {
  if (isTypeOnly || getCoreDirectory(importer) !== 'commands' || target === BLOB_MODULE)
    return undefined;
  const wrappedImports = getCoreDirectory(target) === 'base' ? runtimeGraph.get(target) : [];
  const modules = [target, ...(wrappedImports ?? []).map((wrapped) => wrapped.target)];
  if (!modules.some((module) => IO_MODULE.test(module))) return undefined;
  return 'but commands/ must read through load/ and write through a plan.';
}

const usedEntryPoints = new Set<string>();

function findEntryPointViolation({ specifier, target }: Import): string | undefined {
  if (!target.startsWith('packages/core/') || usedEntryPoints.has(specifier)) return undefined;
  const directory = specifier.slice(CORE_PACKAGE.length + 1) || 'index.ts';
  if (!specifier.startsWith(CORE_PACKAGE) || !Object.hasOwn(DEPENDENCIES, directory))
    return `but other packages must use ${CORE_PACKAGE} or ${CORE_PACKAGE}/<directory>.`;
  usedEntryPoints.add(specifier);
  if (usedEntryPoints.size <= MAX_ENTRY_POINTS) return undefined;
  return `which makes more than ${MAX_ENTRY_POINTS} entry points into core.`;
}

/** Reports a cycle only at the import that leads to an earlier path, not at each of its files. */
function findCycle({ importer, target }: Import): string | undefined {
  const chain = target <= importer && findImportChain(graph, target, (path) => path === importer);
  return chain ? `which closes a cycle: ${formatChain([importer, ...chain])}.` : undefined;
}

function findViolation(entry: Import): string | undefined {
  if (!entry.importer.startsWith(CORE_SOURCE))
    return findEntryPointViolation(entry) ?? findCycle(entry);
  if (entry.importer.endsWith('.test.ts')) return undefined;
  return (
    findLayerViolation(entry) ??
    findPurityViolation(entry) ??
    findCommandViolation(entry) ??
    findCycle(entry)
  );
}

for (const entry of [...graph.values()].flat()) {
  const violation = findViolation(entry);
  if (violation) reportViolation(entry.location, `imports ${entry.specifier}, ${violation}`);
}

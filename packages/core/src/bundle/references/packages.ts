import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { getField, getStringField, isRecord } from '../../base/collections.ts';
import { getParentPath, isUnder, listAncestorPaths } from '../../base/files/paths.ts';
import { type SkillBundling, stripDirectoryPrefix } from '../../model/bundling.ts';
import { parsePythonImports } from './script-dependencies.ts';
import type { SourceIndex } from './source-index.ts';

/** Maps each path in a bundled skill to its path in the source. */
export type SourcePaths = ReadonlyMap<string, string>;

const PACKAGE_FILE = 'package.json';
const IMPORT_SPECIFIER = /\b(?:from|import|require)[\s(]{0,20}["']((?:@[\w.-]+\/)?\w[\w.-]*)/g;
const IMPORT_STATEMENT =
  /^(?:(?:import (?!type )[^\n'"]{0,200}|\} )from |(?:const|let|var) [^\n=]{1,200}= require\()["']((?:@[\w.-]+\/)?\w[\w.-]*)[/"']/gm;

/** Builds the package.json files to add, so that each script retains its module type in Node. */
export function buildPackageFiles(
  index: SourceIndex,
  sourcePaths: SourcePaths,
  { root, sharedDirectory }: Pick<SkillBundling, 'root' | 'sharedDirectory'>,
): Record<string, string> {
  const getModuleType = (path: string | undefined) =>
    getStringField(index.readJson(path ?? ''), 'type')?.match(/^(?:module|commonjs)$/)?.[0];
  const addedTypes = new Map<string, string | undefined>();
  // Outer scopes come first, since an inner one is added only if its type differs.
  const scripts = [...sourcePaths]
    .filter(([path]) => /\.[jt]sx?$/.test(path))
    .map(([path, source]) => {
      const scope = index.findNearest(source, PACKAGE_FILE);
      const mirroredPath =
        scope && isUnder(root, scope) ? stripDirectoryPrefix(root, scope) : PACKAGE_FILE;
      const packagePath = isUnder(sharedDirectory, path)
        ? `${sharedDirectory}/${mirroredPath}`
        : PACKAGE_FILE;
      return { path, place: packagePath, type: getModuleType(scope) };
    })
    .sort((a, b) => a.place.length - b.place.length);
  for (const { path, place: packagePath, type } of scripts) {
    const nearestPackagePath = [...listAncestorPaths(path)]
      .map((directory) => posix.join(directory, PACKAGE_FILE))
      .find((candidate) => sourcePaths.has(candidate) || addedTypes.has(candidate));
    const hasExpectedType =
      nearestPackagePath &&
      (addedTypes.get(nearestPackagePath) ?? getModuleType(sourcePaths.get(nearestPackagePath))) ===
        type;
    if (!hasExpectedType && !sourcePaths.has(packagePath)) addedTypes.set(packagePath, type);
  }
  return Object.fromEntries(
    [...addedTypes].map(([path, type]) => [path, `${JSON.stringify({ type })}\n`]),
  );
}

/**
 * Lists the commands that install the imports of a skill's scripts, each with its directory in the
 * skill.
 */
export function listInstallSteps(index: SourceIndex, sourcePaths: SourcePaths) {
  const listScripts = (extensionPattern: RegExp) =>
    [...sourcePaths].filter(([path]) => extensionPattern.test(path));
  const [javaScript, python] = [listScripts(/\.[cm]?[jt]sx?$/), listScripts(/\.py$/)];
  if (javaScript.length + python.length === 0) return [];
  const steps: Array<{ directory: string; command: string }> = [];
  for (const [path, source] of sourcePaths) {
    // The dependencies of a template or a sample project are installed in the user's project.
    if (/(?:^|\/)(?:assets|templates?|examples?|samples?|fixtures|tests?)\//.test(path)) continue;
    const command = getInstallCommand(index, source, javaScript.length > 0, python.length > 0);
    if (command) steps.push({ directory: getParentPath(path), command });
  }

  // These dependencies are declared in an ancestor directory's file, which is not bundled with the
  // skill.
  const bundledPaths = new Set(sourcePaths.values());
  const findAncestorManifest = (source: string, name: string) =>
    [index.findNearest(source, name)].find((path) => path && !bundledPaths.has(path)) ?? '';
  const npmPackages = javaScript.flatMap(([, source]) => {
    const declaredDependencies = getField(
      index.readJson(findAncestorManifest(source, PACKAGE_FILE)),
      'dependencies',
    );
    if (!isRecord(declaredDependencies)) return listUndeclaredImports(index, source);
    return [...index.readText(source).matchAll(IMPORT_SPECIFIER)].flatMap(([, name = '']) => {
      const range = getStringField(declaredDependencies, name);
      if (range === undefined) return [];
      return /^[\w.^~ <>=|*-]+$/.test(range) ? `"${name}@${range}"` : name;
    });
  });
  const pipPackages = python.flatMap(([, source]) => {
    const requirements =
      index.readText(findAncestorManifest(source, 'requirements.txt')).match(/^\w[\w.-]*/gm) ?? [];
    if (requirements.length === 0) return [];
    const imports = parsePythonImports(source, index.readText(source));
    const modules = new Set(imports.map(({ name }) => name.split('.')[0]?.toLowerCase()));
    const toModuleName = (name: string) => name.toLowerCase().replaceAll('-', '_');
    return requirements.filter((name) =>
      [name, name.replace(/^py(?:thon-)?/i, '')].some((spelling) =>
        modules.has(toModuleName(spelling)),
      ),
    );
  });
  for (const [program, packages] of [
    ['npm install --no-save --prefix .', npmPackages],
    ['pip install', pipPackages],
  ] as const) {
    const names = [...new Set(packages)].sort().join(' ');
    if (names) steps.push({ directory: '', command: `${program} ${names}` });
  }
  return steps;
}

/**
 * Lists a script's imports if no package.json declares dependencies. Only Bun would auto-install
 * them.
 */
function listUndeclaredImports(index: SourceIndex, source: string): string[] {
  if (!/(?:^|\/)scripts\//.test(source) || /\.(?:test|spec|d)\./.test(source)) return [];
  const { dependencies, devDependencies } =
    index.readJson(index.findNearest(source, PACKAGE_FILE) ?? '') ?? {};
  if (dependencies || devDependencies) return [];
  return [...index.readText(source).matchAll(IMPORT_STATEMENT)].flatMap(([, name = '']) =>
    isBuiltin(name) || name === 'bun' ? [] : name,
  );
}

function getInstallCommand(index: SourceIndex, source: string, hasJs: boolean, hasPython: boolean) {
  const name = posix.basename(source);
  if (name === PACKAGE_FILE && hasJs) {
    const declaredDependencies = getField(index.readJson(source), 'dependencies');
    return isRecord(declaredDependencies) && Object.keys(declaredDependencies).length > 0
      ? 'npm install'
      : undefined;
  }
  if (name === 'requirements.txt' && hasPython && /^\w/m.test(index.readText(source)))
    return 'pip install -r requirements.txt';
  const dependenciesPattern = /^dependencies\s*=\s*\[\s*[^\s\]]/m;
  if (name === 'pyproject.toml' && hasPython && dependenciesPattern.test(index.readText(source)))
    return 'uv sync';
  return undefined;
}

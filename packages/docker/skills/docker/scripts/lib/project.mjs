import { existsSync, readFileSync, statSync } from 'node:fs';
import { delimiter, dirname, join, relative, resolve } from 'node:path';
import {
  EMPTY_SERVICE,
  getField,
  mergeService,
  readString,
  toList,
  unwrapReplacement,
} from './service.mjs';
import { interpolate, readVariables } from './variables.mjs';
import { parseYaml, Replacement } from './yaml.mjs';

/** @import { FileContext, Service } from './service.mjs' */
/** @import { Variables } from './variables.mjs' */

const COMPOSE_FILE_NAMES = [
  'compose.yaml',
  'compose.yml',
  'docker-compose.yml',
  'docker-compose.yaml',
];
const OVERRIDE_FILE_NAMES = ['compose', 'docker-compose'].flatMap((stem) =>
  ['yml', 'yaml'].map((extension) => `${stem}.override.${extension}`),
);

/** @type {(directory: string, names: string[]) => string[]} A virtualenv is often called .env. */
const findExistingFiles = (directory, names) =>
  names
    .map((name) => join(directory, name))
    .filter((path) => existsSync(path) && statSync(path).isFile());

/** @type {(directory: string) => string[]} Finds the Compose file in the nearest ancestor, and its override file. */
function findComposeFiles(directory) {
  const [mainFile] = findExistingFiles(directory, COMPOSE_FILE_NAMES);
  if (mainFile) return [mainFile, ...findExistingFiles(directory, OVERRIDE_FILE_NAMES).slice(0, 1)];
  return dirname(directory) === directory ? [] : findComposeFiles(dirname(directory));
}

/**
 * Reads the project that `docker compose` would, given the same options in the same directory.
 * @param {{ cwd: string, env: Variables, files: string[], envFiles: string[], profiles: string[] }} options
 */
export function readProject({ cwd, env, ...options }) {
  /** @param {string[]} paths */
  const resolvePaths = (paths) => paths.map((path) => resolve(cwd, path));
  /** @type {(directory: string, shell: Variables) => Variables} */
  const loadVariables = (directory, shell) =>
    readVariables(
      options.envFiles.length > 0
        ? resolvePaths(options.envFiles)
        : findExistingFiles(directory, ['.env']),
      shell,
    );
  const initialVariables = options.files.length > 0 ? env : loadVariables(cwd, env);
  const filesFromEnv = initialVariables.COMPOSE_FILE?.split(
    initialVariables.COMPOSE_PATH_SEPARATOR || delimiter,
  ).filter(Boolean);
  const explicitFiles = options.files.length > 0 ? options.files : (filesFromEnv ?? []);
  const files = explicitFiles.length > 0 ? resolvePaths(explicitFiles) : findComposeFiles(cwd);
  if (!files[0]) return undefined;

  const directory = dirname(files[0]);
  const variables = loadVariables(directory, initialVariables);
  /** @type {Set<string>} */
  const warnings = new Set();
  const services = readServices(files, { cwd, directory, variables, warnings, chain: [] });
  const profilesFromEnv = variables.COMPOSE_PROFILES?.split(',').map((name) => name.trim()) ?? [];
  const profiles = options.profiles.length > 0 ? options.profiles : profilesFromEnv;
  return { directory, files, profiles, services, warnings: [...warnings] };
}

/**
 * @typedef {{ cwd: string, directory: string, variables: Variables, warnings: Set<string>, chain: string[] }} Scope
 * @type {(files: string[], scope: Scope) => Map<string, Service>}
 */
function readServices(files, scope) {
  /** @type {Map<string, Service>} */
  const services = new Map();
  for (const file of files) {
    const fileContext = createFileContext(file, scope);
    for (const document of readDocuments(file, fileContext)) {
      for (const entry of toList(document.get('include'))) {
        for (const [name, service] of readIncludedServices(
          entry,
          fileContext,
          enterScope(scope, file),
        )) {
          services.set(name, service);
        }
      }
      for (const [name, layer] of getServiceDefinitions(document, fileContext)) {
        const base =
          layer instanceof Replacement ? EMPTY_SERVICE : (services.get(name) ?? EMPTY_SERVICE);
        if (layer instanceof Replacement && !layer.value) services.delete(name);
        else services.set(name, resolveService(base, name, document, file, scope));
      }
    }
  }
  return services;
}

/** @type {(scope: Scope, step: string) => Scope} */
function enterScope(scope, step) {
  if (scope.chain.includes(step)) throw new Error(`${step} includes or extends itself`);
  return { ...scope, chain: [...scope.chain, step] };
}

/** @type {(file: string, scope: Scope) => FileContext} */
function createFileContext(file, { cwd, directory, variables, warnings }) {
  const fill = (/** @type {string} */ text) =>
    interpolate(text, variables, (warning) => warnings.add(warning));
  return { label: relative(cwd, file), directory, fill };
}

/** @type {(file: string, fileContext: FileContext) => Map<string, unknown>[]} */
function readDocuments(file, { label }) {
  if (!existsSync(file)) throw new Error(`${label} does not exist`);
  const text = readFileSync(file, 'utf8');
  if (text.includes('\0')) throw new Error(`${label} is not UTF-8 text`);
  return parseYaml(text, label).map((document) => {
    if (document instanceof Map) return document;
    throw new Error(`${label} contains no mapping, so it is not a Compose file`);
  });
}

/** @type {(document: unknown, fileContext: FileContext) => Map<string, unknown>} */
function getServiceDefinitions(document, { label }) {
  const services = unwrapReplacement(getField(document, 'services')) ?? new Map();
  if (!(services instanceof Map)) throw new Error(`${label}: "services" must be a mapping`);
  for (const [name, service] of services) {
    if (unwrapReplacement(service) === null || unwrapReplacement(service) instanceof Map) continue;
    throw new Error(`${label}: the service "${name}" must be a mapping`);
  }
  return services;
}

/** @type {(base: Service, name: string, document: unknown, file: string, scope: Scope) => Service} */
function resolveService(base, name, document, file, scope) {
  const fileContext = createFileContext(file, scope);
  const services = getServiceDefinitions(document, fileContext);
  if (!services.has(name))
    throw new Error(`${fileContext.label} has no service "${name}" to extend`);
  const layer = services.get(name);
  const parent = unwrapReplacement(getField(layer, 'extends'));
  if (!parent) return mergeService(base, layer, fileContext);

  const innerScope = enterScope(scope, `${name} of ${file}`);
  const parentName =
    readString(parent instanceof Map ? parent.get('service') : parent, fileContext) ?? '';
  const rawPath = readString(getField(parent, 'file'), fileContext);
  if (!rawPath)
    return mergeService(
      resolveService(base, parentName, document, file, innerScope),
      layer,
      fileContext,
    );
  const parentFile = resolve(scope.directory, rawPath);
  const parentScope = { ...innerScope, directory: dirname(parentFile) };
  const [parentDocument] = readDocuments(parentFile, createFileContext(parentFile, parentScope));
  return mergeService(
    resolveService(base, parentName, parentDocument, parentFile, parentScope),
    layer,
    fileContext,
  );
}

/** @type {(entry: unknown, fileContext: FileContext, scope: Scope) => Map<string, Service>} */
function readIncludedServices(entry, fileContext, scope) {
  /** @param {unknown} value */
  const resolveIncludePaths = (value) =>
    toList(value).map((item) => {
      const rawPath = readString(item, fileContext) ?? '';
      if (!/^(?:\w+:\/\/|git@)/.test(rawPath)) return resolve(scope.directory, rawPath);
      throw new Error(
        `${fileContext.label} includes a remote file, which this script does not fetch`,
      );
    });
  const files = resolveIncludePaths(entry instanceof Map ? entry.get('path') : entry);
  const [directory = dirname(files[0] ?? '')] = resolveIncludePaths(
    getField(entry, 'project_directory'),
  );
  const envFiles = getField(entry, 'env_file')
    ? resolveIncludePaths(getField(entry, 'env_file'))
    : findExistingFiles(directory, ['.env']);
  return readServices(files, {
    ...scope,
    directory,
    variables: readVariables(envFiles, scope.variables),
  });
}

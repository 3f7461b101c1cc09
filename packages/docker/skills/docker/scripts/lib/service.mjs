import { homedir } from 'node:os';
import { posix, resolve } from 'node:path';
import { Replacement } from './yaml.mjs';

/**
 * @typedef {{ type: string, source: string, target: string, readOnly: boolean }} Mount
 * @typedef {{ context?: string, dockerfile?: string, target?: string }} Build
 * @typedef {object} Service
 * @property {string} [image]
 * @property {Build} [build]
 * @property {string} [workingDir]
 * @property {string} [user]
 * @property {Mount[]} mounts
 * @property {Mount[]} synced The paths that `docker compose watch` copies into the container.
 * @property {string[]} ports
 * @property {string[]} profiles
 * @property {string[]} dependsOn
 * @property {string[]} environment Names only: the values are often secret.
 *
 * @typedef {object} FileContext The file in which a service is defined.
 * @property {string} label
 * @property {string} directory The base of its relative paths.
 * @property {(text: string) => string} fill Interpolates variables.
 */

/** @type {Service} */
export const EMPTY_SERVICE = {
  mounts: [],
  synced: [],
  ports: [],
  profiles: [],
  dependsOn: [],
  environment: [],
};

/** @type {(value: unknown) => unknown} */
export const unwrapReplacement = (value) => (value instanceof Replacement ? value.value : value);
/** @type {(value: unknown, key: string) => unknown} */
export const getField = (value, key) => {
  const map = unwrapReplacement(value);
  return map instanceof Map ? map.get(key) : undefined;
};
/** @type {(value: unknown) => unknown[]} */
export const toList = (value) => [unwrapReplacement(value) ?? []].flat();

/** @type {(value: unknown, fileContext: FileContext) => string | undefined} */
export function readString(value, { fill, label }) {
  const text = unwrapReplacement(value) ?? undefined;
  if (text === undefined || typeof text === 'string') return text && fill(text);
  throw new Error(`${label}: expected a string, but found a list or mapping`);
}

/**
 * Merges the definition `layer` into `base`, which comes from earlier files or `extends`.
 * @type {(base: Service, layer: unknown, fileContext: FileContext) => Service}
 */
export function mergeService(base, layer, fileContext) {
  /** @type {(key: string, baseValue: string | undefined, from?: unknown) => string | undefined} */
  const mergeScalar = (key, baseValue, from = layer) =>
    getField(from, key) ? readString(getField(from, key), fileContext) : baseValue;
  /** @type {<T>(key: string, baseValue: T[], read: (value: unknown) => T[], id?: (item: T) => unknown) => T[]} */
  const mergeList = (key, baseValue, read, getKey = (item) => item) => {
    const value = getField(layer, key);
    const items = [
      ...(value instanceof Replacement ? [] : baseValue),
      ...read(unwrapReplacement(value)),
    ];
    return [...new Map(items.map((item) => [getKey(item), item])).values()];
  };
  /** @param {unknown} value A list of `name` or `name=value`, or a mapping. */
  const readNames = (value) => {
    const entries = value instanceof Map ? [...value] : toList(value).map((item) => [item]);
    // Values are interpolated only to report unset variables.
    for (const [, text] of entries) if (typeof text === 'string') fileContext.fill(text);
    return entries.map(([name]) => readString(name, fileContext)?.split('=')[0] ?? '');
  };

  function mergeBuild() {
    const rawBuild = getField(layer, 'build');
    const baseValue = rawBuild instanceof Replacement ? undefined : base.build;
    if (!unwrapReplacement(rawBuild)) return baseValue;
    const context = readString(
      unwrapReplacement(rawBuild) instanceof Map ? getField(rawBuild, 'context') : rawBuild,
      fileContext,
    );
    const isRemote = /^(?:\w+:\/\/|git@)/.test(context ?? '');
    return {
      context: isRemote
        ? context
        : resolveHostPath(context ?? baseValue?.context ?? '.', fileContext),
      dockerfile: mergeScalar('dockerfile', baseValue?.dockerfile, rawBuild),
      target: mergeScalar('target', baseValue?.target, rawBuild),
    };
  }

  return {
    image: mergeScalar('image', base.image),
    build: mergeBuild(),
    workingDir: mergeScalar('working_dir', base.workingDir),
    user: mergeScalar('user', base.user),
    mounts: mergeList(
      'volumes',
      base.mounts,
      (volumes) => toList(volumes).map((volume) => readMount(volume, fileContext)),
      ({ target }) => target,
    ),
    synced: mergeList('develop', base.synced, (develop) =>
      readSyncRules(getField(develop, 'watch'), fileContext),
    ),
    ports: mergeList('ports', base.ports, (ports) =>
      toList(ports).map((port) => readPort(port, fileContext)),
    ),
    profiles: mergeList('profiles', base.profiles, readNames),
    dependsOn: mergeList('depends_on', base.dependsOn, readNames),
    environment: mergeList('environment', base.environment, readNames),
  };
}

/** @type {(path: string, fileContext: FileContext) => string} */
function resolveHostPath(path, { directory }) {
  return /^[a-z]:[\\/]/i.test(path)
    ? path
    : resolve(directory, path.replace(/^~(?=\/|$)/, homedir()));
}

/** @type {(path: string) => string} */
const normalizeContainerPath = (path) => posix.normalize(path).replace(/(?<=.)\/$/, '');

/** @type {(value: unknown, fileContext: FileContext) => Mount} */
function readMount(value, fileContext) {
  if (value instanceof Map) {
    const [type = 'volume', source = '', target = '', readOnly = ''] = [
      'type',
      'source',
      'target',
      'read_only',
    ].map((key) => readString(value.get(key), fileContext));
    return {
      type,
      source: type === 'bind' ? resolveHostPath(source, fileContext) : source,
      target: normalizeContainerPath(target),
      readOnly: /^(?:true|yes|on)$/i.test(readOnly),
    };
  }
  // The colon after a drive letter is not a separator.
  const segments = (readString(value, fileContext) ?? '').split(/(?<!^[a-z]):|:(?![\\/])/i);
  const [source = '', target = '', options = ''] =
    segments.length > 1 ? segments : ['', ...segments];
  const isBind = /^(?:[./~]|[a-z]:)/i.test(source);
  return {
    type: isBind ? 'bind' : 'volume',
    source: isBind ? resolveHostPath(source, fileContext) : source,
    target: normalizeContainerPath(target),
    readOnly: options.split(',').includes('ro'),
  };
}

/** @type {(rules: unknown, fileContext: FileContext) => Mount[]} */
function readSyncRules(rules, fileContext) {
  return toList(rules).flatMap((rule) => {
    const [action, path, target] = ['action', 'path', 'target'].map((key) =>
      readString(getField(rule, key), fileContext),
    );
    if (!action?.startsWith('sync') || !path || !target) return [];
    return {
      type: 'sync',
      source: resolveHostPath(path, fileContext),
      target: normalizeContainerPath(target),
      readOnly: false,
    };
  });
}

/** @type {(value: unknown, fileContext: FileContext) => string} Converts either port syntax to the short one. */
function readPort(value, fileContext) {
  if (!(value instanceof Map)) return readString(value, fileContext)?.replace(/\/tcp$/, '') ?? '';
  const [address, published, target, protocol = 'tcp'] = [
    'host_ip',
    'published',
    'target',
    'protocol',
  ].map((key) => readString(value.get(key), fileContext));
  const segments = address ? [address, published, target] : [published, target].filter(Boolean);
  return segments.join(':') + (protocol === 'tcp' ? '' : `/${protocol}`);
}

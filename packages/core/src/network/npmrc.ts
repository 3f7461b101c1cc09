import { dirname, resolve } from 'node:path';
import { parse } from 'ini';
import registryDefaults from 'npm-registry-fetch/lib/default-opts.js';
import { getOwnProperty, isRecord } from '../base/collections.ts';
import type { Env } from '../base/context.ts';
import { SkillyardError } from '../base/errors.ts';
import { readText } from '../base/files/disk.ts';

export type NpmrcValues = Record<string, string>;

/** Imported from a library file that loads no network code. */
export const PUBLIC_REGISTRY = registryDefaults.registry;

/** `${NAME}`, npm's `${NAME?}`, and the `${NAME-fallback}` and `${NAME:-fallback}` of pnpm and Yarn. */
const VARIABLE_PATTERN = /(?<!\\)\$\{([^${}?:-]+)(?:(\?|:?-)([^{}]*))?\}/g;

export function createBadNpmrcError(message: string, hint: string): SkillyardError {
  return new SkillyardError('bad-npmrc', message, { hint });
}

export function readEnvSettings(env: Env, tool: 'npm' | 'pnpm' = 'npm'): NpmrcValues {
  const settings: NpmrcValues = {};
  for (const [variable, value] of Object.entries(env)) {
    const key = new RegExp(`^${tool}_config_(.+)`, 'i').exec(variable)?.[1];
    if (!key || !value) continue;
    settings[key.startsWith('//') ? key : key.replace(/(?!^)_/g, '-').toLowerCase()] = value;
  }
  return settings;
}

/** Reads any tool's settings file. Pasted text may be indented with no-break spaces. */
export function readSettingsText(path: string): string | undefined {
  const text = readText(path);
  if (text?.includes('\0')) {
    // Ignoring the file would send requests for private packages to the public registry.
    throw createBadNpmrcError(`${path} is not UTF-8 text; it may be UTF-16.`, 'Save it as UTF-8.');
  }
  return text
    ?.replace(/^\ufeff/, '')
    .replace(/\r\n?/g, '\n')
    .replaceAll('\u00a0', ' ');
}

/** Reads the settings in one file, without expanding variables. */
export function readNpmrc(path: string): NpmrcValues {
  const content = readSettingsText(path)?.trimStart() ?? '';
  const settings: NpmrcValues = {};
  for (const [rawKey, value] of Object.entries(parse(content))) {
    const key = normalizeKey(rawKey);
    if (/^(?:@[\w.~-]+:)?registry[\s:]/i.test(key)) {
      throw createBadNpmrcError(
        `A registry in ${path} has no "=" before it.`,
        'Write @scope:registry=<url>.',
      );
    }
    // npm also ignores everything under a [section].
    if (isRecord(value)) continue;
    const text = Array.isArray(value) ? value.join(key === 'ca' ? '\n' : ',') : String(value);
    const isRelativeFile = key === 'cafile' && !/^~|\$\{/.test(text);
    if (text !== '') settings[key] = isRelativeFile ? resolve(dirname(path), text) : text;
  }
  return settings;
}

/** Normalizes the case of the setting name only. A host, path or scope prefix is case-sensitive. */
function normalizeKey(key: string): string {
  const nameStart = key.lastIndexOf(':') + 1;
  if (key.includes('${', nameStart)) return key;
  return (
    key.slice(0, nameStart) + key.slice(nameStart).toLowerCase().replace('authtoken', 'authToken')
  );
}

export function expandHomePrefix(path: string, home: string): string {
  return path.replace(/^~(?=[/\\])/, () => home);
}

function shouldUseFallback(value: string | undefined, operator: string | undefined): boolean {
  return operator === ':-' ? !value : operator !== undefined && value === undefined;
}

export function expandVariables(text: string, env: Env): string {
  return text.replace(VARIABLE_PATTERN, (match, name, operator, fallback) =>
    shouldUseFallback(getOwnProperty(env, name), operator)
      ? fallback
      : (getOwnProperty(env, name) ?? match),
  );
}

/** Lists the variables that `expandVariables` substitutes in `text`, including unset ones without a fallback. */
export function listReferencedVariables(text: string, env: Env): string[] {
  return [...text.matchAll(VARIABLE_PATTERN)].flatMap(([, name = '', operator]) =>
    shouldUseFallback(getOwnProperty(env, name), operator) ? [] : name,
  );
}

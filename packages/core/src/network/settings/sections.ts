import { parse, YAMLError } from 'yaml';
import { isRecord } from '../../base/collections.ts';
import { createBadNpmrcError, readSettingsText } from '../npmrc.ts';
import type { SettingOrigin, SettingSourceKind } from './setting.ts';

/** A mapping in a YAML or TOML file. A value of the wrong type is an error and is never ignored. */
export interface SettingsSection extends SettingOrigin {
  /** Whether the value of `key` is a mapping. */
  hasSection(key: string): boolean;
  getSection(key: string): SettingsSection;
  getString(key: string): string | undefined;
  getList(key: string): string[];
  keys(): string[];
  createError(key: string, problem: string): Error;
}

/** The representations of an absent or empty value, including under YAML's failsafe schema. */
const EMPTY_VALUES: readonly unknown[] = [undefined, null, '', 'null', '~'];
const HINT =
  'Correct it. No registry is queried until then, as the file may configure a private one.';

const LIKELY_CAUSES = [
  [/^```/m, ' It contains a Markdown code fence.'],
  [/[“”‘’]/, ' It contains typographic quotes.'],
  [/^\t/m, ' It is indented with tabs.'],
] as const;

export function createSettingsSection(
  origin: SettingOrigin,
  data: unknown,
  path = '',
): SettingsSection {
  const { kind, file } = origin;
  const createError = (key: string, problem: string) =>
    createBadNpmrcError(`"${path}${key}" in ${file} ${problem}.`, HINT);
  const values = EMPTY_VALUES.includes(data) ? {} : data;
  if (!isRecord(values)) {
    throw createBadNpmrcError(
      `${path && `"${path.slice(0, -1)}" in `}${file} is not a mapping.`,
      HINT,
    );
  }
  const byLowerCase = new Map(
    Object.entries(values).map(([key, value]) => [key.toLowerCase(), value]),
  );
  const getValue = (key: string) =>
    Object.hasOwn(values, key) ? values[key] : byLowerCase.get(key.toLowerCase());
  function toStringValue(key: string, value: unknown): string {
    if (value && typeof value === 'object') throw createError(key, 'is not a string');
    return EMPTY_VALUES.includes(value) ? '' : String(value).trim();
  }
  return {
    kind,
    file,
    createError,
    keys: () => Object.keys(values),
    hasSection: (key) => isRecord(getValue(key)),
    getSection: (key) => createSettingsSection(origin, getValue(key), `${path}${key}.`),
    getString: (key) => toStringValue(key, getValue(key)) || undefined,
    getList: (key) => [getValue(key) ?? []].flat().map((value) => toStringValue(key, value)),
  };
}

/** Parses a scope key, with or without its `@`. */
export function parseScopeKey(key: string, section: SettingsSection): string {
  if (/^@?[\w.~-]+$/.test(key.trim())) return key.trim().replace(/^@?/, '@');
  throw section.createError(key, 'is not a scope');
}

/**
 * A parser's message quotes the line, which may contain a token, so only the line number is
 * reported.
 */
export function createSyntaxError(file: string, format: string, line?: number, text = ''): Error {
  const cause = LIKELY_CAUSES.find(([pattern]) => pattern.test(text))?.[1] ?? '';
  return createBadNpmrcError(
    `${file} is not valid ${format}${line ? `, at line ${line}` : ''}.${cause}`,
    HINT,
  );
}

export function readYaml(kind: SettingSourceKind, file: string): SettingsSection | undefined {
  const text = readSettingsText(file);
  if (text === undefined) return undefined;
  let data: unknown;
  try {
    // The failsafe schema parses a token such as 1e5 as a string.
    data = parse(text, { schema: 'failsafe', merge: true, logLevel: 'error' });
  } catch (error) {
    throw createSyntaxError(
      file,
      'YAML',
      error instanceof YAMLError ? error.linePos?.[0].line : undefined,
      text,
    );
  }
  return createSettingsSection({ kind, file }, data);
}

export async function readToml(
  kind: SettingSourceKind,
  file: string,
): Promise<SettingsSection | undefined> {
  const text = readSettingsText(file);
  if (text === undefined) return undefined;
  const toml = await import('smol-toml');
  let data: unknown;
  try {
    data = toml.parse(text);
  } catch (error) {
    throw createSyntaxError(
      file,
      'TOML',
      error instanceof toml.TomlError ? error.line : undefined,
      text,
    );
  }
  return createSettingsSection({ kind, file }, data);
}

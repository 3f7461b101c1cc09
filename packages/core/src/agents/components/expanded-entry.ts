// `gemini mcp add` rewrites every entry in its file with the variables expanded. Gemini CLI has no
// other way to pass a secret to a server, so expanded entries must be detected.
import { isDeepStrictEqual } from 'node:util';
import { getField, getOwnProperty, isRecord } from '../../base/collections.ts';
import { VARIABLE_PATTERN } from './server-values.ts';

const GLOBAL_VARIABLE_PATTERN = new RegExp(VARIABLE_PATTERN, 'g');

type Environment = Readonly<Record<string, string | undefined>>;

/** Lists the variables of `template` that are expanded in the same field of `savedValue`. */
export function findExpandedVariables(template: unknown, savedValue: unknown): string[] {
  if (isRecord(template)) {
    const names = Object.entries(template).flatMap(([key, value]) =>
      findExpandedVariables(value, getField(savedValue, key)),
    );
    return [...new Set(names)];
  }
  if (typeof template !== 'string' || typeof savedValue !== 'string' || savedValue === '')
    return [];
  const references = [...template.matchAll(GLOBAL_VARIABLE_PATTERN)];
  // A reference to another variable, including the `$NAME` form, is a user edit.
  const savedCount = savedValue.match(/\$\{\w|(?<!\S)\$[A-Z_]+(?!\S)/g)?.length ?? 0;
  if (savedCount >= references.length) return [];
  return references.flatMap(([reference, name = '']) =>
    savedValue.includes(reference) ? [] : name,
  );
}

/** Whether `savedValue` equals `template` expanded with `env`, so that replacing it loses no data. */
export function isTemplateExpansion(
  template: unknown,
  savedValue: unknown,
  env: Environment,
): boolean {
  const expandReference = (reference: string, name: string, fallback: string | undefined) =>
    fallback === undefined
      ? (getOwnProperty(env, name) ?? reference)
      : getOwnProperty(env, name) || fallback;
  const expandedValue = JSON.parse(JSON.stringify(template), (_, value) =>
    typeof value === 'string' ? value.replace(GLOBAL_VARIABLE_PATTERN, expandReference) : value,
  );
  return isDeepStrictEqual(expandedValue, JSON.parse(JSON.stringify(savedValue)));
}

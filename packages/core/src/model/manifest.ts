import { basename } from 'node:path';
import { getField, isRecord } from '../base/collections.ts';
import { SkillyardError } from '../base/errors.ts';
import { splitBom } from '../base/text.ts';
import { type Manifest, manifestSchema } from './manifest-schema.ts';
import { createUnmergedFileError, hasConflictMarkers } from './syntax/conflict-markers.ts';
import {
  type DataFormat,
  DataSyntaxError,
  getLineNumber,
  jsonFormat,
  rewriteData,
  yamlFormat,
} from './syntax/data-file.ts';
import { describePasteErrors } from './syntax/paste-errors.ts';
import { describeIssues } from './syntax/validation.ts';

export const PACKAGE_KEY = 'skillyard';

export interface ManifestFile {
  path: string;
  /** Undefined while the file does not exist. */
  text: string | undefined;
}

export function getDataFormat(path: string): DataFormat {
  return path.endsWith('.json') ? jsonFormat : yamlFormat;
}

/** Returns the key path of the manifest in its file: `skillyard` in a package.json, otherwise empty. */
function getRootKeys(path: string): string[] {
  return basename(path) === 'package.json' ? [PACKAGE_KEY] : [];
}

/**
 * Strips a byte order mark. A lone CR becomes LF, because the YAML parser does not treat it as a
 * line ending.
 */
function normalizeText(text?: string): string {
  return splitBom(text)[1].replace(/\r(?!\n)/g, '\n');
}

function createBadManifestError(path: string, details: string[]): SkillyardError {
  return new SkillyardError('bad-manifest', `${path} is not a valid manifest.`, {
    details,
    hint: `Correct it, then run the command again. Its keys are: ${Object.keys(manifestSchema.shape).slice(1, -1).join(', ')}.`,
  });
}

/** Parses the entire file without validating it. For a package.json, this includes npm's keys. */
export function parseManifestDocument({ path, text }: ManifestFile): unknown {
  const source = normalizeText(text);
  if (hasConflictMarkers(source)) throw createUnmergedFileError(path);
  if (source.includes('\0'))
    throw createBadManifestError(path, ['It is not UTF-8 text. Save it as UTF-8.']);
  try {
    return source === '' ? undefined : getDataFormat(path).parse(source);
  } catch (error) {
    if (!(error instanceof DataSyntaxError)) throw error;
    const syntaxError = `line ${getLineNumber(source, error.offset)}: ${error.message}.`;
    throw createBadManifestError(path, [...describePasteErrors(source), syntaxError]);
  }
}

function parseRawManifest(file: ManifestFile): unknown {
  return getRootKeys(file.path).reduce(getField, parseManifestDocument(file));
}

export function parseManifest(file: ManifestFile): Manifest {
  if (file.text === undefined) return {};
  const rawData = parseRawManifest(file) ?? {};
  // In YAML, a key without a value is null. Treat it as absent.
  const nonNullEntries = isRecord(rawData)
    ? Object.entries(rawData).filter(([, value]) => value !== null)
    : null;
  const result = manifestSchema.safeParse(
    nonNullEntries ? Object.fromEntries(nonNullEntries) : rawData,
  );
  if (result.success) return result.data;
  const details = describeIssues(result.error.issues).map(({ path, message }) => {
    const line = findManifestLine(
      file,
      path.map((key) => (typeof key === 'number' ? key : String(key))),
    );
    return `line ${line}: ${message}`;
  });
  throw createBadManifestError(file.path, [
    ...describePasteErrors(normalizeText(file.text)),
    ...details,
  ]);
}

/** Validates the `agents` option of a host application, which has the shape of the manifest's key. */
export function parseHostAgents(agents: unknown): Manifest['agents'] {
  if (agents === undefined) return undefined;
  const result = manifestSchema.safeParse({ agents });
  if (result.success) return result.data.agents;
  throw new SkillyardError('bad-manifest', 'The "agents" option is not valid.', {
    details: describeIssues(result.error.issues).map(({ message }) => message),
    hint: 'It takes the same entries as "agents" in a manifest.',
  });
}

export function findManifestLine({ path, text }: ManifestFile, keys: readonly (string | number)[]) {
  const source = normalizeText(text);
  return getLineNumber(
    source,
    getDataFormat(path).findOffset(source, [...getRootKeys(path), ...keys]) ?? 0,
  );
}

/** Returns the text of `file`, edited from `before` to `after`. Unchanged text keeps its formatting. */
export function renderManifestText(file: ManifestFile, before: Manifest, after: Manifest) {
  const keys = Object.keys({ ...before, ...after }) as Array<keyof Manifest>;
  const changedKeys = keys.filter(
    (key) => JSON.stringify(before[key]) !== JSON.stringify(after[key]),
  );
  if (changedKeys.length === 0) return file.text;
  const format = getDataFormat(file.path);
  const rawData = parseRawManifest(file);
  let text = normalizeText(file.text);
  if (format === jsonFormat && rawData === undefined)
    text = `${text.trim() && `${text.trimEnd()}\n`}{}\n`;
  for (const key of changedKeys) {
    text = rewriteData(
      format,
      text,
      [...getRootKeys(file.path), key],
      getField(rawData, key),
      after[key],
    );
  }
  return splitBom(file.text)[0] + text;
}

/**
 * Returns `manifest` with one entry of `section` set or removed. Only `extensions` is retained when
 * empty.
 */
export function withManifestEntry<K extends 'extensions' | 'resolutions' | 'ejected'>(
  manifest: Manifest,
  section: K,
  name: string,
  value: NonNullable<Manifest[K]>[string] | undefined,
): Manifest {
  const entries = Object.entries({ ...manifest[section], [name]: value }).filter(
    ([, entryValue]) => entryValue !== undefined,
  );
  const shouldKeepSection = entries.length > 0 || section === 'extensions';
  return { ...manifest, [section]: shouldKeepSection ? Object.fromEntries(entries) : undefined };
}

/** Returns the text of `file` without the manifest. Undefined unless the file is a package.json. */
export function stripManifest(file: ManifestFile): string | undefined {
  if (getRootKeys(file.path).length === 0) return undefined;
  const { skills } = parseManifest(file);
  const text = rewriteData(
    jsonFormat,
    normalizeText(file.text),
    [PACKAGE_KEY],
    parseRawManifest(file),
    skills === undefined ? undefined : { skills },
  );
  return splitBom(file.text)[0] + text;
}

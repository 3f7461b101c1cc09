import { isDeepStrictEqual } from 'node:util';
import { sortBy } from '../../base/collections.ts';
import { splitBom } from '../../base/text.ts';
import type { ServerRow, SettingsEntry } from '../../model/server-settings.ts';
import { DataSyntaxError, getLineNumber } from '../../model/syntax/data-file.ts';
import {
  formatEntryMarker,
  hashSettingsEntry,
  type MarkedEntry,
  type SettingsFormat,
} from './entry-markers.ts';
import { createJsonSettingsFormat } from './settings-json.ts';
import { createTomlSettingsFormat } from './settings-toml.ts';

type DesiredEntries = ReadonlyMap<string, Record<string, unknown>>;

const getSettingsFormat = (row: ServerRow) =>
  (row.fileType === 'toml' ? createTomlSettingsFormat : createJsonSettingsFormat)(row);

function isUnmodified(name: string, { marker, value, hasUserComments }: MarkedEntry): boolean {
  return !hasUserComments && marker?.hash === hashSettingsEntry(name, value);
}

function tryParseSettings(format: SettingsFormat, text: string) {
  try {
    return format.read(text);
  } catch (error) {
    if (!(error instanceof DataSyntaxError)) throw error;
    return { parseError: `${error.message} (line ${getLineNumber(text, error.offset)})` };
  }
}

/** Returns the file's servers by name, or the error that prevents editing it. */
export function parseSettingsEntries(
  row: ServerRow,
  text: string,
): Map<string, SettingsEntry> | { parseError: string } {
  const result = tryParseSettings(getSettingsFormat(row), splitBom(text)[1]);
  if ('parseError' in result) return result;
  const entries = [...result.entries].map(([name, entry]) => {
    const isManaged = entry.marker !== undefined;
    const isEdited = isManaged && !isUnmodified(name, entry);
    return [name, { isManaged, isEdited, value: entry.value }] as const;
  });
  return new Map(entries);
}

/**
 * Returns `text` with its unedited managed entries replaced by `desiredEntries`, skipping names that other
 * entries use. Undefined means no file. An invalid file is returned unchanged. Entries in
 * `resetNames` count as unedited, unless they have user comments.
 */
export function updateSettingsEntries(
  row: ServerRow,
  text: string | undefined,
  desiredEntries: DesiredEntries,
  resetNames: readonly string[] = [],
): string | undefined {
  const format = getSettingsFormat(row);
  const [bom, originalText] = splitBom(text);
  const originalSettings = tryParseSettings(format, originalText);
  if ('parseError' in originalSettings) return text;

  const entries = [...originalSettings.entries];
  const managedEntries = new Map(
    entries.filter(
      ([name, entry]) =>
        isUnmodified(name, entry) || (resetNames.includes(name) && !entry.hasUserComments),
    ),
  );
  const otherEntries = entries.filter(([name]) => !managedEntries.has(name));
  const writableEntries = [...desiredEntries].filter(
    ([name]) => managedEntries.has(name) || !originalSettings.entries.has(name),
  );
  const containerEntry = entries.find(([, { marker }]) => marker?.createdContainer);
  const createdContainer =
    text === undefined
      ? 'file'
      : (containerEntry?.[1].marker?.createdContainer ?? format.findMissingContainer(originalText));

  // New entries are prepended in JSON and appended in TOML. Both results are sorted by name.
  const sortedEntries = sortBy(writableEntries, ([name]) => name);
  let editedText = originalText;
  for (const [name, value] of row.fileType === 'toml' ? sortedEntries : sortedEntries.reverse()) {
    const hash = hashSettingsEntry(name, value);
    if (managedEntries.get(name)?.marker?.hash !== hash || resetNames.includes(name))
      editedText = format.set(
        editedText,
        name,
        value,
        formatEntryMarker({ hash, createdContainer }),
      );
  }
  for (const name of managedEntries.keys())
    if (!desiredEntries.has(name)) editedText = format.remove(editedText, name);
  if (editedText === originalText) return text;
  if (writableEntries.length === 0)
    editedText = format.removeEmptyContainer(editedText, createdContainer);

  const editedSettings = format.read(editedText);
  const isEditValid =
    isDeepStrictEqual(editedSettings.otherSettings, originalSettings.otherSettings) &&
    editedSettings.entries.size === otherEntries.length + writableEntries.length &&
    otherEntries.every(([name, entry]) =>
      isDeepStrictEqual(editedSettings.entries.get(name), entry),
    ) &&
    writableEntries.every(
      ([name, value]) =>
        hashSettingsEntry(name, editedSettings.entries.get(name)?.value) ===
        hashSettingsEntry(name, value),
    );
  if (!isEditValid) throw new Error(`An edit of "${row.key}" would have changed other settings.`);

  if (createdContainer === 'file' && editedText.trim() === '') return undefined;
  return bom + editedText;
}

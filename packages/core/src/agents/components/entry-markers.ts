import { createSortedRecord, isRecord } from '../../base/collections.ts';
import { computeShortHash } from '../../base/files/blob.ts';

/**
 * The outermost container that Skillyard created for its entries. It is removed with the last
 * entry.
 */
export type CreatedContainer = 'file' | 'root' | 'key' | undefined;

export interface EntryMarker {
  hash: string;
  createdContainer: CreatedContainer;
}

export interface MarkedEntry {
  /** The entry without its ownership marker. */
  value: unknown;
  marker: EntryMarker | undefined;
  /** Whether the user added a comment inside the entry, or text next to its marker. */
  hasUserComments: boolean;
}

/** A settings file format. `text` never has a BOM. */
export interface SettingsFormat {
  /** Throws a `DataSyntaxError` if `text` cannot be parsed, or an entry cannot be added to it. */
  read(text: string): { entries: Map<string, MarkedEntry>; otherSettings: unknown };
  /** Returns the outermost container that must be created before an entry can be added. */
  findMissingContainer(text: string): CreatedContainer;
  set(text: string, name: string, value: Record<string, unknown>, marker: string): string;
  remove(text: string, name: string): string;
  /** Removes the containers that Skillyard created, if they are empty. */
  removeEmptyContainer(text: string, createdContainer: CreatedContainer): string;
}

/** The hash ignores key order, because formatters and agents change it. */
export function hashSettingsEntry(name: string, value: unknown): string {
  const sortKeys = (_: string, nestedValue: unknown) => {
    if (typeof nestedValue === 'bigint') return String(nestedValue);
    return isRecord(nestedValue) ? createSortedRecord(Object.entries(nestedValue)) : nestedValue;
  };
  return computeShortHash(JSON.stringify([name, value], sortKeys), 8);
}

const MARKER_PATTERN = /\bskillyard:([0-9a-f]{8})(?:\+(file|root|key))?\b/;

export function formatEntryMarker({ hash, createdContainer }: EntryMarker): string {
  return `skillyard:${hash}${createdContainer ? `+${createdContainer}` : ''}`;
}

export function parseEntryMarker(text: string): EntryMarker | undefined {
  const [, hash, createdContainer] = MARKER_PATTERN.exec(text) ?? [];
  return hash ? { hash, createdContainer: createdContainer as CreatedContainer } : undefined;
}

/** Returns the start of the line ending before `offset`, or `offset` if there is none. */
export function findLineEndingStart(text: string, offset: number): number {
  if (text[offset - 1] !== '\n') return offset;
  return offset - (text[offset - 2] === '\r' ? 2 : 1);
}

/** Returns the start of the spaces and tabs before `offset`. */
export function findWhitespaceStart(text: string, offset: number): number {
  let start = offset;
  while (text[start - 1] === ' ' || text[start - 1] === '\t') start--;
  return start;
}

/** Replaces every ownership marker in `text`, so that its entries become unmanaged. */
export function stripEntryMarkers(text: string): string {
  return text.replace(new RegExp(MARKER_PATTERN, 'g'), 'From a plugin');
}

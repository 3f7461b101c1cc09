import { basename, dirname } from 'node:path';
import { defineRecord } from '../base/codec.ts';
import { readJsonRecord, readLinkTarget, tryStat } from '../base/files/disk.ts';
import { computeContentHash } from '../base/files/listing.ts';
import { joinPath } from '../base/files/paths.ts';
import { COPY_MARKER, type DirectoryEntry, FALLBACK_NAME_SUFFIX } from '../model/placement.ts';
import { type FileIndex, fileIndexFields } from './file-index.ts';

/** The content of the `COPY_MARKER` file. */
export interface AgentCopyIndex extends FileIndex {
  /**
   * The path suffix at which the copy was placed. A user's copy of the directory has another, and
   * is unmanaged.
   */
  pathTail: string;
  skill: string;
  /** Changes when the source skill changes. */
  source: string;
}

/** Converts both an `AgentCopyIndex` and a `FileIndex`. */
export const indexCodec = defineRecord<Partial<AgentCopyIndex>>({
  ...fileIndexFields,
  pathTail: 'place',
  skill: 'skill',
  source: 'source',
});

export const UNMANAGED_ENTRY: DirectoryEntry = { type: 'other' };

const CURRENT_LINK_PATTERN = /(?:^|[/\\])(?:\.skillyard|global)[/\\]current[/\\]([^/\\]+)[/\\]?$/;

/** A link is managed if its target is the same name in a store's `current`. */
export function classifyLinkEntry(name: string, target: string): DirectoryEntry {
  const skill = CURRENT_LINK_PATTERN.exec(target)?.[1];
  return skill && (name === skill || name === skill + FALLBACK_NAME_SUFFIX)
    ? { type: 'link', skill, target }
    : UNMANAGED_ENTRY;
}

/** Returns the last three segments of `path`, which do not change when a project moves. */
export function getPathSuffix(path: string): string {
  const parentPath = dirname(path);
  const grandparentName = basename(parentPath).startsWith('.') ? '' : basename(dirname(parentPath));
  return [grandparentName, basename(parentPath), basename(path)].join('/');
}

export function readCopyEntry(path: string): DirectoryEntry {
  const stored = readJsonRecord(joinPath(path, COPY_MARKER));
  const index = stored ? indexCodec.decode(stored) : undefined;
  // A power failure can leave the marker empty.
  if (!index && tryStat(joinPath(path, COPY_MARKER))?.size === 0)
    return { type: 'copy', skill: basename(path), source: '', content: '' };
  if (index?.pathTail !== getPathSuffix(path)) return UNMANAGED_ENTRY;
  const content = indexCodec(stored) ? computeContentHash(index.files ?? []) : '';
  return { type: 'copy', skill: index.skill ?? '', source: index.source ?? '', content };
}

export function readDirectoryEntry(path: string): DirectoryEntry {
  const target = readLinkTarget(path);
  return target ? classifyLinkEntry(basename(path), target) : readCopyEntry(path);
}

import { isIgnoredFileName } from '../base/files/ignored-names.ts';
import { joinPath } from '../base/files/paths.ts';

/**
 * The file that marks a directory as an agent copy: a managed copy of a skill, used if links are
 * not supported.
 */
export const COPY_MARKER = '.skillyard-copy';
/** The suffix of a placement's name if another entry already has the skill's name. */
export const FALLBACK_NAME_SUFFIX = '-skillyard';

/** An entry in an agent's directory: a placement, or an unmanaged entry. */
export type DirectoryEntry =
  // With a `fingerprint`, it is a directory that replaced a managed link when the project was
  // copied.
  | { type: 'link'; skill: string; target: string; fingerprint?: string }
  | { type: 'copy'; skill: string; source: string; content: string }
  // The lockfile lists it, and git tracks it.
  | { type: 'vendored'; skill: string }
  | { type: 'other' };

/** The entries of several agent directories, by each directory's real path and then by name. */
export type DirectoryEntries = ReadonlyMap<string, ReadonlyMap<string, DirectoryEntry>>;

/** The desired placements of one agent directory. */
export interface DirectoryPlacements {
  /** A real path. */
  directory: string;
  links: readonly string[];
  copies: readonly string[];
}

export function listAgentCopies(
  directories: DirectoryEntries,
): Array<{ path: string; skill: string }> {
  const copies: Array<{ path: string; skill: string }> = [];
  for (const [directory, entries] of directories) {
    entries.forEach((entry, name) => {
      if (entry.type === 'copy')
        copies.push({ path: joinPath(directory, name), skill: entry.skill });
    });
  }
  return copies;
}

export function isExcludedFromSkill(name: string): boolean {
  return isIgnoredFileName(name) || name === COPY_MARKER;
}

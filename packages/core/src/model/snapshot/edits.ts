import { getOwnProperty } from '../../base/collections.ts';
import type { FileRecord } from '../../base/files/listing.ts';
import { listAncestorPaths } from '../../base/files/paths.ts';
import type { Layer } from '../layer.ts';
import { getCopyPath, type InstalledExtension } from '../state.ts';

/** Edited files in one managed directory. */
export interface Edits {
  /** An installed copy or an agent copy. */
  directory: string;
  files: string[];
  /** The name for the backup of `files`. */
  label: string;
  /** The agent-visible names of the skills that `files` belong to. */
  skills: string[];
}

export function findSkillsContaining({ skills }: InstalledExtension, paths: readonly string[]) {
  const directories = new Set(paths.flatMap((path) => [...listAncestorPaths(path)]));
  return skills.filter(({ directory }) => directories.has(directory));
}

export function createCopyEdits(
  layer: Layer,
  extension: InstalledExtension,
  files: string[],
): Edits[] {
  if (files.length === 0) return [];
  const { copy, renamedSkills } = extension;
  const skills = findSkillsContaining(extension, files).map(
    ({ name }) => getOwnProperty(renamedSkills, name) ?? name,
  );
  return [{ directory: getCopyPath(layer, copy), files, label: copy, skills }];
}

/** How a directory differs from its index. */
export interface Drift {
  /** The files in the index. */
  files: readonly FileRecord[];
  /** The hashes of the files that were changed or added, by path. */
  edited: Map<string, string>;
  missing: string[];
  /**
   * The paths in `missing` that exist but are empty, as after a power failure, or have lost
   * their executable bit.
   */
  damaged: string[];
  /**
   * Paths that package managers or the skill's scripts added or rewrote. They do not count as
   * edits.
   */
  generated: string[];
  /** Whether the index is unreadable, or was written for another directory, as in a copy or a clone. */
  isIndexMismatched: boolean;
  /** Whether some files are newer than the index, and so had to be read. */
  isIndexStale: boolean;
}

export function createEmptyDrift(files: Drift['files'] = [], isIndexMismatched = false): Drift {
  return {
    files,
    edited: new Map(),
    missing: [],
    damaged: [],
    generated: [],
    isIndexMismatched,
    isIndexStale: false,
  };
}

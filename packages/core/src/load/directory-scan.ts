import { type Dirent, readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { ignoreErrors } from '../base/errors.ts';
import { getDirectoryIdentity } from '../base/files/directory.ts';
import { ignoreNotFound } from '../base/files/disk.ts';
import { computeContentHash, listFileRecords } from '../base/files/listing.ts';
import { joinPath } from '../base/files/paths.ts';
import type { Stat } from '../base/files/stat-cache.ts';
import { readCached } from '../base/files/stat-cache.ts';
import type { SkillItem } from '../model/item.ts';
import { COPY_MARKER } from '../model/placement.ts';
import { pickSkillFile, SKILL_FILE } from '../model/skill-name.ts';
import { ignorePermissionDenied } from './read-entries.ts';
import { readSkillDirectory, readSkillFiles, type SkillReadResult } from './skill-directory.ts';

/**
 * The scan result for one directory. The library caches it while the directory's skill is
 * unchanged.
 */
export interface DirectoryScan {
  stat: Stat;
  exists: boolean;
  /** Undefined if the path is not a directory. */
  identity: string | undefined;
  /** Cleared after the skill is read. */
  entries: Dirent[];
  hasMarker: boolean;
  fileName: string | undefined;
  isFileLinked: boolean;
  /** This field and `hash` are computed lazily. */
  readResult: SkillReadResult | undefined;
  hash: string | undefined;
}

function readDirectoryScan(directory: string, stat: Stat): DirectoryScan {
  const stats = stat(directory);
  const entries = stats?.isDirectory() ? readdirSync(directory, { withFileTypes: true }) : [];
  const names = entries.map(({ name }) => name);
  const fileName = pickSkillFile(names);
  return {
    stat,
    exists: stats !== undefined,
    identity: stats?.isDirectory() ? getDirectoryIdentity(directory, stats) : undefined,
    entries,
    hasMarker: names.includes(COPY_MARKER),
    fileName,
    isFileLinked: !!fileName && !!entries[names.indexOf(fileName)]?.isSymbolicLink(),
    readResult: undefined,
    hash: undefined,
  };
}

/**
 * A read failure can be transient without a change on disk, as when no file can be opened
 * temporarily.
 */
function isReusable({ readResult }: DirectoryScan): boolean {
  return !readResult || !!readResult.summary;
}

export function scanDirectory(directory: string, stat: Stat): DirectoryScan {
  return readCached(
    stat,
    directory,
    (trackedStat) => readDirectoryScan(directory, trackedStat),
    isReusable,
  );
}

/** Reads the skill that `directoryScan` found. `directoryName` is its name if the header has none. */
export function readScannedSkill(
  directory: string,
  directoryScan: DirectoryScan,
  directoryName: string,
): SkillReadResult {
  const { fileName = SKILL_FILE, entries, stat } = directoryScan;
  directoryScan.readResult ??= readSkillDirectory(
    { directory, fileName, entries },
    stat,
    directoryName,
  );
  directoryScan.entries = [];
  return directoryScan.readResult;
}

/** Reads a scanned skill again. Undefined unless it has the same file and name, and no diagnostics. */
export function rereadSkill(skill: SkillItem, stat: Stat): SkillItem | undefined {
  const { directory, file, name } = skill;
  const directoryScan = ignorePermissionDenied(() =>
    ignoreNotFound(() => scanDirectory(directory, stat)),
  );
  if (
    !directoryScan?.fileName ||
    directoryScan.identity !== skill.identity ||
    directoryScan.hasMarker ||
    directoryScan.isFileLinked
  )
    return undefined;
  const { summary, diagnostics } = readScannedSkill(directory, directoryScan, basename(directory));
  const isSameSkill =
    summary?.name === name && joinPath(directory, directoryScan.fileName) === file;
  return isSameSkill && diagnostics.length === 0
    ? { ...skill, summary, hash: createSkillHasher(directory, directoryScan) }
    : undefined;
}

/**
 * A separate function, so that the closure of a cached skill does not retain the entire scan. An
 * unreadable directory's hash is its path, so that it differs from all others.
 */
export function createSkillHasher(directory: string, directoryScan: DirectoryScan): () => string {
  return () =>
    (directoryScan.hash ??=
      ignoreErrors(() =>
        computeContentHash(listFileRecords(readSkillFiles(directory, directoryScan.stat))),
      ) ?? directory);
}

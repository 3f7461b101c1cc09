import { realpathSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { createErrorDiagnostic, type Diagnostic } from '../base/diagnostic.ts';
import { getErrorMessage } from '../base/errors.ts';
import { readDirectoryTree } from '../base/files/directory.ts';
import { resolveRealPath, tryStat } from '../base/files/disk.ts';
import { createFileBlob, createTransientBlob } from '../base/files/file-blob.ts';
import { isInside, joinPath } from '../base/files/paths.ts';
import type { Stat } from '../base/files/stat-cache.ts';
import { readCached } from '../base/files/stat-cache.ts';
import type { FileTree } from '../base/files/tree.ts';
import { parseSkill } from '../kinds/skill/parse.ts';
import { summarizeSkill } from '../kinds/skill/summary.ts';
import { isFromProject, type SkillItem } from '../model/item.ts';
import { isExcludedFromSkill } from '../model/placement.ts';
import { isSkillFile, normalizeName, pickSkillFile, SKILL_FILE } from '../model/skill-name.ts';
import type { SkillSummary } from '../model/skill-summary.ts';
import { ignorePermissionDenied, readDirectoryEntries } from './read-entries.ts';
import { listResourceCandidates, type SkillDirectoryListing } from './resources.ts';

export interface SkillReadResult {
  summary?: SkillSummary;
  diagnostics: Diagnostic[];
}

/** Reads the skill in a directory. Every failure is returned as a diagnostic. */
export function readSkillDirectory(
  listing: SkillDirectoryListing,
  stat: Stat,
  directoryName?: string,
): SkillReadResult {
  const { directory, fileName, entries } = listing;
  const path = joinPath(directory, fileName);
  const createUnreadableResult = (reason: string) => ({
    diagnostics: [
      createErrorDiagnostic('unreadable-skill', `This skill cannot be read: ${reason}`, path, 1),
    ],
  });
  try {
    const stats = stat(path);
    if (!stats?.isFile())
      return createUnreadableResult(stats ? 'it is not a file.' : 'it is a dangling link.');
    const { skill, diagnostics } = parseSkill(
      createTransientBlob(path, stats.size),
      path,
      directoryName,
    );
    if (!skill) return { diagnostics };
    const getAllowedRoots = () => [
      resolveRealSkillDirectory(directory, path),
      resolveRealPath(directory),
    ];
    const paths = entries.length > 1 ? listResourceCandidates(listing, getAllowedRoots, stat) : [];
    const getSize = (relativePath: string) =>
      ignorePermissionDenied(() => stat(joinPath(directory, relativePath), 'resource'))?.size ?? 0;
    return { summary: summarizeSkill(skill, paths, getSize), diagnostics };
  } catch (error) {
    return createUnreadableResult(getErrorMessage(error));
  }
}

/** Reads the current content of a skill that Skillyard wrote to `directory`. */
export function readPlacedSkill(directory: string, stat: Stat): SkillReadResult {
  function readSkill(trackedStat: Stat): SkillReadResult {
    const entries = trackedStat(directory) ? readDirectoryEntries(directory) : [];
    return readSkillDirectory({ directory, fileName: SKILL_FILE, entries }, trackedStat);
  }
  return readCached(stat, joinPath(directory, SKILL_FILE), readSkill, ({ summary }) => !!summary);
}

/**
 * Reads a local skill's files for comparison. A `skill.md` in any letter case is returned as
 * `SKILL.md`.
 */
export function readSkillFiles(directory: string, stat: Stat = tryStat): FileTree {
  const files = readDirectoryTree(directory, { stat, skip: isExcludedFromSkill });
  const fileName = pickSkillFile([...files.keys()]);
  if (fileName === SKILL_FILE) return files;
  return new Map([...files].map(([path, file]) => [path === fileName ? SKILL_FILE : path, file]));
}

/**
 * Returns a skill's real directory. Dotfile managers symlink each file of a skill instead of its
 * directory.
 */
export function resolveRealSkillDirectory(directory: string, file: string): string {
  const realPath = realpathSync.native(file);
  return isSkillFile(basename(realPath)) ? dirname(realPath) : realpathSync.native(directory);
}

/**
 * A clone can contain a forged `.skillyard`, whose symlinks would expose any directory as an
 * extension.
 */
export function resolvesOutsideCopy(skill: SkillItem): boolean {
  const { installed, boundaryDirectory, file } = skill;
  return !!installed && isFromProject(skill) && !isInside(boundaryDirectory, resolveRealPath(file));
}

/**
 * Whether a project's SKILL.md is a symlink to an unrelated file of the user, which a cloned
 * repository must not expose. A symlink out of the project is allowed if the target's name or
 * header identifies this skill.
 */
export function linksToPrivateFile(
  directory: string,
  fileName: string,
  projectRoot: string,
  stat: Stat,
): boolean {
  const stats = stat(joinPath(directory, fileName));
  if (!stats?.isFile()) return false;
  const realPath = resolveRealPath(joinPath(directory, fileName));
  const isInAllowedRoot = [projectRoot, resolveRealPath(directory)].some((root) =>
    isInside(root, realPath),
  );
  if (isInAllowedRoot || isSkillFile(basename(realPath))) return false;
  const { skill } = parseSkill(createFileBlob(realPath, stats.size), realPath);
  return !skill?.frontmatter.name || skill.name !== normalizeName(basename(directory));
}

import { type Dirent, readdirSync } from 'node:fs';
import { basename, join, resolve, sep } from 'node:path';
import { sortBy } from '../base/collections.ts';
import { getErrorCode } from '../base/errors.ts';
import { resolveRealPath, tryStat } from '../base/files/disk.ts';
import { isIgnoredFileName } from '../base/files/ignored-names.ts';
import { isInside } from '../base/files/paths.ts';
import { limits } from '../base/limits.ts';
import { readDirectoryEntry } from '../load/directory-entries.ts';
import { STORE_NAME } from '../model/layer.ts';
import { pickSkillFile } from '../model/skill-name.ts';

/** Directories that contain third-party skills or deliberately invalid test fixtures. */
const SKIPPED_DIRECTORIES =
  /^(?:vendor|\.?venv|site-packages|fixtures|__fixtures__|testdata|worktrees)$/;

/** Whether `directory` is a copy that Skillyard installed. Lint neither checks nor fixes those. */
export function isInstalledCopy(directory: string): boolean {
  return (
    resolveRealPath(directory).split(sep).includes(STORE_NAME) ||
    readDirectoryEntry(directory).type !== 'other'
  );
}

/**
 * Returns the portable SKILL.md path of each outermost unmanaged skill under `root`. Skills reached
 * through a symlink are last.
 */
export function findSkillFiles(root: string): string[] {
  const skillPaths: string[] = [];
  /**
   * The symlinks to follow, keyed by their real location, so that each is followed once and cycles
   * terminate.
   */
  const links = new Map<string, string>();

  function visitDirectory(directory: string): void {
    const path = resolve(root, directory);
    const isInSkillsDirectory = `${basename(root)}/${directory}`.includes('skills/');
    const entries =
      directory.split('/').length > limits.depth.max
        ? []
        : listDirectoryEntries(path, isInSkillsDirectory);
    const skillFile = pickSkillFile(
      entries.filter((entry) => !entry.isDirectory()).map((entry) => entry.name),
    );
    if (skillFile && (directory === '' || !isInstalledCopy(path)))
      skillPaths.push(directory + skillFile);
    for (const entry of entries) {
      const { name } = entry;
      // A repository root may be a skill and also contain other skills.
      if (skillFile && (directory !== '' || name !== 'skills')) continue;
      if (isIgnoredFileName(name) || (SKIPPED_DIRECTORIES.test(name) && !isInSkillsDirectory))
        continue;
      if (entry.isDirectory()) visitDirectory(`${directory}${name}/`);
      else if (entry.isSymbolicLink() && (isInSkillsDirectory || name === 'skills')) {
        const link = join(resolveRealPath(path), name);
        if (!links.has(link)) links.set(link, `${directory}${name}/`);
      }
    }
  }

  visitDirectory('');
  for (const [link, directory] of links) {
    if (tryStat(link)?.isDirectory() && !isInside(resolveRealPath(link), root))
      visitDirectory(directory);
  }
  return skillPaths;
}

/**
 * Lists `directory`. An unreadable one, such as a container's database, is treated as empty unless
 * `isRequired`.
 */
function listDirectoryEntries(directory: string, isRequired: boolean): Dirent[] {
  try {
    return sortBy(readdirSync(directory, { withFileTypes: true }), ({ name }) => name);
  } catch (error) {
    if (isRequired || getErrorCode(error) !== 'EACCES') throw error;
    return [];
  }
}

import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Context } from '../base/context.ts';
import { SkillyardError } from '../base/errors.ts';
import { readLinkTarget, removeFile, resolveRealPath, tryLstat } from '../base/files/disk.ts';
import { IGNORE_FILE } from '../base/git/ignore-rules.ts';
import { rewriteSkill } from '../kinds/skill/rewrite.ts';
import { isAnyFileIgnored } from '../load/git.ts';
import { listOrphanedFilesInDirectory } from '../load/ownership.ts';
import type { SkillItem } from '../model/item.ts';
import type { LayerSnapshot } from '../model/snapshot/layer.ts';
import type { StagedPath } from '../model/staged-path.ts';
import { appendIgnorePatterns, keepFilesIgnored, listIgnoredFiles } from './keep-ignored.ts';
import { copyVerbatim, type StageTarget, stagePath } from './user-paths.ts';

/** Stages a new `name` for an unmanaged skill: for its directory, and in its frontmatter. */
export function stageSkillRename(
  context: Context,
  target: LayerSnapshot & StageTarget,
  { directory, file }: SkillItem,
  name: string,
): StagedPath[] {
  const path = join(dirname(directory), name);
  const link = [directory, file].find(readLinkTarget);
  if (link) {
    throw new SkillyardError(
      'linked-skill',
      `${link} is a symlink, so its skill is stored at another path.`,
      {
        hint: `Set "name: ${name}" in its SKILL.md yourself, and rename the symlink.`,
      },
    );
  }
  if (path !== directory && tryLstat(path)) {
    throw new SkillyardError('name-taken', `${path} exists already.`, {
      hint: 'Choose another name.',
    });
  }
  const { gitIgnore, ownership } = target;
  // A former agent copy still matches a generated ignore pattern, which does not mark its files as
  // private.
  const wasAgentCopy = ownership.entryOverrides.has(resolveRealPath(directory));
  const ignoredFiles = wasAgentCopy ? [] : listIgnoredFiles(gitIgnore, resolveRealPath(directory));
  // An ignore rule that names the old directory does not match the new one.
  const isExposed =
    !wasAgentCopy &&
    gitIgnore.isDirectoryIgnored(directory) &&
    !isAnyFileIgnored(context, path, [basename(file)]);
  function writeRenamedSkill(staged: string): void {
    copyVerbatim(directory, staged);
    for (const relativePath of listOrphanedFilesInDirectory(ownership, directory))
      removeFile(join(staged, relativePath));
    const stagedSkillFile = join(staged, basename(file));
    removeFile(stagedSkillFile);
    writeFileSync(stagedSkillFile, rewriteSkill(readFileSync(file), name), {
      mode: statSync(file).mode,
    });
    keepFilesIgnored(gitIgnore, staged, path, ignoredFiles);
    if (isExposed) appendIgnorePatterns(join(staged, IGNORE_FILE), ['*']);
  }
  return [
    stagePath(target, path, writeRenamedSkill),
    ...(path === directory ? [] : [stagePath(target, directory)]),
  ].map((stagedPath) => ({
    ...stagedPath,
    // A git repository in the directory is moved with it, so it needs no backup.
    containsRepository: false,
    hasIgnoredFiles: isExposed || ignoredFiles.length > 0,
  }));
}

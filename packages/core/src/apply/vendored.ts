import { writeFileSync } from 'node:fs';
import { stripEntryMarkers } from '../agents/components/entry-markers.ts';
import { writeDirectoryTree, writeTreeFile } from '../base/files/directory.ts';
import { removeRecursive, tryStat } from '../base/files/disk.ts';
import { joinPath } from '../base/files/paths.ts';
import type { FileTree } from '../base/files/tree.ts';
import type { GitIgnore } from '../base/git/ignored-files.ts';
import type { DesiredSettings } from '../model/plan.ts';
import type { VendoredContent } from '../model/snapshot/vendored.ts';
import type { StagedPath } from '../model/staged-path.ts';
import { copyAbsentFiles, findExposedFiles } from './keep-ignored.ts';
import { copyVerbatim, stagePath } from './user-paths.ts';

type StageTarget = Parameters<typeof stagePath>[0];

/**
 * Stages `files` as the new content of the vendored `path`, or its removal if they are undefined.
 * The generated and git-ignored files of its current `content` are preserved where possible.
 * `addIgnoredFiles` may add more to the staged directory, and returns whether it did.
 */
export function stageVendoredPath(
  target: StageTarget & { gitIgnore: GitIgnore },
  {
    path,
    files,
    content,
  }: { path: string; files: FileTree | undefined; content: VendoredContent | undefined },
  addIgnoredFiles: (staged: string) => boolean,
): StagedPath {
  const { generated = [], ignoredFiles = [] } = content ?? {};
  let preservedFiles: string[] = [];
  let hasIgnoredFiles = false;
  const stagedPath = stagePath(
    target,
    path,
    files &&
      ((staged) => {
        const singleFile = files.get('');
        if (singleFile) return writeTreeFile(staged, singleFile);
        writeDirectoryTree(staged, files);
        for (const relativePath of generated)
          copyVerbatim(joinPath(path, relativePath), joinPath(staged, relativePath));
        const copiedFiles = copyAbsentFiles(path, staged, ignoredFiles);
        // The new files may lack the `.gitignore` that matched the copied files.
        const exposedFiles = findExposedFiles(target.gitIgnore, staged, path, copiedFiles);
        for (const relativePath of exposedFiles) removeRecursive(joinPath(staged, relativePath));
        preservedFiles = copiedFiles.filter((relativePath) => !exposedFiles.includes(relativePath));
        hasIgnoredFiles = addIgnoredFiles(staged) || preservedFiles.length > 0;
      }),
  );
  const discardedFiles = ignoredFiles.filter(
    (relativePath) => !preservedFiles.includes(relativePath),
  );
  return { ...stagedPath, hasIgnoredFiles, discardedFiles };
}

/** Stages a settings file without its ownership markers, so that its entries become unmanaged. */
export function stageUnmanagedSettings(
  target: StageTarget,
  { path, after }: DesiredSettings,
): StagedPath {
  return stagePath(
    target,
    path,
    after === undefined
      ? undefined
      : (staged) => writeFileSync(staged, stripEntryMarkers(after), { mode: tryStat(path)?.mode }),
  );
}

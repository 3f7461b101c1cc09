import { join } from 'node:path';
import { toPortablePath } from '../../base/files/paths.ts';
import { EXCLUDE_MUTEX, editExcludeFile } from '../../model/git-exclude.ts';
import { toIgnorePattern } from '../../model/ignore-file.ts';
import { LOCAL_FILES } from '../../model/layer.ts';
import type { LayerPlan, Operation } from '../../model/plan.ts';
import type { FileWorkspace } from '../../model/snapshot/files.ts';

/**
 * Adds the two `--local` files to git's `info/exclude`, or removes them from it. All worktrees
 * share that file, so it lists only these names, which are personal in every worktree. Also removes
 * the placement lines written by version 0.2.0, including in the repositories of `agentDirectories`.
 */
export function planGitExclude(
  workspace: FileWorkspace,
  { layer: { root }, state, agentDirectories }: LayerPlan,
): Operation[] {
  const gitRoots = [root, ...agentDirectories].map((directory) => workspace.findGitRoot(directory));
  return [...new Set(gitRoots)].flatMap((gitRoot, index): Operation | [] => {
    const gitDirectories = gitRoot && workspace.findGitDirectories(gitRoot);
    if (!gitDirectories) return [];
    const toPattern = (path: string) => toIgnorePattern(toPortablePath(gitRoot, path));
    const names = state.local && index === 0 ? LOCAL_FILES : [];
    const lines = names.map((name) => `${toPattern(join(root, name))}\n`).join('');
    const block = {
      gitDirectories,
      label: `${gitDirectories.worktreeName}:${toPattern(root)}`,
      lines,
    };
    const infoDirectory = join(gitDirectories.commonDirectory, 'info');
    const path = workspace.getRealPath(join(infoDirectory, 'exclude'));
    const hasStaleMutex = workspace
      .listNames(infoDirectory)
      .some((name) => name.startsWith(EXCLUDE_MUTEX));
    return hasStaleMutex || editExcludeFile(workspace, path, block)
      ? { type: 'exclude', path, isEarly: true, ...block }
      : [];
  });
}

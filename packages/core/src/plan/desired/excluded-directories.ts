import { getClaudePluginsDirectory } from '../../agents/components/component-paths.ts';
import { getAgentSkillsDirectory, listDirectoriesReadByAgent } from '../../agents/directories.ts';
import {
  discoversSkillInDirectory,
  loadsFirstMatchOnly,
  readsSkillDirectly,
} from '../../agents/skill-discovery.ts';
import { AGENTS } from '../../agents/table.ts';
import { findOverridingCommand, isOtherVariant, type SkillItem } from '../../model/item.ts';
import type { LayerContents } from '../../model/snapshot/layer.ts';
import type { Workspace } from '../../model/snapshot/workspace.ts';

/**
 * Lists the real agent directories in which `skill` must not be placed: those that contain an
 * unmanaged skill with its name, and those where it would shadow a command or another edition of
 * itself.
 */
export function listExcludedDirectories(
  workspace: Workspace,
  skill: SkillItem,
  candidates: readonly SkillItem[],
  { layer, scan }: Pick<LayerContents, 'layer' | 'scan'>,
): string[] {
  const directories: string[] = [];
  for (const candidate of candidates) {
    // An agent does not load a lowercase `skill.md`, so the identical loadable skill is placed too.
    if (
      !candidate.roots ||
      (candidate.isMiscased && !skill.isMiscased && candidate.hash() === skill.hash())
    )
      continue;
    for (const { root, isNested } of candidate.roots) if (!isNested) directories.push(root);
    if (isOtherVariant(candidate, skill))
      directories.push(...listShadowingDirectories(workspace, candidate, skill));
  }
  if (findOverridingCommand(skill, scan.commands))
    directories.push(workspace.getRealPath(getClaudePluginsDirectory(layer, workspace)));
  return directories;
}

/**
 * Lists the directories where `other` would shadow or duplicate `edition` for an agent that has
 * `edition` in its primary directory.
 */
function listShadowingDirectories(
  workspace: Workspace,
  edition: SkillItem,
  other: SkillItem,
): string[] {
  const { layer } = edition;
  return AGENTS.flatMap((agent) => {
    const primaryDirectory = getAgentSkillsDirectory(agent, layer, workspace);
    if (
      !primaryDirectory ||
      !discoversSkillInDirectory(agent, workspace.getRealPath(primaryDirectory), edition)
    )
      return [];
    const directories = listDirectoriesReadByAgent(agent, layer, workspace);
    if (loadsFirstMatchOnly(agent))
      return directories.slice(0, directories.indexOf(primaryDirectory));
    return readsSkillDirectly(agent, other, workspace) ? [] : directories;
  }).map((directory) => workspace.getRealPath(directory));
}

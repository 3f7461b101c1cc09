import type { AgentAdapter } from '../../agents/adapter.ts';
import { listAgents, listDirectoriesReadByAgent } from '../../agents/directories.ts';
import {
  canLoadSkill,
  discoversSkillInDirectory,
  isProgram,
  loadsFirstMatchOnly,
} from '../../agents/skill-discovery.ts';
import { listDirectoriesReadFromStart } from '../../agents/subdirectories.ts';
import { getOwnProperty, selectFirstPerKey } from '../../base/collections.ts';
import { joinPath } from '../../base/files/paths.ts';
import type { Command, SkillItem } from '../../model/item.ts';
import { isFromProject } from '../../model/item.ts';
import { isEnclosingLayer, isGlobal, type Layer } from '../../model/layer.ts';
import { FALLBACK_NAME_SUFFIX } from '../../model/placement.ts';
import type { LayerSnapshot } from '../../model/snapshot/layer.ts';
import type { WorkspaceSnapshot } from '../../model/snapshot/workspace.ts';
import { resolveTargetPath } from '../../model/state.ts';
import type { NameResolution } from '../names/resolve.ts';

/** A skill and the directory path at which an agent discovers it. */
interface DiscoveredSkill {
  skill: SkillItem;
  directory: string;
}

export interface AgentLoadResult {
  agent: AgentAdapter;
  loadedSkills: SkillItem[];
  /** The command with this name, if the agent finds no skill with it. */
  command?: Command | undefined;
  /** Explains which of the agent's settings hides a skill from the model, if any does. */
  disabledReason?: string | undefined;
}

/**
 * Predicts what each agent loads as `name`, from its directories, precedence and settings. Multiple
 * skills mean that the agent lists all of them, or that its selection is undetermined.
 */
export function predictLoadedSkills(
  { workspace, layers }: WorkspaceSnapshot<LayerSnapshot>,
  project: Layer | undefined,
  { name, candidates }: NameResolution<SkillItem>,
): AgentLoadResult[] {
  function discoverSkills(
    { layer, state, scan }: LayerSnapshot,
    agent: AgentAdapter,
    paths: string[],
  ): DiscoveredSkill[] {
    const isCopied = (skill: SkillItem) =>
      isFromProject(skill) !== isGlobal(layer) && !isEnclosingLayer(layer, skill.layer);
    const target = getOwnProperty(state?.targets, name);
    const placedPath = target && workspace.getRealPath(resolveTargetPath(layer, target));
    return paths.flatMap((path) => {
      const directory = workspace.getRealPath(path);
      const entries = scan.entries.get(directory);
      const entryName = [name, name + FALLBACK_NAME_SUFFIX].find((candidate) => {
        const candidateEntry = entries?.get(candidate);
        return candidateEntry && candidateEntry.type !== 'other' && candidateEntry.skill === name;
      });
      const entry = entryName ? entries?.get(entryName) : undefined;
      const linkedSkill =
        entry && candidates.find((skill) => workspace.getRealPath(skill.directory) === placedPath);
      // A personal skill is never copied into a project, so a copy is of the project's skill.
      const isReplaced = entry?.type === 'copy' && linkedSkill?.layer.root !== layer.root;
      const managedSkill =
        isReplaced || entry?.type === 'vendored' ? candidates.find(isCopied) : linkedSkill;
      return candidates.flatMap((skill) => {
        if (discoversSkillInDirectory(agent, directory, skill))
          return { skill, directory: skill.directory };
        const isPlaced = entryName && skill === managedSkill && canLoadSkill(agent, skill);
        return isPlaced ? { skill, directory: joinPath(directory, entryName) } : [];
      });
    });
  }

  const isGlobalLayer = ({ layer }: LayerSnapshot) => isGlobal(layer);
  const projectLayers = layers.filter((snapshot) => !isGlobalLayer(snapshot));
  const { cwd } = workspace;
  const start = { directory: cwd, project: project?.root, gitRoot: workspace.findGitRoot(cwd) };
  const layersByAscendingPriority = layers.toReversed();
  const agents = new Map(
    layersByAscendingPriority
      .flatMap(({ manifest }) => listAgents(manifest))
      .map((agent) => [agent.id, agent]),
  );
  return [...agents.values()].filter(isProgram).map((agent) => {
    const projectSkills = listDirectoriesReadFromStart(
      agent,
      start,
      projectLayers,
      workspace,
    ).flatMap(({ owner, path }) => discoverSkills(owner, agent, [path]));
    const homeSkills = layers
      .filter(isGlobalLayer)
      .flatMap((snapshot) =>
        discoverSkills(
          snapshot,
          agent,
          listDirectoriesReadByAgent(agent, snapshot.layer, workspace),
        ),
      );
    const discoveredSkills =
      agent.precedence === 'user'
        ? [...homeSkills, ...projectSkills]
        : [...projectSkills, ...homeSkills];
    const selectedSkills = loadsFirstMatchOnly(agent)
      ? discoveredSkills.slice(0, 1)
      : discoveredSkills;
    const reasons = selectedSkills.map(({ skill, directory }) =>
      agent.getDisabledReason?.(workspace, skill, directory, layers),
    );
    return {
      agent,
      // Agents list a real directory once, regardless of how many symlinks resolve to it.
      loadedSkills: selectFirstPerKey(
        selectedSkills.filter((_, index) => !reasons[index]).map(({ skill }) => skill),
        ({ directory }) => workspace.getRealPath(directory),
      ),
      command:
        agent.targets?.command?.isShadowedBySkills && discoveredSkills.length === 0
          ? layers[0]?.scan.commands?.get(name)
          : undefined,
      disabledReason: reasons.find(Boolean),
    };
  });
}

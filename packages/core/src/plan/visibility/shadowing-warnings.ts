import type { AgentAdapter } from '../../agents/adapter.ts';
import { claudeAdapter } from '../../agents/adapters/claude.ts';
import { listDirectoriesReadByAgent } from '../../agents/directories.ts';
import {
  isProgram,
  listAgentsReadingSkill,
  readsSkillDirectly,
} from '../../agents/skill-discovery.ts';
import { AGENTS } from '../../agents/table.ts';
import { createWarning, type Diagnostic } from '../../base/diagnostic.ts';
import type { Item } from '../../model/item.ts';
import {
  findOverridingCommand,
  isFromGlobalExtension,
  isFromProject,
  isPersonal,
  isUnmanaged,
  type SkillItem,
} from '../../model/item.ts';
import { formatItemId } from '../../model/kind.ts';
import {
  filterByLayer,
  getLayerFlag,
  isEnclosingLayer,
  isGlobal,
  type Layer,
} from '../../model/layer.ts';
import type { LayerContents } from '../../model/snapshot/layer.ts';
import type { Workspace } from '../../model/snapshot/workspace.ts';
import type { NameResolutions } from '../names/resolve.ts';

/**
 * Unmanaged skills are never moved without confirmation, so this warns about shadowed ones that
 * agents still load, and suggests a rename.
 */
export function findHiddenWinners(
  workspace: Workspace,
  { resolutions }: NameResolutions<SkillItem>,
): Diagnostic[] {
  return [...resolutions.values()].flatMap(({ name, winner, shadowed, conflicting }) => {
    if (!isFromProject(winner)) return [];
    return shadowed.filter(isUnmanaged).flatMap((shadowedSkill): Diagnostic | [] => {
      const isPersonalSkill = isPersonal(shadowedSkill);
      // `findDuplicateListings` reports candidates in two layers of one project.
      if (
        !isPersonalSkill &&
        (conflicting.length > 0 || shadowedSkill.layer.root !== winner.layer.root)
      )
        return [];
      const agents = listAgentsReadingSkill(shadowedSkill, workspace)
        .filter(
          ({ precedence }) => !isPersonalSkill || !['project', 'unknown'].includes(precedence),
        )
        .map((agent) => agent.name)
        .join(', ');
      if (agents === '') return [];
      const renameCommand = `skillyard resolve ${name} --from '${shadowedSkill.origin}' --as ${name}-${isPersonalSkill ? 'personal' : 'other'}`;
      const message = isPersonalSkill
        ? `Your personal "${name}" shadows or duplicates the project's in ${agents}. Rename yours with: ${renameCommand}`
        : `This "${name}" is shadowed, but is read directly by ${agents}. Remove it, or rename it with: ${renameCommand}`;
      return createWarning(
        isPersonalSkill ? 'hidden-by-personal' : 'still-loaded',
        message,
        shadowedSkill.file,
      );
    });
  });
}

/** A vendored skill stays in the agent directories when a personal skill shadows it. */
export function findShadowedVendoredSkills(
  { resolutions }: NameResolutions<SkillItem>,
  layers: readonly LayerContents[],
): Diagnostic[] {
  return [...resolutions.values()].flatMap(({ name, winner, shadowed }) =>
    (isPersonal(winner) ? shadowed : [])
      .filter(({ directory }) => layers.some(({ scan }) => scan.vendored?.has(directory)))
      .map(({ origin, file }) => {
        const renameCommand = `skillyard resolve ${name} --from '${winner.origin}' --as ${name}-personal`;
        const message = `"${name}" of ${origin} is vendored, so agents that prefer a project's skill load it instead of your own. To have both: ${renameCommand}`;
        return createWarning('still-loaded', message, file);
      }),
  );
}

/** Warns about skills that are omitted from Claude Code because they would replace a command. */
export function findCommandConflicts(
  workspace: Workspace,
  { resolutions, commands }: NameResolutions<SkillItem>,
): Diagnostic[] {
  return [...(commands?.keys() ?? [])].flatMap((name) => {
    const { winner, candidates = [] } = resolutions.get(name) ?? {};
    const command = winner && findOverridingCommand(winner, commands);
    const isPlaced = (skill: SkillItem) => isFromProject(skill) || isFromGlobalExtension(skill);
    const isReplaced = (skill: SkillItem) => readsSkillDirectly(claudeAdapter, skill, workspace);
    if (!command || !candidates.some(isPlaced) || candidates.some(isReplaced)) return [];
    // A global extension's skill is aliased when a project's command has its name.
    if (isFromGlobalExtension(winner) && isFromProject(command)) return [];
    const originArgument = isUnmanaged(winner) ? `'${winner.origin}'` : winner.origin;
    const renameCommand = `skillyard resolve ${name}${getLayerFlag(winner.layer)} --from ${originArgument} --as ${name}-skill`;
    const message = `This command keeps "${name}" in Claude Code, so the skill of ${winner.origin} is omitted there. To have both: ${renameCommand}`;
    return createWarning('command-keeps-name', message, command.file);
  });
}

/** Lists the cases in which disabling `skill` in `layer` does not hide it from agents. */
export function describeStillLoaded(
  workspace: Workspace,
  skill: SkillItem,
  layer: Layer,
  layers: readonly LayerContents[],
): string[] {
  const { name, provider, origin } = skill;
  const entries = filterByLayer(layers, skill.layer)[0]?.scan.entries;
  const formatReaders = (agents: AgentAdapter[]) =>
    [
      ...new Set(
        [...agents, ...listAgentsReadingSkill(skill, workspace)].map((agent) => agent.name),
      ),
    ].join(', ');
  const vendoredAgents = AGENTS.filter(isProgram).filter((agent) =>
    listDirectoriesReadByAgent(agent, skill.layer, workspace).some(
      (directory) => entries?.get(workspace.getRealPath(directory))?.get(name)?.type === 'vendored',
    ),
  );
  if (vendoredAgents.length > 0) {
    return [
      `"${name}" is vendored, and disabling it changes no git-tracked file. These agents still load it: ${formatReaders(vendoredAgents)}.`,
    ];
  }
  if (isFromGlobalExtension(skill) && !isGlobal(layer)) return [describeStillLoadedFromHome(skill)];
  if (isFromProject(skill) && skill.installed && isEnclosingLayer(skill.layer, layer)) {
    return [
      `Agents that read ancestor directories still find "${name}" of ${origin}. To hide it from them, run skillyard disable ${name} in ${skill.layer.root}.`,
    ];
  }
  if (provider === 'claude-plugin')
    return [`Claude Code still loads "${name}" from its plugin ${origin}.`];
  const agents = formatReaders([]);
  return agents
    ? [
        `${origin} is unmanaged, so Skillyard cannot hide it from agents that read its directory directly: ${agents}.`,
      ]
    : [];
}

export function describeStillLoadedFromHome(item: Item): string {
  const id = formatItemId(item);
  return `Agents still find "${id}" of ${item.origin} in your home directory. Hide it everywhere with: skillyard disable -g ${id}`;
}

import type { Context } from '../base/context.ts';
import type { SkillItem } from '../model/item.ts';
import type { Workspace } from '../model/snapshot/workspace.ts';
import type { AgentAdapter } from './adapter.ts';
import { listDirectoriesReadByAgent } from './directories.ts';
import { AGENTS } from './table.ts';

type DiscoveryContext = Context & Pick<Workspace, 'getRealPath'>;

export function isProgram({ isSharedDirectory }: AgentAdapter): boolean {
  return !isSharedDirectory;
}

/** Whether the agent loads only the first skill that it finds with a given name. */
export function loadsFirstMatchOnly({ precedence }: AgentAdapter): boolean {
  return precedence === 'project' || precedence === 'user';
}

export function canLoadSkill(agent: AgentAdapter, { isMiscased }: SkillItem): boolean {
  return !isMiscased || !!agent.ignoresCase;
}

/** Whether `agent` discovers the local `skill` in the agent directory with the real path `directory`. */
export function discoversSkillInDirectory(
  agent: AgentAdapter,
  directory: string,
  skill: SkillItem,
): boolean {
  const { roots = [] } = skill;
  return (
    canLoadSkill(agent, skill) &&
    roots.some(
      ({ root, isNested }) => root === directory && (agent.searchesNestedDirectories || !isNested),
    )
  );
}

/** Whether `agent` discovers the local `skill` in its own directories, regardless of placements. */
export function readsSkillDirectly(
  agent: AgentAdapter,
  skill: SkillItem,
  context: DiscoveryContext,
): boolean {
  return listDirectoriesReadByAgent(agent, skill.layer, context).some((directory) =>
    discoversSkillInDirectory(agent, context.getRealPath(directory), skill),
  );
}

export function listAgentsReadingSkill(
  skill: SkillItem,
  context: DiscoveryContext,
): AgentAdapter[] {
  return AGENTS.filter((agent) => isProgram(agent) && readsSkillDirectly(agent, skill, context));
}

import { dirname, resolve } from 'node:path';
import { indexBy } from '../base/collections.ts';
import type { Context } from '../base/context.ts';
import { SkillyardError } from '../base/errors.ts';
import { joinPath } from '../base/files/paths.ts';
import { isGlobal, type Layer } from '../model/layer.ts';
import type { Manifest } from '../model/manifest-schema.ts';
import type { Workspace } from '../model/snapshot/workspace.ts';
import type { AgentAdapter } from './adapter.ts';
import { AGENTS, DEFAULT_AGENTS } from './table.ts';

/** Merges the manifest's rows into the built-in agents. A row with a known id overrides that agent. */
export function listAgents({ agents = [] }: Manifest): AgentAdapter[] {
  const agentsById = indexBy(AGENTS, 'id');
  for (const row of agents) {
    if (typeof row === 'string') continue;
    const baseAgent = agentsById.get(row.id) ?? { name: row.id, precedence: 'unknown' as const };
    agentsById.set(row.id, { ...baseAgent, ...row });
  }
  return [...agentsById.values()];
}

function resolveAgentDirectory(
  agent: AgentAdapter,
  directory: string,
  layer: Layer,
  context: Context,
): string {
  const [variableName = '', relativePath = ''] = agent.globalOverride ?? [];
  const overridePath =
    isGlobal(layer) &&
    !context.withoutHome &&
    directory === agent.global &&
    context.env[variableName];
  return overridePath
    ? resolve(context.cwd, overridePath, relativePath)
    : joinPath(layer.base, directory);
}

/** Returns the agent's primary skills directory in `layer`, if it has one. */
export function getAgentSkillsDirectory(
  agent: AgentAdapter,
  layer: Layer,
  context: Context,
): string | undefined {
  const directory = agent[layer.scope];
  return directory && resolveAgentDirectory(agent, directory, layer, context);
}

/** Returns the agent's settings directory in `layer`, such as `~/.codex`. */
export function getAgentSettingsDirectory(
  agent: AgentAdapter,
  layer: Layer,
  context: Context,
): string {
  return dirname(getAgentSkillsDirectory(agent, layer, context) ?? '');
}

/** Lists the directories of `layer` that `agent` reads, highest priority first. */
export function listDirectoriesReadByAgent(
  agent: AgentAdapter,
  layer: Layer,
  context: Context,
): string[] {
  const { scope } = layer;
  const directories = new Set([...(agent.reads?.[scope] ?? []), agent[scope] ?? []].flat());
  return [...directories].map((directory) =>
    resolveAgentDirectory(agent, directory, layer, context),
  );
}

/** Lists every directory that may contain the local skills of `layer`, in search order. */
export function listSkillRoots(layer: Layer, manifest: Manifest, context: Context): string[] {
  const agents = listAgents(manifest);
  // Kyma reads Claude Code's directory last, which is the correct order in the global layer. In a
  // project, ProxyAI's directory precedes it.
  const projectDirectories = isGlobal(layer) ? [] : agents.flatMap(({ project }) => project ?? []);
  return [
    ...new Set([
      ...projectDirectories.map((directory) => joinPath(layer.root, directory)),
      ...agents.flatMap((agent) => listDirectoriesReadByAgent(agent, layer, context)),
    ]),
  ];
}

/** Returns, by id, whether each default agent and each agent that `manifest` names is included. */
export function getRequestedStates(manifest: Manifest): Map<string, boolean> {
  const agents = listAgents(manifest);
  const requestedStates = new Map(DEFAULT_AGENTS.map(({ id }) => [id, true]));
  for (const row of manifest.agents ?? []) {
    if (typeof row !== 'string') requestedStates.set(row.id, true);
    else requestedStates.set(findAgent(agents, row.replace(/^!/, '')).id, !row.startsWith('!'));
  }
  return requestedStates;
}

export interface AgentDirectory {
  path: string;
  /** The first agent that uses the directory. */
  agent: AgentAdapter;
  /**
   * True for a default agent or one that the manifest names; false for one that is only detected on
   * this machine.
   */
  isRequested: boolean;
}

/**
 * Lists the placement directories of `layer`: the defaults, and those of detected or requested
 * agents.
 */
export function listTargetDirectories(layer: Layer, manifest: Manifest, workspace: Workspace) {
  const requestedStates = getRequestedStates(manifest);
  const seenPaths = new Set<string>();
  return listAgents(manifest).flatMap((agent): AgentDirectory | [] => {
    const path = getAgentSkillsDirectory(agent, layer, workspace);
    if (!path || seenPaths.has(path)) return [];
    seenPaths.add(path);
    const isShared = dirname(path) === layer.base || (agent.sharesParent && !isGlobal(layer));
    const isTarget =
      requestedStates.get(agent.id) ?? workspace.isDirectory(isShared ? path : dirname(path));
    return isTarget ? { path, agent, isRequested: requestedStates.has(agent.id) } : [];
  });
}

export function findAgent(agents: readonly AgentAdapter[], rawName: string): AgentAdapter {
  const name = rawName.replace(/^\./, '').toLowerCase();
  const agent = agents.find(
    ({ id, aliases }) => id === rawName || id === name || aliases?.includes(name),
  );
  if (agent) return agent;
  throw new SkillyardError(
    'unknown-agent',
    `"agents" in the manifest names "${rawName}", which is unknown.`,
    {
      hint: `Choose from ${agents.map(({ id }) => id).join(', ')}, or add a row: { "id": "${rawName}", "project": ".${name}/skills" }`,
    },
  );
}

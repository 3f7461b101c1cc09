import type { Context } from '../base/context.ts';
import { joinPath } from '../base/files/paths.ts';
import type { Layer } from '../model/layer.ts';
import type { AgentAdapter } from './adapter.ts';
import { listDirectoriesReadByAgent } from './directories.ts';

/** An agent's working directory, and the ancestors that determine what it reads. */
export interface StartLocation {
  directory: string;
  /** The nearest manifest's directory, assumed to be the working directory of an unknown agent. */
  project: string | undefined;
  gitRoot: string | undefined;
}

/**
 * Lists the skills directories that `agent` reads in `layers`, highest priority first. `layers` is
 * ordered nearest first.
 */
export function listDirectoriesReadFromStart<L extends { layer: Layer }>(
  agent: AgentAdapter,
  start: StartLocation,
  layers: readonly L[],
  context: Context,
): Array<{ owner: L; path: string }> {
  const { reads, ancestorSkillsDirectory, requiresGit, isOrderedByDirectory } =
    agent.subdirectoryDiscovery ?? {};
  const onlyRoot = {
    start: start.directory,
    root: start.gitRoot ?? start.directory,
    upward: requiresGit && !start.gitRoot ? start.directory : undefined,
    unknown: start.project,
  }[reads ?? 'unknown'];
  const directories = layers.flatMap((owner) => {
    const { layer } = owner;
    if (onlyRoot !== undefined && layer.root !== onlyRoot) return [];
    const paths =
      ancestorSkillsDirectory && layer.root !== start.directory
        ? [joinPath(layer.base, ancestorSkillsDirectory)]
        : listDirectoriesReadByAgent(agent, layer, context);
    return paths.map((path, priority) => ({ owner, path, priority }));
  });
  return isOrderedByDirectory ? directories.sort((a, b) => a.priority - b.priority) : directories;
}

/** Whether an agent started in a package does not discover the placements of ancestor layers. */
export function needsInheritedSkills({
  isSharedDirectory,
  subdirectoryDiscovery,
}: AgentAdapter): boolean {
  return (
    !isSharedDirectory &&
    (subdirectoryDiscovery === undefined || subdirectoryDiscovery.reads === 'start')
  );
}

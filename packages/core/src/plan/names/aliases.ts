import { createSortedRecord, getOwnProperty } from '../../base/collections.ts';
import {
  getDefaultAlias,
  type Item,
  isFromGlobalExtension,
  isFromProject,
} from '../../model/item.ts';
import type { Layer } from '../../model/layer.ts';
import { filterByLayer } from '../../model/layer.ts';
import type { LayerContents } from '../../model/snapshot/layer.ts';
import { findPluginCollisions, toPluginAlias, toPluginAliasKey } from './claude-plugins.ts';
import { resolveLayers } from './layers.ts';
import type { NameResolutions } from './resolve.ts';

type Aliases = LayerContents['aliases'];

/**
 * Lists the names that resolve to a global extension in `global`, and that `project` uses for a
 * different skill, command or plugin.
 */
function findNameCollisions(
  global: NameResolutions<Item>,
  project: NameResolutions<Item>,
  projectLayer: Layer,
): string[] {
  const pluginNames = findPluginCollisions(global.claudePlugins, project.claudePlugins);
  const itemIds = [...global.resolutions].flatMap(([id, { winner }]) => {
    const command = project.commands?.get(id);
    if (command && isFromProject(command) && isFromGlobalExtension(winner)) return id;
    const { winner: projectWinner, candidates = [] } = project.resolutions.get(id) ?? {};
    // Each layer of a monorepo claims only the names of its own items.
    const projectCandidate =
      projectWinner && isFromProject(projectWinner) && filterByLayer(candidates, projectLayer)[0];
    const hasCollision = isFromGlobalExtension(winner) && projectCandidate;
    return hasCollision && projectCandidate.hash() !== winner.hash() ? id : [];
  });
  return [...itemIds, ...pluginNames.map(toPluginAliasKey)];
}

function resolveWithoutAliases(global: LayerContents): NameResolutions<Item> {
  return resolveLayers([{ ...global, aliases: {} }]);
}

function listClaimedNames({ root }: Layer, aliases: Aliases): string[] {
  return Object.keys(aliases).filter((name) =>
    getOwnProperty(aliases, name)?.projects.includes(root),
  );
}

/**
 * Claude Code and Cline prefer a home directory skill to the project's, and Codex lists both. So a
 * global extension's skill is aliased to `<name>-global` while any project has a different skill
 * with that name. A project that failed to load retains its previous claims.
 */
export function chooseAliases(
  global: LayerContents,
  projects: ReadonlyArray<LayerContents | { layer: Layer }>,
): Aliases {
  const globalNames = resolveWithoutAliases(global);
  const usedNames = new Set(globalNames.resolutions.keys());
  const claims = projects.flatMap((project) => {
    const names = 'scan' in project ? resolveLayers([project]) : undefined;
    for (const name of names?.resolutions.keys() ?? []) usedNames.add(name);
    for (const name of names?.commands?.keys() ?? []) usedNames.add(name);
    const claimedNames = names
      ? findNameCollisions(globalNames, names, project.layer)
      : listClaimedNames(project.layer, global.aliases);
    return claimedNames.map((name) => ({ name, root: project.layer.root }));
  });
  return createSortedRecord(
    [...Map.groupBy(claims, ({ name }) => name)].map(([name, claimants]) => {
      let alias = toPluginAlias(name) ?? getDefaultAlias(name);
      for (let suffix = 2; usedNames.has(alias); suffix++)
        alias = `${getDefaultAlias(name)}-${suffix}`;
      return [name, { alias, projects: claimants.map(({ root }) => root).sort() }];
    }),
  );
}

/** Whether the names that `project` claims, given `names`, differ from its recorded claims. */
export function hasAliasClaimChanges(
  project: Layer,
  names: NameResolutions<Item>,
  global: LayerContents,
): boolean {
  const claimedNames = listClaimedNames(project, global.aliases).sort();
  return (
    `${findNameCollisions(resolveWithoutAliases(global), names, project).sort()}` !==
    `${claimedNames}`
  );
}

export function describeAliases(before: Aliases, after: Aliases): string[] {
  return [
    ...Object.entries(after)
      .filter(([name, { alias }]) => getOwnProperty(before, name)?.alias !== alias)
      .map(
        ([name, { alias, projects }]) =>
          `The global "${name}" is now "${alias}", so that the one in ${projects[0]} wins in every agent.${toPluginAlias(name) ? ' In Claude Code, its MCP tools, options and data directory follow that name, so update any permission rule that names it.' : ''}`,
      ),
    ...Object.entries(before)
      .filter(([name]) => !getOwnProperty(after, name))
      .map(
        ([name, { alias }]) =>
          `"${alias}" is no longer needed as an alias for the global "${name}".`,
      ),
  ];
}

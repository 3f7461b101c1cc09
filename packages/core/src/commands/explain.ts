import type { AgentAdapter, Precedence } from '../agents/adapter.ts';
import type { Context } from '../base/context.ts';
import { type Diagnostic, formatDiagnostic } from '../base/diagnostic.ts';
import { createUnknownNameError, SkillyardError } from '../base/errors.ts';
import {
  type Catalog,
  type CatalogOptions,
  listAliasedSkills,
  readCatalog,
  readCatalogEnabledStates,
} from '../install/catalog.ts';
import { openWorkspace } from '../load/queries.ts';
import type {
  AgentView,
  ComponentExplanation,
  Explanation,
  SkillLocation,
} from '../model/api/conflicts.ts';
import { splitComponentId } from '../model/component.ts';
import { createEnabledMatcher, type LayerEnabledStates } from '../model/enabled-states.ts';
import {
  type Command,
  isFromProject,
  isOtherVariant,
  isUnmanaged,
  type SkillItem,
} from '../model/item.ts';
import { normalizeName } from '../model/skill-name.ts';
import type { NameResolution } from '../plan/names/resolve.ts';
import { predictLoadedSkills } from '../plan/visibility/agent-view.ts';
import { explainComponent, findItemId, listCatalogIds } from './components/explain.ts';
import { toSkill } from './list.ts';
import { assertNotExcludedOrRenamed, describeManifestRule } from './resolution-messages.ts';
import { diagnoseCatalog } from './status.ts';

function describeRank(item: SkillItem): string {
  const { package: packagePath } = item.layer;
  if (packagePath)
    return isUnmanaged(item)
      ? `a hand-written skill of ${packagePath}`
      : `a skill of the extensions of ${packagePath}`;
  if (isUnmanaged(item)) return `a hand-written ${item.layer.scope} skill`;
  if (item.provider === 'claude-plugin') return 'a skill of a Claude Code plugin';
  if (item.layer.isLocal) return 'a skill of your local extensions';
  return isFromProject(item)
    ? "a skill of the project's extensions"
    : 'a skill of a global extension';
}

const PRECEDENCE_NOTES: Record<Precedence, string> = {
  project: 'It loads the first skill that it finds in its directories.',
  user: "It prefers a skill in the home directory to the project's.",
  both: 'It lists every skill of one name.',
  varies: 'Which skill it loads changes from run to run.',
  unknown: 'Which skill it loads is not documented.',
};

/** Finds the resolution of `rawName`. An alias is also found by its original name. */
export function findResolution(
  catalog: Catalog,
  rawName: string,
  diagnostics: readonly Diagnostic[] = [],
): NameResolution<SkillItem> {
  const name = normalizeName(rawName);
  const { resolutions, excluded } = catalog;
  const resolution =
    resolutions.get(name) ?? resolutions.get(listAliasedSkills(catalog, name)[0]?.name ?? '');
  if (resolution) return resolution;
  assertNotExcludedOrRenamed(name, listExcludedOrRenamed(catalog, name), excluded);
  const { code, message, hint } = createUnknownNameError('skill', rawName, resolutions.keys());
  const details = diagnostics
    .filter((diagnostic) => diagnostic.code === 'not-installed')
    .map(formatDiagnostic);
  throw new SkillyardError(code, message, { hint, details });
}

function listExcludedOrRenamed({ resolutions, excluded }: Catalog, name: string): SkillItem[] {
  const renamedItems = [...resolutions.values()].flatMap(({ candidates }) =>
    candidates.filter(({ formerName, aliasOf }) => formerName === name && aliasOf !== name),
  );
  return [...excluded.filter((item) => item.name === name), ...renamedItems];
}

function formatReason(
  resolution: NameResolution<SkillItem>,
  shadowedItems: SkillItem[],
  hasEditions: boolean,
): string {
  const { name, winner, candidates } = resolution;
  const [runnerUp] = shadowedItems;
  const alias = shadowedItems.find(({ aliasOf }) => aliasOf === name);
  return [
    describeManifestRule(resolution, winner.origin) ||
      (runnerUp
        ? `It is ${describeRank(winner)}, which beats ${describeRank(runnerUp)}.`
        : !hasEditions &&
          (candidates.length > 1
            ? 'Every skill of this name has the same content.'
            : 'No other skill has this name.')),
    hasEditions && 'It has editions for several agents, and each stays in its directory.',
    winner.aliasOf
      ? `It goes by "${name}" while a project has its own "${winner.aliasOf}".`
      : winner.formerName && `The manifest renames it from "${winner.formerName}".`,
    alias && `The global one is available as "${alias.name}".`,
  ]
    .filter(Boolean)
    .join(' ');
}

function describeCommand({ origin, layer, file }: Command): SkillLocation {
  return { origin, scope: layer.scope, path: file };
}

export function explainSkill(
  catalog: Catalog,
  enabledStates: readonly LayerEnabledStates[],
  rawName: string,
): Explanation {
  const isEnabled = createEnabledMatcher(enabledStates);
  const diagnostics = diagnoseCatalog(catalog, enabledStates);
  const resolution = findResolution(catalog, rawName, diagnostics);
  const { name, winner, candidates, rule } = resolution;
  const shadowedItems = [...resolution.shadowed, ...listAliasedSkills(catalog, name)];
  const describeSkill = (item: SkillItem) => toSkill(item, isEnabled);
  const editions = candidates.filter((item) => isOtherVariant(item, winner));
  const command = catalog.commands?.get(name) ?? catalog.commands?.get(winner.aliasOf ?? '');
  const { layers, project } = catalog;
  const workspace = openWorkspace(catalog.context);
  const settingsFiles = [
    ...layers.flatMap(({ layer }) => workspace.readSkillOverrides(layer)),
    workspace.readCodexConfig(),
  ];
  const isUnreachable = ({ subdirectoryDiscovery }: AgentAdapter) =>
    isFromProject(winner) &&
    (subdirectoryDiscovery?.reads === 'start'
      ? winner.layer.root !== catalog.context.cwd
      : subdirectoryDiscovery?.reads === 'root' && winner.layer.package !== undefined);
  const agents = predictLoadedSkills({ workspace, layers }, project, resolution).map(
    ({ agent, loadedSkills, ...rest }) => {
      const loadsWinner =
        loadedSkills.length > 0 &&
        loadedSkills.every((item) => item === winner || item.hash() === winner.hash());
      const view: AgentView = {
        name: agent.name,
        loads: loadedSkills
          .map(describeSkill)
          .map(({ origin, scope, path, package: packagePath }) => ({
            origin,
            scope,
            path,
            package: packagePath,
          })),
        loadsWinner,
      };
      if (rest.command) {
        view.loads = [describeCommand(rest.command)];
        view.note = 'This command keeps the name.';
      } else if (rest.disabledReason) view.note = rest.disabledReason;
      else if (loadedSkills.length === 1 && editions.some((item) => loadedSkills.includes(item)))
        view.note = 'It is an edition of the same skill.';
      else if (!loadsWinner && isUnreachable(agent))
        view.note =
          agent.subdirectoryDiscovery?.reads === 'root'
            ? "It reads only the repository's root."
            : 'It reads only the directory in which it starts.';
      else if (!loadsWinner && loadedSkills.length > 0)
        view.note = PRECEDENCE_NOTES[agent.precedence];
      return [agent.id, view] as const;
    },
  );
  const files = new Set([...candidates, command].map((item) => item?.file));
  return {
    name,
    winner: describeSkill(winner),
    shadowed: shadowedItems.map(describeSkill),
    ...(editions.length > 0 && { editions: editions.map(describeSkill) }),
    ...(command && { command: describeCommand(command) }),
    setAside: listExcludedOrRenamed(catalog, name).map(describeSkill),
    rule: rule === 'only' && shadowedItems.length > 0 ? 'rank' : rule,
    reason: formatReason(resolution, shadowedItems, editions.length > 0),
    via: winner.extension?.via ?? [],
    agents: Object.fromEntries(agents),
    diagnostics: diagnostics
      .filter(({ code, path }) => code === 'open-tie' || !path || files.has(path))
      .concat(settingsFiles.flatMap(({ diagnostic }) => diagnostic ?? [])),
  };
}

/** Explains a skill or, given `kind:name`, a plugin's component. */
export async function explainItem(
  context: Context,
  name: string,
  options?: CatalogOptions,
): Promise<Explanation | ComponentExplanation> {
  const catalog = readCatalog(context, options);
  const enabledStates = await readCatalogEnabledStates(catalog);
  const isComponent = splitComponentId(findItemId(name, listCatalogIds(catalog)));
  return isComponent
    ? explainComponent(catalog, enabledStates, name)
    : explainSkill(catalog, enabledStates, name);
}

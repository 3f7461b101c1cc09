import { getOwnProperty, isJsonEqual } from '../base/collections.ts';
import type { Context } from '../base/context.ts';
import type { Diagnostic } from '../base/diagnostic.ts';
import { tryStat } from '../base/files/disk.ts';
import type { Stat } from '../base/files/stat-cache.ts';
import { readClaudePlugins } from '../load/claude-plugins.ts';
import { withEnabledStates } from '../load/enabled-states.ts';
import { findProject } from '../load/find-project.ts';
import { hasCustomSkillSources, scanForHost } from '../load/host-skills.ts';
import { inspectLayer } from '../load/inspect.ts';
import { readInstalledSkills } from '../load/installed.ts';
import { openWorkspace } from '../load/queries.ts';
import { findLayers, loadLayer } from '../load/workspace.ts';
import { isEnabledStatesEmpty, type LayerEnabledStates } from '../model/enabled-states.ts';
import type { SkillItem } from '../model/item.ts';
import { createGlobalLayer, isGlobal, type Layer } from '../model/layer.ts';
import type { Edits } from '../model/snapshot/edits.ts';
import type { ActualLayer, LayerSnapshot } from '../model/snapshot/layer.ts';
import { findEdits, hasComponents } from '../model/snapshot/layer.ts';
import type { Workspace } from '../model/snapshot/workspace.ts';
import type { ComponentNames } from '../plan/components/names.ts';
import { NO_COMPONENT_NAMES, resolveComponents } from '../plan/components/names.ts';
import { resolveLayerItems } from '../plan/names/layers.ts';
import {
  computeEnabledStatesAfterRenames,
  withEnabledStateResolutions,
} from '../plan/names/renamed-enabled-states.ts';
import type { NameResolutions } from '../plan/names/resolve.ts';

export interface CatalogOptions {
  /** Excludes the project. */
  global?: boolean | undefined;
  /** Called for every path that the result depends on. */
  stat?: Stat;
  /** Layers that the caller has just loaded. */
  loadedLayers?: readonly LayerSnapshot[];
}

/** All skills that apply in one directory, and the resolution of each name. */
export interface Catalog extends NameResolutions<SkillItem> {
  context: Workspace;
  /** In descending priority order. */
  layers: ActualLayer[];
  components: ComponentNames;
  /** The layer that commands modify. Undefined in a home directory, or if the project is excluded. */
  project: Layer | undefined;
  /** Diagnostics for individual skills. */
  skillDiagnostics: Diagnostic[];
  edits: Edits[];
  /** Whether every installed skill was readable, and so included in name resolution. */
  isComplete: boolean;
  stat: Stat;
  /** The skill names that the catalog is filtered to, if any. */
  subset?: ReadonlySet<string>;
}

/** Loads the layers and resolves their names. Writes nothing in a layer. */
export function readCatalog(
  context: Context,
  { global, stat = tryStat, loadedLayers = [] }: CatalogOptions = {},
): Catalog {
  const workspace = openWorkspace(context, stat);
  const canUseCache = stat === tryStat && !context.withoutHome;
  const snapshots = findLayers(context, global, stat).map(
    (layer) =>
      loadedLayers.find((snapshot) => isJsonEqual(snapshot.layer, layer)) ??
      loadLayer(context, layer, { stat, useReadCache: canUseCache }),
  );
  const components = snapshots.some(hasComponents)
    ? resolveComponents(workspace, snapshots)
    : NO_COMPONENT_NAMES;
  const project = global ? undefined : findProject(context);
  const owner = global ? undefined : (project ?? createGlobalLayer(context));
  const layers = snapshots.map((snapshot) => {
    const actual = inspectLayer(snapshot, {
      stat,
      components: components.scans.get(snapshot.layer.root),
    });
    const scan = hasCustomSkillSources(context)
      ? scanForHost(context, snapshot, owner, stat)
      : snapshot.scan;
    return { ...actual, scan, installed: readInstalledSkills(actual, stat) };
  });
  const plugins =
    !context.withoutHome && layers.some(({ manifest }) => manifest.claudePlugins)
      ? readClaudePlugins(context, project, stat)
      : { skills: [], diagnostics: [] };
  const names = resolveLayerItems(layers, ({ layer, scan, installed }) => [
    ...scan.skills,
    ...installed.skills,
    ...(isGlobal(layer) ? plugins.skills : []),
  ]);
  const skillDiagnostics = [
    ...layers.flatMap(({ scan, installed }) => [scan, installed]),
    plugins,
  ].flatMap(({ diagnostics }) => diagnostics);
  const edits = layers.flatMap(findEdits);
  const isComplete = layers.every(({ installed }) => installed.isComplete);
  return {
    ...names,
    context: workspace,
    layers,
    components,
    project,
    skillDiagnostics,
    edits,
    isComplete,
    stat,
  };
}

/**
 * Reads each layer's enabled states, keyed by the manifest's current names, which a pull may
 * change.
 */
export async function readCatalogEnabledStates({
  context,
  layers,
}: Catalog): Promise<LayerEnabledStates[]> {
  const storedLayers = await Promise.all(
    layers.map((contents) => withEnabledStates(context, contents)),
  );
  const isOutdated = storedLayers.some(
    (contents) =>
      !isEnabledStatesEmpty(contents.enabledStates) &&
      !isJsonEqual(
        withEnabledStateResolutions(contents).manifest.resolutions ?? {},
        contents.manifest.resolutions ?? {},
      ),
  );
  return storedLayers.map((contents, index) => ({
    layer: contents.layer,
    enabledStates: isOutdated
      ? computeEnabledStatesAfterRenames([contents, ...storedLayers.slice(index + 1)])
      : contents.enabledStates,
  }));
}

/** Lists the skills of global extensions that are aliased because a project uses `name`. */
export function listAliasedSkills({ resolutions, layers }: Catalog, name: string): SkillItem[] {
  const alias = getOwnProperty(layers.at(-1)?.aliases, name)?.alias;
  return (
    (alias && resolutions.get(alias)?.candidates.filter(({ aliasOf }) => aliasOf === name)) || []
  );
}

import { joinPath } from '../../base/files/paths.ts';
import { PLUGIN_DIRECTORY, splitComponentId } from '../../model/component.ts';
import type { ComponentItem, Item } from '../../model/item.ts';
import { createLocalLayer, isGlobal } from '../../model/layer.ts';
import type { Pins } from '../../model/lockfile.ts';
import type { ComponentScan } from '../../model/snapshot/components.ts';
import type { LayerContents } from '../../model/snapshot/layer.ts';
import type { Workspace } from '../../model/snapshot/workspace.ts';
import { getCopyPath } from '../../model/state.ts';
import { getVendoredPluginDirectory } from '../../model/vendored.ts';
import { type ClaudePlugins, getClaudePlugins } from '../names/claude-plugins.ts';
import { resolveLayerItems, resolvePinnedSkills } from '../names/layers.ts';
import type { NameResolution, NameResolutions } from '../names/resolve.ts';

/** The resolution of each component name, and the component scan of each layer. */
export interface ComponentNames extends NameResolutions<ComponentItem> {
  /** By layer root. */
  scans: ReadonlyMap<string, ComponentScan>;
  /** Undefined if the global layer was not loaded. */
  globalPlugins?: ClaudePlugins | undefined;
}

export const NO_COMPONENT_NAMES: ComponentNames = {
  resolutions: new Map(),
  excluded: [],
  scans: new Map(),
};

/**
 * Resolves the components of `layers` (highest priority first) against unmanaged subagents and
 * commands.
 */
export function resolveComponents(
  workspace: Workspace,
  layers: readonly LayerContents[],
): ComponentNames {
  const scans = new Map(
    layers.map((contents) => [contents.layer.root, workspace.scanComponents(contents)]),
  );
  const { resolutions, excluded } = resolveExtensionComponents(layers, scans);
  // An unmanaged component matters only if an extension has a component with its name.
  const extensionResolutions = [...resolutions].filter(([, { candidates }]) =>
    candidates.some(({ installed }) => installed),
  );
  const global = layers.find(({ layer }) => isGlobal(layer));
  return {
    resolutions: new Map(extensionResolutions),
    excluded,
    scans,
    globalPlugins: global && getClaudePlugins(global),
  };
}

/** Resolves the components of extensions, against the unmanaged ones in `scans`. */
export function resolveExtensionComponents(
  layers: readonly LayerContents[],
  scans?: ComponentNames['scans'],
): NameResolutions<ComponentItem> {
  return resolveLayerItems(layers, (contents) => [
    ...(scans?.get(contents.layer.root)?.unmanagedItems ?? []),
    ...listExtensionComponents(contents),
  ]);
}

function listExtensionComponents({ layer, extensions }: LayerContents): ComponentItem[] {
  return extensions.flatMap(
    ({ name: origin, version, via, components = [], copy = '', isVendored, isLocal }) =>
      components.map((component) => ({
        kind: component.kind,
        name: component.name,
        layer: isLocal ? createLocalLayer(layer) : layer,
        provider: 'extension' as const,
        origin,
        order: 0,
        hash: () => component.hash,
        file: joinPath(
          isVendored
            ? joinPath(layer.root, getVendoredPluginDirectory(origin))
            : getCopyPath(layer, copy),
          `${PLUGIN_DIRECTORY}/${component.file}`,
        ),
        extension: { name: origin, version, via },
        installed: component,
      })),
  );
}

/** Resolves the skills and components of a single layer from its lockfile's pins. */
export function resolvePinnedItems(
  workspace: Workspace,
  contents: LayerContents,
  pins: Pins,
): NameResolutions<Item> {
  const { layer } = contents;
  const pinnedItems = Object.entries(pins).flatMap(([origin, { components = {} }]) =>
    Object.entries(components).flatMap(([id, { hash }]): Item | [] => {
      const component = splitComponentId(id);
      return component
        ? { ...component, layer, provider: 'extension', origin, order: 0, hash: () => hash }
        : [];
    }),
  );
  const unmanagedItems =
    pinnedItems.length > 0 ? workspace.scanComponents(contents).unmanagedItems : [];
  const components = resolveLayerItems([{ ...contents, local: undefined }], () => [
    ...unmanagedItems,
    ...pinnedItems,
  ]);
  return mergeNameResolutions(resolvePinnedSkills(contents, pins), components);
}

/** Merges the resolutions of different kinds. `a` and `b` must not share an id. */
export function mergeNameResolutions<A, B>(
  a: NameResolutions<A>,
  b: NameResolutions<B>,
): NameResolutions<A | B> {
  if (b.resolutions.size + b.excluded.length === 0) return a;
  return {
    ...a,
    resolutions: new Map<string, NameResolution<A | B>>([...a.resolutions, ...b.resolutions]),
    excluded: [...a.excluded, ...b.excluded],
  };
}

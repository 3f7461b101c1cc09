import { sortBy } from '../../base/collections.ts';
import {
  createEnabledMatcher,
  type EnabledStates,
  getStoredIdentity,
  isEnabledStatesEmpty,
  withEnabledState,
  withShadowedDisabled,
} from '../../model/enabled-states.ts';
import type { Item } from '../../model/item.ts';
import { formatItemId } from '../../model/kind.ts';
import type { Manifest } from '../../model/manifest-schema.ts';
import type {
  LayerContents,
  LayerSnapshot,
  WithEnabledStates,
} from '../../model/snapshot/layer.ts';
import { parseInstalledSettings, serializeSettings } from '../../model/state.ts';
import { mergeNameResolutions, resolveExtensionComponents } from '../components/names.ts';
import { resolveLayers } from './layers.ts';
import { listAllItems, listWinners, type NameResolutions } from './resolve.ts';

/** A layer's contents after a change. */
export interface ChangedLayer extends WithEnabledStates<LayerContents> {
  before: WithEnabledStates<LayerSnapshot>;
  /** An unmanaged skill that the change renames. Its directory, and so its origin, changes too. */
  renamedDirectory?: { origin: string; name: string } | undefined;
}

/** An unchanged layer is its own `before`. */
type MaybeChangedLayer =
  ChangedLayer | (ChangedLayer['before'] & { before?: never; renamedDirectory?: never });

/** Returns a key that is stable when a resolution, an alias or an update changes the item. */
export function getItemIdentity({ kind, layer, origin, name, formerName = name }: Item): string {
  return `${layer.root}\0${origin}\0${kind}\0${formerName}`;
}

/** Returns the layer with the resolutions of its last install, which a pull may have changed since. */
export function withLastInstalledSettings(snapshot: LayerSnapshot): LayerContents {
  return snapshot.state
    ? { ...snapshot, manifest: parseInstalledSettings(snapshot.state) }
    : snapshot;
}

function resolveAllNames(layers: readonly LayerContents[]): NameResolutions<Item> {
  return mergeNameResolutions(resolveLayers(layers), resolveExtensionComponents(layers));
}

/** Returns the layer with the resolutions that the names in its enabled states refer to. */
export function withEnabledStateResolutions(
  snapshot: WithEnabledStates<LayerSnapshot>,
): LayerContents {
  const { manifest, enabledStates, vendored, state } = snapshot;
  const { resolutions } = enabledStates;
  if (resolutions) return { ...snapshot, manifest: { ...manifest, resolutions } };
  return vendored && state?.settings === serializeSettings({})
    ? snapshot
    : withLastInstalledSettings(snapshot);
}

/** A vendored project's state records no resolutions, so they are stored with its enabled states. */
export function withResolutions(
  { resolutions: _, ...enabledStates }: EnabledStates,
  { vendor, resolutions = {} }: Manifest,
): EnabledStates {
  return vendor && !isEnabledStatesEmpty(enabledStates)
    ? { ...enabledStates, resolutions }
    : enabledStates;
}

/**
 * Enabled states are stored by name but apply to an item. Returns the first layer's states with
 * each disabled item still disabled when renamed or shadowed. A rename never enables a name that
 * stays disabled, and a name that an item vacates is no longer disabled. A pulled resolution also
 * renames an item, even in an unchanged layer.
 */
export function computeEnabledStatesAfterRenames(
  layers: readonly [MaybeChangedLayer, ...MaybeChangedLayer[]],
): EnabledStates {
  const [firstLayer, ...lowerPriorityLayers] = layers;
  const previousLayers = layers.map((layer) => layer.before ?? layer);
  if (previousLayers.every(({ enabledStates }) => isEnabledStatesEmpty(enabledStates)))
    return firstLayer.enabledStates;
  const wasEnabled = createEnabledMatcher(previousLayers);
  const oldNames = resolveAllNames(previousLayers.map(withEnabledStateResolutions));
  const newNames = resolveAllNames(layers);
  const items = new Map(listAllItems(newNames).map((item) => [getItemIdentity(item), item]));
  const winners = new Set(listWinners(newNames));

  const moves = [...oldNames.resolutions.values()].flatMap(({ winner: previous }) => {
    const directory = layers.find(
      ({ renamedDirectory }) => renamedDirectory?.origin === previous.origin,
    )?.renamedDirectory;
    const item = directory
      ? newNames.resolutions.get(directory.name)?.winner
      : items.get(getItemIdentity(previous));
    if (!item) return [];
    const isRenamed = (item.aliasOf ?? item.name) !== (previous.aliasOf ?? previous.name);
    return isRenamed || !winners.has(item) ? { old: previous, item, isRenamed } : [];
  });
  const vacatedIds = new Set(
    moves.flatMap(({ old: previous, isRenamed }) => (isRenamed ? formatItemId(previous) : [])),
  );
  let enabledStates = {
    ...firstLayer.enabledStates,
    disabled: firstLayer.enabledStates.disabled.filter((id) => !vacatedIds.has(id)),
  };
  const shadowedIds = new Map(
    firstLayer.enabledStates.shadowedDisabled?.map(({ identity, id }) => [identity, id]),
  );
  for (const { old: previous, item, isRenamed } of moves) {
    if (!winners.has(item)) {
      if (
        firstLayer.enabledStates.disabled.includes(formatItemId(previous)) ||
        (isRenamed && !wasEnabled(previous))
      )
        shadowedIds.set(getStoredIdentity(item), formatItemId(item));
      continue;
    }
    const isEnabled = createEnabledMatcher([
      { layer: firstLayer.layer, enabledStates },
      ...lowerPriorityLayers,
    ]);
    if (
      isEnabled(item) !== wasEnabled(previous) &&
      !enabledStates.disabled.includes(formatItemId(item))
    )
      enabledStates = withEnabledState(enabledStates, [formatItemId(item)], wasEnabled(previous));
  }
  for (const item of shadowedIds.size > 0 ? items.values() : []) {
    const identity = getStoredIdentity(item);
    if (!shadowedIds.delete(identity)) continue;
    if (winners.has(item))
      enabledStates = withEnabledState(enabledStates, [formatItemId(item)], false);
    else shadowedIds.set(identity, formatItemId(item));
  }
  const shadowedOff = [...shadowedIds].map(([identity, id]) => ({ id, identity }));
  return withShadowedDisabled(
    enabledStates,
    sortBy(shadowedOff, ({ identity }) => identity),
  );
}

import { getDefaultAlias, type Item, isFromGlobalExtension, isFromProject } from './item.ts';
import { formatItemId } from './kind.ts';
import { isEnclosingLayer, isGlobal, type Layer } from './layer.ts';
import type { Resolutions } from './manifest-schema.ts';

/** The skills that one user has enabled or disabled in one layer. Never committed to git. */
export interface EnabledStates {
  enabled: string[];
  disabled: string[];
  /** Set once the user has specified the complete set: a skill in neither list is then disabled. */
  isExhaustive?: boolean;
  /** Disabled items that lost their name to another item, so that `disabled` cannot refer to them. */
  shadowedDisabled?: ShadowedItem[] | undefined;
  /** In a vendored project, the resolutions that these names refer to. A pull may have changed them. */
  resolutions?: Resolutions | undefined;
}

export interface ShadowedItem {
  /** The `formatItemId` that the item is a candidate for. */
  id: string;
  /** See `getStoredIdentity`. */
  identity: string;
}

/** Identifies an item under any name, and in any checkout. */
export function getStoredIdentity({ kind, layer, origin, name, formerName = name }: Item): string {
  return `${layer.scope} ${origin} ${formatItemId({ kind, name: formerName })}`;
}

export interface LayerEnabledStates {
  layer: Layer;
  enabledStates: EnabledStates;
}

export type IsEnabled = (item: Item) => boolean;

export function isEnabledStatesEmpty({
  enabled,
  disabled,
  isExhaustive,
  shadowedDisabled = [],
}: EnabledStates): boolean {
  return enabled.length + disabled.length + shadowedDisabled.length === 0 && !isExhaustive;
}

export function withEnabledState(
  enabledStates: EnabledStates,
  names: readonly string[],
  isEnabled: boolean,
): EnabledStates {
  const changedNames = new Set(names);
  const updateList = (previousNames: string[], shouldAdd: boolean) =>
    [
      ...previousNames.filter((name) => !changedNames.has(name)),
      ...(shouldAdd ? changedNames : []),
    ].sort();
  const shadowedDisabled = enabledStates.shadowedDisabled?.filter(
    ({ id }) => !isEnabled || !changedNames.has(id),
  );
  return withShadowedDisabled(
    {
      ...enabledStates,
      enabled: updateList(enabledStates.enabled, isEnabled),
      disabled: updateList(enabledStates.disabled, !isEnabled),
    },
    shadowedDisabled,
  );
}

export function withShadowedDisabled(
  { shadowedDisabled: _, ...enabledStates }: EnabledStates,
  shadowedDisabled: ShadowedItem[] | undefined,
): EnabledStates {
  return shadowedDisabled?.length ? { ...enabledStates, shadowedDisabled } : enabledStates;
}

/**
 * The highest-priority layer that lists an item determines its state, and an unlisted item is
 * enabled. A layer cannot enable an item that a lower-priority layer places: a global extension's
 * skill or, in a package, the root's.
 */
export function createEnabledMatcher(layers: readonly LayerEnabledStates[]): IsEnabled {
  const layerLookups = layers.flatMap(({ layer, enabledStates }) => {
    if (isEnabledStatesEmpty(enabledStates)) return [];
    const statesById = new Map([
      ...enabledStates.enabled.map((id) => [id, true] as const),
      ...enabledStates.disabled.map((id) => [id, false] as const),
    ]);
    const findStateByOtherName = (item: Item) => {
      const { kind, formerName } = item;
      const aliasState = isFromGlobalExtension(item)
        ? statesById.get(getDefaultAlias(formatItemId(item)))
        : undefined;
      return (
        aliasState ??
        (isGlobal(layer) && formerName
          ? statesById.get(formatItemId({ kind, name: formerName }))
          : undefined)
      );
    };
    const getDefaultState = ({ kind }: Item) =>
      enabledStates.isExhaustive && kind === 'skill' ? false : undefined;
    return {
      layer,
      getState: (item: Item) =>
        statesById.get(formatItemId(item)) ?? findStateByOtherName(item) ?? getDefaultState(item),
    };
  });
  return (item) => {
    for (const { layer, getState } of layerLookups) {
      const isEnabled = getState(item);
      if (isEnabled === false) return false;
      const isPlacedByLowerPriorityLayer =
        isEnclosingLayer(item.layer, layer) && (isFromProject(item) || isFromGlobalExtension(item));
      if (isEnabled && !isPlacedByLowerPriorityLayer) return true;
    }
    return true;
  };
}

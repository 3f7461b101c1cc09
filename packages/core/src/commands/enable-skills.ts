import type { Context } from '../base/context.ts';
import { createUnknownNameError, SkillyardError } from '../base/errors.ts';
import { formatCount, formatTruncatedList } from '../base/format.ts';
import { type Catalog, readCatalog } from '../install/catalog.ts';
import { applyChange, withChange } from '../install/change.ts';
import { getCurrentEnabledStates } from '../install/enabled-states.ts';
import type { Change } from '../install/open.ts';
import { planChange } from '../install/plan.ts';
import { createInstalledRequest } from '../install/request.ts';
import { KIND_HANDLERS } from '../kinds/table.ts';
import type { ChangeReport } from '../model/api/changes.ts';
import type { ChangeOptions } from '../model/api/options.ts';
import { splitComponentId } from '../model/component.ts';
import {
  createEnabledMatcher,
  type EnabledStates,
  type IsEnabled,
  withEnabledState,
} from '../model/enabled-states.ts';
import type { Item } from '../model/item.ts';
import {
  getDefaultAlias,
  getOriginExtension,
  isFromGlobalExtension,
  isFromProject,
  isUnmanaged,
} from '../model/item.ts';
import { formatItemId } from '../model/kind.ts';
import type { Layer } from '../model/layer.ts';
import { isGlobal } from '../model/layer.ts';
import { createNameMatcher, createNoMatchError, isPattern } from '../model/name-patterns.ts';
import { getBlockedReason } from '../plan/components/consent.ts';
import { mergeNameResolutions } from '../plan/components/names.ts';
import {
  describeStillLoaded,
  describeStillLoadedFromHome,
} from '../plan/visibility/shadowing-warnings.ts';
import { findItemId, listCatalogIds } from './components/explain.ts';
import { findExtensionsByArgument } from './named-extensions.ts';

/**
 * Enables or disables skills for this user, in the project or globally. A name may be a pattern or
 * an extension.
 */
export function setSkillsEnabled(
  context: Context,
  names: readonly string[],
  isEnabled: boolean,
  options: ChangeOptions = {},
) {
  return updateEnabledStates(context, names, options, (enabledStates, ids) =>
    withEnabledState(enabledStates, ids, isEnabled),
  );
}

/** Enables exactly `names`. A skill that appears later stays disabled, unless the user adds it. */
export function enableOnlySkills(
  context: Context,
  names: readonly string[],
  options: ChangeOptions = {},
) {
  return updateEnabledStates(context, names, options, (enabledStates, ids) =>
    withEnabledState(
      {
        ...enabledStates,
        enabled: [],
        disabled: enabledStates.disabled.filter(splitComponentId),
        isExhaustive: true,
      },
      ids,
      true,
    ),
  );
}

function updateEnabledStates(
  context: Context,
  rawNames: readonly string[],
  options: ChangeOptions,
  edit: (enabledStates: EnabledStates, names: string[]) => EnabledStates,
): Promise<ChangeReport> {
  return withChange(context, { ...options, affectsProjects: true }, async (change) => {
    const { target, lowerPriorityLayers, projects } = change;
    // A manifest with unresolved merge conflicts is read again from disk, which throws.
    const isAsOnDisk = !change.project && target.manifestText === target.files.manifest.text;
    const catalog = readCatalog(context, {
      loadedLayers: isAsOnDisk ? [target, ...lowerPriorityLayers] : lowerPriorityLayers,
    });
    const previousStates = getCurrentEnabledStates(change);
    const knownIds = new Set([...listCatalogIds(catalog), ...previousStates.disabled]);
    const names = resolveKnownIds(
      rawNames.flatMap((rawName) => expandName(rawName, catalog, knownIds, change)),
      catalog,
      knownIds,
    );
    const { resolutions } = mergeNameResolutions(catalog, catalog.components);
    const enabledStates = edit(withoutStaleAliases(names, previousStates, catalog), names);
    const [previouslyDisabledIds, enabledIds] = [
      new Set(previousStates.disabled),
      new Set(enabledStates.enabled),
    ];
    const disabledIds = enabledStates.disabled.filter((name) => !previouslyDisabledIds.has(name));
    const enabledItems = names.flatMap(
      (name) => (enabledIds.has(name) && resolutions.get(name)?.winner) || [],
    );

    const layers = [{ layer: target.layer, enabledStates }, ...lowerPriorityLayers];
    assertEnabled(enabledItems, createEnabledMatcher(layers));
    const isEnabledHere = createEnabledMatcher([
      ...projects.filter(({ layer }) => layer.root === catalog.project?.root),
      ...layers,
    ]);
    for (const name of enabledItems.filter((item) => !isEnabledHere(item)).map(formatItemId)) {
      change.note(
        `"${name}" is still disabled in this project. Enable it here with: skillyard enable ${name}`,
      );
    }
    for (const skill of disabledIds.flatMap(
      (name) => catalog.resolutions.get(name)?.candidates ?? [],
    )) {
      describeStillLoaded(change.context, skill, target.layer, catalog.layers).forEach(change.note);
    }
    for (const id of disabledIds)
      describeStillPlaced(catalog, id, target.layer).forEach(change.note);
    const plannedChange = await planChange(change, {
      ...createInstalledRequest(target),
      enabledStates,
    });
    for (const { kind, name, origin, layer } of enabledItems) {
      if (
        kind === 'skill' ||
        layer.root !== target.layer.root ||
        getBlockedReason(target.manifest, origin, kind) !== 'not-allowed'
      )
        continue;
      change.note(
        `"${kind}:${name}" also needs the team's consent. Add ${origin} again with --allow ${KIND_HANDLERS[kind].keyword}.`,
      );
    }
    return applyChange(change, plannedChange);
  });
}

/**
 * Describes the cases in which disabling the component `id` in `layer` does not hide it from
 * agents.
 */
function describeStillPlaced({ components, layers }: Catalog, id: string, layer: Layer): string[] {
  return (components.resolutions.get(id)?.candidates ?? []).flatMap((component) => {
    if (isUnmanaged(component))
      return `${component.origin} is unmanaged, and its agent still reads it.`;
    if (isFromGlobalExtension(component) && !isGlobal(layer))
      return describeStillLoadedFromHome(component);
    const isVendored = layers.some(({ extensions }) =>
      extensions.some((extension) => extension.isVendored && extension.name === component.origin),
    );
    return isVendored
      ? `"${id}" is vendored, and disabling it changes no file that git tracks. So every agent that has it still loads it.`
      : [];
  });
}

/** A new enabled state for a global skill replaces the state that was stored under its alias. */
function withoutStaleAliases(
  names: readonly string[],
  enabledStates: EnabledStates,
  { resolutions }: Catalog,
): EnabledStates {
  const staleAliases = new Set(
    names.map(getDefaultAlias).filter((alias) => !resolutions.has(alias)),
  );
  const omitStaleAliases = (list: string[]) => list.filter((name) => !staleAliases.has(name));
  return {
    ...enabledStates,
    enabled: omitStaleAliases(enabledStates.enabled),
    disabled: omitStaleAliases(enabledStates.disabled),
  };
}

/**
 * Expands a pattern or an extension to the current item ids. A skill's name takes precedence over
 * an extension's.
 */
function expandName(
  rawName: string,
  catalog: Catalog,
  knownIds: ReadonlySet<string>,
  { context, target, note }: Change,
): string[] {
  if (!isPattern(rawName) && !/[@/]/.test(rawName) && knownIds.has(findItemId(rawName, knownIds)))
    return [rawName];
  let ids: string[];
  if (isPattern(rawName)) {
    const isMatch = createNameMatcher(rawName);
    ids = [...knownIds].filter((id) => rawName.includes(':') === id.includes(':') && isMatch(id));
    if (ids.length === 0) throw createNoMatchError(rawName, listCatalogIds(catalog));
  } else {
    const layers = catalog.layers.filter(({ layer }) => isGlobal(layer) || !isGlobal(target.layer));
    const matchedExtensions = layers.flatMap(({ layer, extensions }) =>
      findExtensionsByArgument(rawName, extensions, context, layer),
    );
    // Enabled states are keyed by name, so disabling a shadowed skill would disable the winner.
    ids = [...mergeNameResolutions(catalog, catalog.components).resolutions].flatMap(
      ([id, { winner }]) =>
        winner.provider === 'extension' &&
        matchedExtensions.includes(getOriginExtension(winner.origin))
          ? id
          : [],
    );
    if (ids.length === 0) return [rawName];
  }
  note(`${rawName} matches ${formatCount(ids.length, 'name')}: ${formatTruncatedList(ids.sort())}`);
  return ids;
}

/** A removed skill can still be enabled, which clears its stored state. */
function resolveKnownIds(
  rawNames: readonly string[],
  catalog: Catalog,
  knownIds: ReadonlySet<string>,
): string[] {
  const ids = rawNames.map((name) => findItemId(name, knownIds));
  const unknownNames = rawNames.filter((_, index) => !knownIds.has(ids[index] ?? ''));
  if (unknownNames.length === 0) return ids;
  const { code, message, hint } = createUnknownNameError(
    'skill',
    unknownNames.join('" or "'),
    listCatalogIds(catalog),
  );
  throw new SkillyardError(code, message, { hint, details: unknownNames });
}

function assertEnabled(items: readonly Item[], isEnabled: IsEnabled): void {
  const disabledIds = items.filter((item) => !isEnabled(item)).map(formatItemId);
  if (disabledIds.length === 0) return;
  const ancestorItem = items.find((item) => !isEnabled(item) && isFromProject(item));
  if (ancestorItem) {
    const [id, { root }] = [formatItemId(ancestorItem), ancestorItem.layer];
    const message = `"${id}" is disabled in ${root}, where agents find it, so a package cannot enable it.`;
    throw new SkillyardError('disabled-above', message, {
      hint: `In that directory, run: skillyard enable ${id}`,
    });
  }
  const message = `"${disabledIds.join('" and "')}" is disabled globally. Agents find a global extension's skills in your home directory, so one project cannot enable them.`;
  throw new SkillyardError('disabled-globally', message, {
    details: disabledIds,
    hint: `Enable it globally with: skillyard enable -g ${disabledIds.join(' ')}. Or add its extension to this project.`,
  });
}

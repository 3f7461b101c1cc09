import type { Catalog } from '../../install/catalog.ts';
import { getComponentOutcome, toComponentInfo } from '../../install/component-info.ts';
import { openWorkspace } from '../../load/queries.ts';
import type { ComponentInfo } from '../../model/api/skills.ts';
import type { LayerEnabledStates } from '../../model/enabled-states.ts';
import { createEnabledMatcher } from '../../model/enabled-states.ts';
import type { ComponentItem } from '../../model/item.ts';
import { isPersonal } from '../../model/item.ts';
import { computeDesiredComponents } from '../../plan/components/desired-components.ts';
import type { ComponentOutcome } from '../../plan/components/outcomes.ts';
import { createInstalledInput } from '../../plan/installed.ts';
import type { NameResolution } from '../../plan/names/resolve.ts';

/** Describes each candidate for a name. The candidate that agents get is first. */
function describeCandidates(
  { candidates }: NameResolution<ComponentItem>,
  outcomes: readonly ComponentOutcome[],
): ComponentInfo[] {
  const otherCandidates = candidates.map((item) => getComponentOutcome(item, outcomes));
  const availableCandidates = otherCandidates.filter(
    ({ item, inactiveReason }) => inactiveReason !== 'shadowed' && !isPersonal(item),
  );
  const activeCandidate =
    availableCandidates.find(({ agents }) => agents.length > 0) ?? availableCandidates[0];
  return otherCandidates
    .toSorted((a, b) => Number(b === activeCandidate) - Number(a === activeCandidate))
    .map(toComponentInfo);
}

/** Returns all candidates for each name that an extension has a component for, by `formatItemId`. */
export function groupComponentCandidates(
  catalog: Catalog,
  enabledStates: readonly LayerEnabledStates[],
): Map<string, ComponentInfo[]> {
  const { context, layers, components } = catalog;
  if (components.resolutions.size === 0) return new Map();
  const workspace = openWorkspace(context);
  const outcomesByLayer = layers.map((contents, index) => {
    const isEnabled = createEnabledMatcher(enabledStates.slice(index));
    const input = createInstalledInput(workspace, contents, {
      names: catalog,
      components,
      isEnabled,
    });
    return computeDesiredComponents(workspace, input).outcomes;
  });
  return new Map(
    [...components.resolutions].map(([id, resolution]) => [
      id,
      describeCandidates(
        resolution,
        outcomesByLayer.flatMap((outcomes) => outcomes.get(id) ?? []),
      ),
    ]),
  );
}

/** Lists the winning component of each name, sorted by kind and name. */
export function listCatalogComponents(
  catalog: Catalog,
  enabledStates: readonly LayerEnabledStates[],
): ComponentInfo[] {
  return [...groupComponentCandidates(catalog, enabledStates).values()].flatMap(
    ([winner, ...otherCandidates]) => {
      if (!winner) return [];
      const overrides = otherCandidates.flatMap(({ extension, origin }) =>
        extension ? origin : [],
      );
      const editions = winner.extension
        ? []
        : otherCandidates.filter(({ scope }) => scope === winner.scope);
      const agents = [winner, ...editions].flatMap((component) => component.agents);
      return { ...winner, agents, ...(overrides.length > 0 && { overrides }) };
    },
  );
}

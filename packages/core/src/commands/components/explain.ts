import { createUnknownNameError, SkillyardError } from '../../base/errors.ts';
import type { Catalog } from '../../install/catalog.ts';
import { KIND_HANDLERS } from '../../kinds/table.ts';
import type { ComponentExplanation } from '../../model/api/conflicts.ts';
import type { ComponentInfo } from '../../model/api/skills.ts';
import { normalizeItemId, splitComponentId } from '../../model/component.ts';
import type { LayerEnabledStates } from '../../model/enabled-states.ts';
import type { ComponentItem } from '../../model/item.ts';
import { formatItemId } from '../../model/kind.ts';
import { normalizeName } from '../../model/skill-name.ts';
import type { NameResolution } from '../../plan/names/resolve.ts';
import { listAllItems } from '../../plan/names/resolve.ts';
import { assertNotExcludedOrRenamed, describeManifestRule } from '../resolution-messages.ts';
import { diagnoseCatalog } from '../status.ts';
import { groupComponentCandidates } from './list.ts';

/**
 * Resolves `rawName` to an `formatItemId`. A bare name matches a skill or, if there is none, the only
 * component with that name.
 */
export function findItemId(rawName: string, ids: Iterable<string>): string {
  const id = normalizeItemId(rawName);
  const knownIds = ids instanceof Set ? ids : new Set(ids);
  if (knownIds.has(id)) return id;
  const requested = splitComponentId(id);
  const matches = [...knownIds].filter((candidateId) => {
    const component = splitComponentId(candidateId);
    // The bare name of a plugin's hooks would be confused with the name of the extension.
    if (component && !requested && KIND_HANDLERS[component.kind].isOnePerPlugin) return false;
    return (
      component &&
      (!requested || requested.kind === component.kind) &&
      normalizeName(component.name) === normalizeName(requested?.name ?? id)
    );
  });
  if (matches.length <= 1) return matches[0] ?? id;
  throw new SkillyardError('ambiguous-name', `"${rawName}" could mean ${matches.join(' or ')}.`, {
    hint: 'Specify one of those ids.',
  });
}

export function listCatalogIds({ resolutions, components }: Catalog): string[] {
  return [...resolutions.keys(), ...components.resolutions.keys()];
}

function formatReason(
  { rule }: NameResolution<ComponentItem>,
  [winner, runnerUp]: ComponentInfo[],
): string {
  if (!runnerUp) return 'No other component of its kind has this name.';
  if (!winner?.extension)
    return "It is unmanaged, which takes precedence over an extension's component.";
  if (!runnerUp.extension)
    return `Only the agents that read ${runnerUp.origin} load that file instead.`;
  if (runnerUp.installedIn === 'local')
    return 'It is from a shared extension, which takes precedence over local extensions.';
  if (winner.installedIn === 'global' && !runnerUp.installedIn)
    return "It is a global extension's, and no agent gets the project's.";
  return rule === 'only'
    ? 'Every component of this kind and name has an identical declaration.'
    : 'It is from a project extension, which takes precedence over global extensions.';
}

export function explainComponent(
  catalog: Catalog,
  enabledStates: readonly LayerEnabledStates[],
  rawName: string,
): ComponentExplanation {
  const { resolutions, excluded } = catalog.components;
  const id = findItemId(rawName, resolutions.keys());
  const resolution = resolutions.get(id);
  const candidates = groupComponentCandidates(catalog, enabledStates).get(id) ?? [];
  const [winner, ...shadowed] = candidates;
  if (!resolution || !winner) {
    const excludedOrRenamed = listAllItems(catalog.components).filter(
      ({ installed }) => installed && formatItemId(installed) === id,
    );
    assertNotExcludedOrRenamed(id, excludedOrRenamed, excluded);
    throw createUnknownNameError('part', rawName, resolutions.keys());
  }
  return {
    name: winner.name,
    kind: winner.kind,
    winner,
    shadowed,
    reason: describeManifestRule(resolution, winner.origin) || formatReason(resolution, candidates),
    via: resolution.candidates.find(({ origin }) => origin === winner.origin)?.extension?.via ?? [],
    diagnostics: diagnoseCatalog(catalog, enabledStates).filter(({ code }) =>
      /^(?:not-installed|bad-settings)$/.test(code),
    ),
  };
}

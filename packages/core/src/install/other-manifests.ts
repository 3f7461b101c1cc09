import { getOwnProperty } from '../base/collections.ts';
import { SkillyardError } from '../base/errors.ts';
import { isGlobal } from '../model/layer.ts';
import type { LayerSnapshot } from '../model/snapshot/layer.ts';
import { resolveLayers } from '../plan/names/layers.ts';
import { listAllItems } from '../plan/names/resolve.ts';
import type { Change } from './open.ts';

function assertNotInOtherLayer(
  { target, lowerPriorityLayers, packages }: Change,
  name: string,
  containsName: (snapshot: LayerSnapshot) => boolean,
): void {
  const otherLayers = [
    ...lowerPriorityLayers,
    ...packages.map((packageChange) => packageChange.target),
  ].filter(({ layer }) => !isGlobal(layer));
  const ownerLayer =
    otherLayers.length > 0 && !containsName(target) && otherLayers.find(containsName);
  if (!ownerLayer) return;
  throw new SkillyardError(
    'other-manifest',
    `"${name}" belongs to ${ownerLayer.layer.root}, not to ${target.layer.root}.`,
    { hint: 'Run the command in that directory.' },
  );
}

/** Throws `other-manifest` if only another manifest of the monorepo has the extension `name`. */
export function assertExtensionInTarget(change: Change, name: string): void {
  assertNotInOtherLayer(
    change,
    name,
    ({ manifest }) => getOwnProperty(manifest.extensions, name) !== undefined,
  );
}

/**
 * Throws `other-manifest` if only another layer of the monorepo has the skill `name` (from
 * `origin`, if set).
 */
export function assertSkillInTarget(change: Change, name: string, origin?: string): void {
  assertNotInOtherLayer(change, name, (snapshot) =>
    listAllItems(resolveLayers([snapshot])).some(
      (item) =>
        [item.name, item.formerName].includes(name) && (origin ?? item.origin) === item.origin,
    ),
  );
}

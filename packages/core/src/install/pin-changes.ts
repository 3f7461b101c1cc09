import { getOwnProperty } from '../base/collections.ts';
import { listLayerExtensions } from '../load/workspace.ts';
import { getAddedCapabilities } from '../model/capabilities.ts';
import { createSelectionMatcher } from '../model/extension.ts';
import type { Pin, Pins } from '../model/lockfile.ts';
import { isSameRelease } from '../model/lockfile.ts';
import { createPins, getComparablePin, type PinnedExtension } from '../model/state.ts';
import type { OpenLayer } from './open.ts';
import type { ChangeRequest } from './request.ts';

/**
 * Returns a predicate: whether an extension's new capabilities are unreviewed. They count as
 * reviewed if an accurate pin was committed, or if the user requested a new extension or more
 * skills of the same release.
 */
export function createUnreviewedMatcher(
  extensions: readonly PinnedExtension[],
  lockfilePins: Pins,
  installedPins: Pins,
): (extension: PinnedExtension) => boolean {
  const dependenciesByName = new Map(
    extensions.map(({ name, dependencies = {} }) => [name, Object.keys(dependencies)]),
  );
  const previousNames = new Set(Object.keys({ ...lockfilePins, ...installedPins }));
  // The set grows during iteration, to the current transitive dependencies of `previousNames`.
  const reachableNames = new Set(previousNames);
  for (const name of reachableNames)
    for (const dependency of dependenciesByName.get(name) ?? []) reachableNames.add(dependency);

  return (extension) => {
    const { name, via, content } = extension;
    const pin = getOwnProperty(lockfilePins, name);
    if (pin?.content === content) return isPinIncomplete(pin, extension);
    if (!previousNames.has(name)) return via.length > 0 && reachableNames.has(name);
    return getOwnProperty(installedPins, name)?.content !== content;
  };
}

/** Whether `pin`, for the same content as `extension`, omits a capability or a selected skill. */
function isPinIncomplete(pin: Pin, extension: PinnedExtension): boolean {
  const actualPin = getComparablePin(extension, pin);
  const selectedNames = new Set(
    extension.skills.filter(createSelectionMatcher(pin.only)).map(({ name }) => name),
  );
  // A newly selected skill adds shared files that the pin did not need to list.
  const sections = new Set(
    extension.skills.flatMap(({ name, section }) => (selectedNames.has(name) && section) || []),
  );
  const hasNewSection = extension.skills.some(({ section }) => section && !sections.has(section));
  return (
    (!hasNewSection &&
      getAddedCapabilities(pin.capabilities, actualPin.capabilities) !== undefined) ||
    Object.entries(actualPin.skills).some(
      ([name, { capabilities }]) =>
        selectedNames.has(name) &&
        getAddedCapabilities(getOwnProperty(pin.skills, name)?.capabilities, capabilities),
    ) ||
    Object.entries(actualPin.components ?? {}).some(([id, { capabilities }]) =>
      getAddedCapabilities(getOwnProperty(pin.components, id)?.capabilities, capabilities),
    )
  );
}

/** Finds the extensions that change, each with the pin that it is compared with. */
export function findPinChanges(target: OpenLayer, request: ChangeRequest) {
  if (!request.solved) return [];
  const { before: lockfilePins, after } = request.solved.pins;
  const installedPins = createPins(listLayerExtensions(target));
  const resolvedByName = new Map(
    request.extensions.map((resolved) => [resolved.extension.name, resolved]),
  );
  const pinnedExtensions = request.extensions.map(({ extension }) => extension);
  const needsReview = createUnreviewedMatcher(pinnedExtensions, lockfilePins, installedPins);
  return Object.keys({ ...lockfilePins, ...installedPins, ...after })
    .sort()
    .flatMap((name) => {
      const [installedPin, pin, nextPin] = [installedPins, lockfilePins, after].map((pins) =>
        getOwnProperty(pins, name),
      );
      // The installed release takes precedence over the lockfile's pin.
      const isInstalled = isSameRelease(installedPin, nextPin);
      if (isInstalled && isSameRelease(pin, nextPin)) return [];
      const to = resolvedByName.get(name);
      const isUnreviewed = to !== undefined && needsReview(to.extension);
      const keepsPin = isSameRelease(pin, nextPin) && !isUnreviewed;
      const from = isInstalled || (!installedPin && !keepsPin) ? pin : installedPin;
      return { name, from, to, isUnreviewed: isUnreviewed && !isInstalled };
    });
}

import { getOwnProperty, sortBy } from '../base/collections.ts';
import { SkillyardError } from '../base/errors.ts';
import { isSameSelection, type Pin, type Pins } from '../model/lockfile.ts';
import type { ExtensionEntry, Manifest } from '../model/manifest-schema.ts';
import { findPolicyViolation } from '../sources/policy.ts';
import { parseSpec } from '../sources/spec.ts';
import { satisfiesSpec } from '../sources/versions.ts';
import {
  acceptsPlugin,
  formatRequirementChain,
  isOverridden,
  listUnmetRequirements,
  mergeSelections,
  parseRequirements,
  type Requirement,
  type Requirements,
} from './requirements.ts';

export interface LockfileViolation {
  code: 'lockfile-outdated' | 'source-not-allowed';
  message: string;
}

/** Traverses the dependency graph breadth first, and groups the requirements by name. */
export function groupRequirementsByName(
  { extensions }: Manifest,
  pins: Readonly<Record<string, { dependencies?: Record<string, ExtensionEntry> | undefined }>>,
) {
  const byName = new Map<string, Requirements>();
  for (let level = parseRequirements(extensions); level.length > 0;) {
    const discovered: Requirement[] = [];
    for (const requirement of level) {
      const existingRequirements = byName.get(requirement.name);
      if (existingRequirements) existingRequirements.push(requirement);
      else {
        byName.set(requirement.name, [requirement]);
        discovered.push(requirement);
      }
    }
    level = sortBy(discovered, ({ name }) => name).flatMap((parent) =>
      parseRequirements(getOwnProperty(pins, parent.name)?.dependencies, parent),
    );
  }
  return byName;
}

/** Validates `pins` against `manifest` and its policy, without I/O. */
export function findLockfileViolations(manifest: Manifest, pins: Pins): LockfileViolation[] {
  const requirements = groupRequirementsByName(manifest, pins);
  const outdatedMessages = [
    ...[...requirements].flatMap(
      ([name, nameRequirements]) =>
        describePinMismatch(name, nameRequirements, getOwnProperty(pins, name)) ?? [],
    ),
    ...Object.keys(pins)
      .filter((name) => !requirements.has(name))
      .map((name) => `${name} is in the lockfile, but nothing requires it.`),
  ];
  const pinnedRequirements = Object.entries(pins).map(([name, pin]) => ({
    name,
    spec: parseSpec(name, pin.spec),
    parent: undefined,
  }));
  const fetchedRequirements = [...requirements.values()].flatMap((nameRequirements) =>
    nameRequirements.filter((requirement) => !isOverridden(requirement, nameRequirements[0])),
  );
  const forbiddenMessages = [...fetchedRequirements, ...pinnedRequirements].flatMap(
    ({ name, spec, parent }) => {
      const violation = findPolicyViolation(manifest.policy, spec, parent?.spec);
      return violation ? `${name} is not allowed: ${violation}.` : [];
    },
  );
  return [
    ...outdatedMessages.map((message) => ({ code: 'lockfile-outdated' as const, message })),
    ...[...new Set(forbiddenMessages)].map((message) => ({
      code: 'source-not-allowed' as const,
      message,
    })),
  ];
}

function describePinMismatch(
  name: string,
  requirements: Requirements,
  pin: Pin | undefined,
): string | undefined {
  const [first] = requirements;
  if (!pin) return `${name} is not in the lockfile (${formatRequirementChain(first)}).`;
  const isSameSpec =
    pin.spec === first.spec.text && satisfiesSpec(first.spec, first.spec, pin.version);
  const unmetRequirement = isSameSpec ? listUnmetRequirements(requirements, pin.version)[0] : first;
  if (unmetRequirement) {
    return `${name} is pinned at ${pin.version} for "${pin.spec}", not for ${formatRequirementChain(unmetRequirement)}.`;
  }
  if (!requirements.every((requirement) => acceptsPlugin(requirement, pin.plugin)))
    return `The lockfile has a different plugin selected from ${name}.`;
  const isSameSkills = isSameSelection(mergeSelections(requirements, pin), pin.only);
  return isSameSkills
    ? undefined
    : `The lockfile has a different selection of skills from ${name}.`;
}

/**
 * Throws if `pins` do not match `manifest`. For read-only commands, which would evaluate outdated
 * pins.
 */
export function assertLockfileMatches(manifest: Manifest, pins: Pins): void {
  const violations = findLockfileViolations(manifest, pins);
  if (violations[0]) {
    throw new SkillyardError(violations[0].code, 'The lockfile does not match the manifest.', {
      details: violations.map(({ message }) => message),
      hint: 'Run skillyard install first.',
    });
  }
}

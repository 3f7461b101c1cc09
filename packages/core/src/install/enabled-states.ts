import { type EnabledStates, withEnabledState } from '../model/enabled-states.ts';
import { getSkillIdentity, isUnmanaged } from '../model/item.ts';
import { resolvePinnedSkills } from '../plan/names/layers.ts';
import { computeEnabledStatesAfterRenames } from '../plan/names/renamed-enabled-states.ts';
import type { Change } from './open.ts';
import { type SolvedRequest, scanAfterRequest } from './request.ts';

/**
 * Returns the target's enabled states, adjusted for renames that were pulled since the last
 * install.
 */
export function getCurrentEnabledStates({ target, lowerPriorityLayers }: Change): EnabledStates {
  return computeEnabledStatesAfterRenames([target, ...lowerPriorityLayers]);
}

/**
 * After the user specifies a complete set, all other skills are disabled. Enables the skills that
 * another command requests, unless they were disabled by name.
 */
export function enableRequestedSkills(
  change: Change,
  findNames: () => string[],
): EnabledStates | undefined {
  if (
    ![change.target, ...change.lowerPriorityLayers].some(
      ({ enabledStates }) => enabledStates.isExhaustive,
    )
  )
    return undefined;
  const currentStates = getCurrentEnabledStates(change);
  const names = findNames().filter((name) => !currentStates.disabled.includes(name));
  return names.length > 0 ? withEnabledState(currentStates, names, true) : undefined;
}

/** For `add` and `import`: the skills that `request` adds count as requested. */
export function withNewSkillsEnabled(change: Change, request: SolvedRequest): SolvedRequest {
  const { before, after } = request.solved.pins;
  const enabledStates = enableRequestedSkills(change, () => {
    const scan = scanAfterRequest(change.context, change.target, request);
    const { resolutions } = resolvePinnedSkills(
      { ...change.target, manifest: request.manifest, scan },
      after,
    );
    const pinnedKeys = new Set(
      Object.entries(before)
        .flatMap(([name, { skills }]) =>
          Object.keys(skills).map((skillName) => getSkillIdentity(name, skillName)),
        )
        .map(({ origin, name }) => `${origin} ${name}`),
    );
    return [...resolutions].flatMap(([id, { winner }]) => {
      const wasPinned = pinnedKeys.has(`${winner.origin} ${winner.formerName ?? winner.name}`);
      return isUnmanaged(winner) || wasPinned ? [] : id;
    });
  });
  return { ...request, enabledStates };
}

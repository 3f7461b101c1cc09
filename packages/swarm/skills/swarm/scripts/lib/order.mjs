/** @import { Stage } from './read-plan.mjs' */

/**
 * Groups stages into waves, each of which depends only on earlier waves. Stages in or behind a cycle
 * are omitted.
 * @type {(stages: Stage[]) => Stage[][]}
 */
export function groupIntoWaves(stages) {
  const waves = [];
  const scheduledIds = new Set();
  for (
    let wave = findReadyStages(stages, scheduledIds);
    wave.length > 0;
    wave = findReadyStages(stages, scheduledIds)
  ) {
    waves.push(wave);
    for (const { id } of wave) scheduledIds.add(id);
  }
  return waves;
}

/** @type {(stages: Stage[], finishedIds: Set<string>) => Stage[]} */
export function findReadyStages(stages, finishedIds) {
  return stages.filter(
    ({ id, needs }) =>
      !finishedIds.has(id) && needs.every((dependencyId) => finishedIds.has(dependencyId)),
  );
}

/** @type {(blockedStages: Stage[]) => string[]} Finds one cycle among the stages that are in no wave. */
export function findCycle(blockedStages) {
  const byId = new Map(blockedStages.map((stage) => [stage.id, stage]));
  /** @type {string[]} */
  const visitedIds = [];
  let id = blockedStages[0]?.id ?? '';
  while (!visitedIds.includes(id)) {
    visitedIds.push(id);
    id = byId.get(id)?.needs.find((dependencyId) => byId.has(dependencyId)) ?? '';
  }
  return [...visitedIds.slice(visitedIds.indexOf(id)), id];
}

/**
 * Finds the longest dependency chain, which is a lower bound on the total duration.
 * @param {Stage[]} sortedStages
 */
export function findCriticalPath(sortedStages) {
  /** @type {{ stages: string[], size: number }} */
  const emptyChain = { stages: [], size: 0 };
  /** @param {(typeof emptyChain)[]} chains */
  const findLongestChain = (chains) =>
    chains.reduce((a, b) => (b.size > a.size ? b : a), emptyChain);
  const chains = new Map();
  for (const { id, needs, size } of sortedStages) {
    const longestDependencyChain = findLongestChain(
      needs.map((dependencyId) => chains.get(dependencyId)),
    );
    chains.set(id, {
      stages: [...longestDependencyChain.stages, id],
      size: longestDependencyChain.size + size,
    });
  }
  return findLongestChain([...chains.values()]);
}

import * as fc from 'fast-check';
import { COMMAND_STEPS } from './steps-commands.ts';
import { EDIT_STEPS } from './steps-edits.ts';
import { GIT_STEPS } from './steps-git.ts';
import { MERGE_STEPS } from './steps-merges.ts';

export const STEPS = { ...COMMAND_STEPS, ...EDIT_STEPS, ...GIT_STEPS, ...MERGE_STEPS };
export const QUICK_STEP_COUNT = 20;

/** `links denied` needs a process for each command, and so takes three times as long. */
const MODES = ['links', 'links and copies', 'links denied', 'links', 'links and copies'];

const WEIGHTS = { install: 3, 'edit a skill': 4, 'write a skill': 2, update: 2 };
const WEIGHTED_KINDS = Object.keys(STEPS).flatMap((kind) => Array(WEIGHTS[kind] ?? 1).fill(kind));

/** Returns permutation number `index` of `WEIGHTED_KINDS`. */
async function generatePermutation(index) {
  const { length } = WEIGHTED_KINDS;
  const arbitrary = fc.array(fc.nat(), { minLength: length, maxLength: length });
  const [keys] = await fc.sample(arbitrary, { seed: index, numRuns: 1, unbiased: true });
  const order = [...keys.keys()].sort((left, right) => keys[left] - keys[right]);
  return order.map((position) => WEIGHTED_KINDS[position]);
}

/**
 * Returns the first `stepCount` steps of the walk with `seed`. Consecutive seeds use consecutive
 * slices of one sequence of permutations, so that a few walks cover every kind. Each step has
 * separate random numbers, so it is unaffected when shrinking removes earlier steps.
 */
export async function generateSteps(seed, stepCount) {
  const { length } = WEIGHTED_KINDS;
  const start = seed * QUICK_STEP_COUNT;
  const kinds = [];
  for (let index = Math.floor(start / length); index * length < start + stepCount; index++) {
    kinds.push(...(await generatePermutation(index)));
  }
  const arbitrary = fc.array(fc.nat(), { minLength: 24, maxLength: 24 });
  const samples = await fc.sample(arbitrary, { seed, numRuns: stepCount, unbiased: true });
  return samples.map((randomNumbers, index) => ({
    kind: kinds[(start % length) + index],
    randomNumbers,
  }));
}

/**
 * Returns the initial state of the walk with `seed`. Ten consecutive seeds cover every
 * configuration.
 */
export function getConfiguration(seed) {
  return { mode: MODES[seed % MODES.length], isVendored: seed % 2 === 1 };
}

import { expect, test } from 'vitest';
import { isLongRun, randomSeed } from '../harness.ts';
import { generateSteps, getConfiguration, QUICK_STEP_COUNT, STEPS } from './generate.ts';
import { runWalk, shrinkFailure } from './run-walk.ts';
import { LARGE_SOURCE_GAPS } from './sources.ts';
import { linkSkills } from './steps-edits.ts';

/**
 * If set, only the walk with this seed runs, with the long run's step count, and a failure is
 * shrunk.
 */
const selectedSeed = process.env.SKILLYARD_WALK_SEED;
const SHRINK_TIMEOUT_MS = 120_000;
const TEST_OPTIONS = { timeout: 1_200_000 };
const [walkCount, stepCount] = isLongRun || selectedSeed ? [10, 60] : [5, QUICK_STEP_COUNT];
const seeds = selectedSeed
  ? [Number(selectedSeed)]
  : Array.from({ length: walkCount }, (_, index) => randomSeed * 1000 + index);
const coverageBySeed = new Map();

function expectNoViolations({ violations, script }, ...hints) {
  const replayHint = `To replay it, save this to a file and run it with sh:\n\n${script}\n\n`;
  expect(violations, [...hints, replayHint].join('\n')).toEqual([]);
}

test.for(seeds.map((walkSeed) => ({ walkSeed, ...getConfiguration(walkSeed) })))(
  'walk $walkSeed ($mode, vendored: $isVendored) loses, hides and leaks nothing',
  TEST_OPTIONS,
  async ({ walkSeed, ...configuration }) => {
    const result = await runWalk(configuration, await generateSteps(walkSeed, stepCount));
    coverageBySeed.set(walkSeed, result.coverage);
    const shouldShrink = selectedSeed && result.violations.length > 0;
    expectNoViolations(
      shouldShrink ? await shrinkFailure(configuration, result, SHRINK_TIMEOUT_MS) : result,
      `To shrink it: SKILLYARD_WALK_SEED=${walkSeed} npm test -- test/faults/walk`,
    );
  },
);

test.runIf(randomSeed === 1 && !selectedSeed)(
  'every kind of step takes effect in some walk',
  () => {
    const coverage = new Set([...coverageBySeed.values()].flatMap((kinds) => [...kinds]));
    const expectedKinds = [...Object.keys(STEPS), 'keep ours', 'keep theirs'];
    expect(expectedKinds.filter((kind) => !coverage.has(kind))).toEqual([]);
  },
);

test.runIf(isLongRun && !selectedSeed)(
  "with 1,029 installed skills, git reports the user's skills and symlinks",
  TEST_OPTIONS,
  async () => {
    const linkIntoGaps = (fixture, pick) => linkSkills(fixture, pick, LARGE_SOURCE_GAPS);
    const overrides = [
      { kind: 'link skills', action: linkIntoGaps },
      { kind: 'write a skill' },
      { kind: 'install' },
    ];
    const steps = await generateSteps(randomSeed, overrides.length);
    const fixedSteps = steps.map((step, index) => ({ ...step, ...overrides[index] }));
    expectNoViolations(await runWalk({ mode: 'links', isLarge: true }, fixedSteps));
  },
);

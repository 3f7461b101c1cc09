import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { searchVersions } from './search.ts';

const createRange = (count) => Array.from({ length: count }, (_, index) => index);
const createRequirement = (name, ...allowed) => ({ name, allowed });

/**
 * `packages` maps each name to its versions' dependency lists, best first. Undefined is
 * uninstallable.
 */
function createProvider(requirements, packages) {
  const versions = Object.fromEntries(
    Object.entries(packages).map(([name, dependencyLists]) => [
      name,
      dependencyLists.map((dependencies, number) => ({ name, number, dependencies })),
    ]),
  );
  const provider = {
    requirements,
    all: versions,
    yieldCount: 0,
    loadedVersions: new Set(),
    *listVersions({ name }) {
      for (const version of versions[name]) {
        provider.yieldCount++;
        yield version;
      }
    },
    async getDependencies(version) {
      provider.loadedVersions.add(`${version.name}@${version.number}`);
      return version.dependencies;
    },
    allows: ({ allowed }, { number }) => allowed.includes(number),
  };
  return provider;
}

function isValid({ requirements, allows }, assignment, isIncluded = () => true) {
  const versions = [...assignment.values()];
  if (versions.some(({ dependencies }) => !dependencies)) return false;
  return [...requirements, ...versions.flatMap(({ dependencies }) => dependencies)]
    .filter(isIncluded)
    .every(
      (requirement) =>
        assignment.has(requirement.name) && allows(requirement, assignment.get(requirement.name)),
    );
}

/** Lists every assignment of one version, or none, to each name. */
function listAssignments({ all }) {
  return Object.entries(all).reduce(
    (partial, [name, versions]) =>
      partial.flatMap((assignment) => [
        assignment,
        ...versions.map((version) => new Map([...assignment, [name, version]])),
      ]),
    [new Map()],
  );
}

const NAMES = ['a', 'b', 'c', 'd', 'e'];
const createRequirementsArbitrary = (minLength, maxLength) =>
  fc.uniqueArray(
    fc.record({
      name: fc.constantFrom(...NAMES),
      allowed: fc.subarray(createRange(3), { minLength: 1 }),
    }),
    { minLength, maxLength, selector: ({ name }) => name },
  );
const version = fc.option(createRequirementsArbitrary(0, 2), { nil: undefined, freq: 20 });
const graphs = fc.record({
  requirements: createRequirementsArbitrary(1, 3),
  packages: fc.record(
    Object.fromEntries(
      NAMES.map((name) => [name, fc.array(version, { minLength: 2, maxLength: 3 })]),
    ),
  ),
  pins: fc.dictionary(fc.constantFrom(...NAMES), fc.nat(2)),
});

test('on small graphs the search agrees with brute force', async () => {
  const outcomeCounts = { solved: 0, backtracked: 0, movedPin: 0, rejected: 0 };
  const property = fc.property(graphs, async ({ requirements, packages, pins }) => {
    const provider = createProvider(requirements, packages);
    const preferences = Object.entries(pins).map(([name, pin]) => ({
      name,
      allows: ({ number }) => number === pin,
    }));
    const allAssignments = listAssignments(provider);
    const solutions = allAssignments.filter((assignment) => isValid(provider, assignment));
    const result = await searchVersions(provider, preferences);
    expect('solution' in result).toBe(solutions.length > 0);

    if ('causes' in result) {
      outcomeCounts.rejected++;
      const canSatisfy = (subset) =>
        allAssignments.some((assignment) =>
          isValid(provider, assignment, (requirement) => subset.includes(requirement)),
        );
      expect(canSatisfy(result.causes)).toBe(false);
      // An uninstallable version that was never loaded is assumed usable, so a cause may be
      // redundant.
      if (Object.values(packages).flat().includes(undefined)) return;
      for (const cause of result.causes) {
        expect(canSatisfy(result.causes.filter((otherCause) => otherCause !== cause))).toBe(true);
      }
      return;
    }
    const { solution } = result;
    outcomeCounts.solved++;
    if (provider.loadedVersions.size > solution.size) outcomeCounts.backtracked++;
    expect(isValid(provider, solution)).toBe(true);
    const activeRequirements = [
      ...requirements,
      ...[...solution.values()].flatMap((selectedVersion) => selectedVersion.dependencies),
    ];
    expect(new Set(solution.keys())).toEqual(new Set(activeRequirements.map(({ name }) => name)));

    const createPreferenceMatcher = (assignment) => (pin) =>
      !assignment.has(pin.name) || pin.allows(assignment.get(pin.name));
    const retainedPreferences = preferences.filter(createPreferenceMatcher(solution));
    for (const droppedPreference of preferences.filter(
      (pin) => !retainedPreferences.includes(pin),
    )) {
      outcomeCounts.movedPin++;
      expect(
        solutions.some((assignment) =>
          [...retainedPreferences, droppedPreference].every(createPreferenceMatcher(assignment)),
        ),
      ).toBe(false);
    }
    if (preferences.length > 0) return;
    const { name } = requirements[0];
    expect(solution.get(name).number).toBe(
      Math.min(...solutions.map((candidateSolution) => candidateSolution.get(name).number)),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 1500 });
  for (const count of Object.values(outcomeCounts)) expect(count).toBeGreaterThan(100);
});

test('a conflict does not retry the extensions that were chosen in between', async () => {
  const independentNames = createRange(30).map((index) => `free${index}`);
  const provider = createProvider(
    [
      createRequirement('first', 0, 1),
      ...independentNames.map((name) => createRequirement(name, ...createRange(10))),
      createRequirement('last', 0),
    ],
    {
      first: [[createRequirement('shared', 0)], [createRequirement('shared', 1)]],
      ...Object.fromEntries(independentNames.map((name) => [name, createRange(10).map(() => [])])),
      last: [[createRequirement('shared', 1)]],
      shared: [[], []],
    },
  );
  const { solution } = await searchVersions(provider);
  expect(solution.get('first').number).toBe(1);
  expect(provider.loadedVersions.size).toBe(34);
  expect(provider.yieldCount).toBeLessThan(75);
});

test('a learned conflict excludes versions without loading them', async () => {
  const provider = createProvider(
    [createRequirement('base', ...createRange(100)), createRequirement('kit', 0)],
    {
      base: createRange(100).map(() => []),
      kit: [[createRequirement('base', 99)]],
    },
  );
  expect((await searchVersions(provider)).solution.get('base').number).toBe(99);
  expect([...provider.loadedVersions]).toEqual(['base@0', 'kit@0', 'base@99']);
});

test('an unsatisfiable chain with ten versions per package fails in few steps', async () => {
  const links = createRange(20).map((link) => [
    link,
    createRange(10).map(() => [createRequirement(`${link + 1}`, ...createRange(10))]),
  ]);
  const provider = createProvider([createRequirement('0', ...createRange(10))], {
    ...Object.fromEntries(links),
    20: [],
  });
  expect((await searchVersions(provider)).causes).toHaveLength(201);
  // Plain backtracking would try 10^20 combinations. Most steps here minimize the causes.
  expect(provider.yieldCount).toBeLessThan(25_000);
});

test('an exponentially hard graph stops at the rejection limit', async () => {
  // The pigeonhole problem: twelve pigeons, each requiring exclusive use of one of eleven holes.
  const [pigeons, holes] = [createRange(12), createRange(11)];
  const provider = createProvider(
    pigeons.map((pigeon) => createRequirement(`pigeon${pigeon}`, ...holes)),
    Object.fromEntries([
      ...pigeons.map((pigeonIndex) => [
        `pigeon${pigeonIndex}`,
        holes.map((hole) => [createRequirement(`hole${hole}`, pigeonIndex)]),
      ]),
      ...holes.map((hole) => [`hole${hole}`, pigeons.map(() => [])]),
    ]),
  );
  await expect(searchVersions(provider)).rejects.toMatchObject({
    code: 'limit-exceeded',
    message: expect.stringContaining('20,000 rejected versions'),
  });
  expect(provider.yieldCount).toBeLessThan(50_000);
});

import { indexBy } from '../base/collections.ts';

/** The dependency graph that the search queries. `R` is a requirement and `V` a version of a name. */
export interface Provider<R extends { name: string }, V> {
  /** The manifest's requirements, in the order in which their versions are chosen. */
  requirements: readonly R[];
  /**
   * Lists the versions that could satisfy a requirement, best first. Each version has a single
   * identity.
   */
  listVersions(requirement: R): AsyncIterable<V> | Iterable<V>;
  /** Returns a version's requirements, or undefined if the version cannot be installed. */
  getDependencies(version: V): Promise<readonly R[] | undefined>;
  allows(requirement: R, version: V): boolean;
}

/** A soft constraint on a name, such as retaining its pin. */
export interface Preference<V> {
  name: string;
  allows(version: V): boolean;
}

/** A predicate on the version selected for a name, such as "is 1.2.0" or "is outside ^2". */
interface Condition {
  name: string;
  isTrue(): boolean;
}

/**
 * Conditions that cannot all be true in a solution, and the requirements and preferences that cause
 * that.
 */
export interface Conflict<R, V> {
  conditions: Set<Condition>;
  causes: Set<R>;
  preferences: Set<Preference<V>>;
}

interface Constraint<R> {
  requirement: R;
  /** The condition that the declaring version is selected. Empty for the manifest's requirements. */
  declaringConditions: Condition[];
  violation: Condition;
}

/**
 * Depth-first search with conflict-directed backjumping. Each failure is stored as a learned
 * conflict, which excludes later versions without loading their dependencies. The returned function
 * can be called again with other preferences, and retains the learned conflicts.
 */
export function createSearch<R extends { name: string }, V>(
  provider: Provider<R, V>,
  onRejection: () => void,
) {
  const selectedVersions = new Map<string, V>();
  const learnedConflicts = new Map<string, Conflict<R, V>[]>();
  const constraintsByVersion = new Map<V, Constraint<R>[] | undefined>();
  /** The active constraints, in discovery order and by name. */
  const queue: Constraint<R>[] = [];
  const constraintsByName = new Map<string, Constraint<R>[]>();
  let preferencesByName = new Map<string, Preference<V>>();

  const createSelectedCondition = (name: string, version: V) => ({
    name,
    isTrue: () => selectedVersions.get(name) === version,
  });
  const createOutsideCondition = (name: string, allows: (version: V) => boolean) => ({
    name,
    isTrue: () => selectedVersions.has(name) && !allows(selectedVersions.get(name) as V),
  });
  const createConflict = (
    conditions: Condition[],
    causes: R[],
    preferences: Preference<V>[] = [],
  ) => ({
    conditions: new Set(conditions),
    causes: new Set(causes),
    preferences: new Set(preferences),
  });

  function toConstraint(requirement: R, declared: Condition[]): Constraint<R> {
    const violated = createOutsideCondition(requirement.name, (version) =>
      provider.allows(requirement, version),
    );
    return { requirement, declaringConditions: declared, violation: violated };
  }

  function findViolation(constraints: readonly Constraint<R>[] = []) {
    const violatedConstraint = constraints.find(({ violation }) => violation.isTrue());
    return (
      violatedConstraint &&
      createConflict(
        [violatedConstraint.violation, ...violatedConstraint.declaringConditions],
        [violatedConstraint.requirement],
      )
    );
  }

  function findUnmetPreference(name: string) {
    const preference = preferencesByName.get(name);
    if (!preference) return undefined;
    const violated = createOutsideCondition(name, preference.allows);
    return violated.isTrue() ? createConflict([violated], [], [preference]) : undefined;
  }

  function isApplicable({ conditions, preferences }: Conflict<R, V>): boolean {
    for (const condition of conditions) if (!condition.isTrue()) return false;
    return [...preferences].every(({ name }) => preferencesByName.has(name));
  }

  /** Continues the search from `position` in the queue, with `constraints` temporarily active. */
  async function searchWithConstraints(constraints: readonly Constraint<R>[], position: number) {
    for (const constraint of constraints) {
      queue.push(constraint);
      constraintsByName.getOrInsert(constraint.requirement.name, []).push(constraint);
    }
    const outcome = await selectNextVersion(position);
    for (const { requirement } of constraints) {
      queue.pop();
      constraintsByName.get(requirement.name)?.pop();
    }
    return outcome;
  }

  async function tryVersion(name: string, version: V, position: number) {
    const knownConflict =
      findViolation(constraintsByName.get(name)) ??
      findUnmetPreference(name) ??
      learnedConflicts.get(name)?.find(isApplicable);
    if (knownConflict) return knownConflict;
    if (!constraintsByVersion.has(version)) {
      const declared = [createSelectedCondition(name, version)];
      const dependencies = await provider.getDependencies(version);
      constraintsByVersion.set(
        version,
        dependencies?.map((dependency) => toConstraint(dependency, declared)),
      );
    }
    const constraints = constraintsByVersion.get(version);
    if (!constraints) return createConflict([createSelectedCondition(name, version)], []);
    return findViolation(constraints) ?? searchWithConstraints(constraints, position + 1);
  }

  async function selectNextVersion(start: number): Promise<Map<string, V> | Conflict<R, V>> {
    let position = start;
    let next = queue[position];
    while (next && selectedVersions.has(next.requirement.name)) next = queue[++position];
    if (!next) return new Map(selectedVersions);

    const { name } = next.requirement;
    const mergedConflict = createConflict(next.declaringConditions, [next.requirement]);
    for await (const version of provider.listVersions(next.requirement)) {
      selectedVersions.set(name, version);
      const outcome = await tryVersion(name, version, position);
      selectedVersions.delete(name);
      if (outcome instanceof Map) return outcome;
      const otherConditions = [...outcome.conditions].filter(
        (condition) => condition.name !== name,
      );
      // Backjump: no other version of `name` can resolve a conflict that does not involve `name`.
      if (otherConditions.length === outcome.conditions.size) return outcome;
      onRejection();
      for (const condition of otherConditions) mergedConflict.conditions.add(condition);
      for (const cause of outcome.causes) mergedConflict.causes.add(cause);
      for (const preference of outcome.preferences) mergedConflict.preferences.add(preference);
    }
    for (const otherName of new Set(
      [...mergedConflict.conditions].map((condition) => condition.name),
    )) {
      learnedConflicts.getOrInsert(otherName, []).push(mergedConflict);
    }
    return mergedConflict;
  }

  const roots = provider.requirements.map((requirement) => toConstraint(requirement, []));
  return (preferences: readonly Preference<V>[] = []) => {
    preferencesByName = indexBy(preferences, 'name');
    return searchWithConstraints(roots, 0);
  };
}

import { SkillyardError } from '../base/errors.ts';
import { formatLimitMessage, type Limit } from '../base/limits.ts';
import { createSearch, type Preference, type Provider } from './backtrack.ts';

export const searchLimits = {
  rejections: { max: 20_000, label: '20,000 rejected versions' },
  downloads: { max: 500, label: '500 downloads of older versions' },
} satisfies Record<string, Limit>;

/** Creates a function that counts its calls and throws when the count exceeds `limit`. */
export function createLimitCounter(limit: Limit): () => void {
  let count = 0;
  return () => {
    if (++count <= limit.max) return;
    const message = formatLimitMessage(limit, 'The search for compatible versions');
    throw new SkillyardError('limit-exceeded', message, {
      hint: 'Narrow the ranges in the manifest, or add the extensions a few at a time.',
    });
  };
}

/** One version for each required name, or the requirements that cannot all be satisfied. */
export type SearchResult<R, V> = { solution: Map<string, V> } | { causes: R[] };

/**
 * Finds versions that satisfy every requirement. A preference is dropped only if no solution
 * satisfies it together with the retained ones. Performs no I/O except through `provider`.
 */
export async function searchVersions<R extends { name: string }, V>(
  provider: Provider<R, V>,
  preferences: readonly Preference<V>[] = [],
): Promise<SearchResult<R, V>> {
  const dependenciesByVersion = new Map<V, readonly R[] | undefined>();
  async function getDependencies(version: V) {
    dependenciesByVersion.set(version, await provider.getDependencies(version));
    return dependenciesByVersion.get(version);
  }
  const search = createSearch(
    { ...provider, getDependencies },
    createLimitCounter(searchLimits.rejections),
  );

  let retainedPreferences = preferences;
  const droppedPreferences: Preference<V>[] = [];
  let outcome = await search(retainedPreferences);
  while (!(outcome instanceof Map)) {
    const conflictingPreferences = outcome.preferences;
    const lastConflicting = retainedPreferences.findLast((preference) =>
      conflictingPreferences.has(preference),
    );
    if (!lastConflicting)
      return { causes: await minimizeCauses(outcome.causes, provider, dependenciesByVersion) };
    droppedPreferences.unshift(lastConflicting);
    retainedPreferences = retainedPreferences.filter(
      (preference) => preference !== lastConflicting,
    );
    outcome = await search(retainedPreferences);
  }
  // Dropping a later preference may have made an earlier dropped one satisfiable.
  for (const preference of droppedPreferences.slice(1)) {
    const retryOutcome = await search([...retainedPreferences, preference]);
    if (retryOutcome instanceof Map)
      [outcome, retainedPreferences] = [retryOutcome, [...retainedPreferences, preference]];
  }
  return { solution: outcome };
}

/** Removes each requirement without which the remaining ones are still unsatisfiable. */
async function minimizeCauses<R extends { name: string }, V>(
  initialCauses: ReadonlySet<R>,
  provider: Provider<R, V>,
  dependenciesByVersion: ReadonlyMap<V, readonly R[] | undefined>,
): Promise<R[]> {
  const onRejection = createLimitCounter(searchLimits.rejections);
  let causes = initialCauses;
  for (const testedCause of initialCauses) {
    if (!causes.has(testedCause)) continue;
    const isRetained = (requirement: R) => requirement !== testedCause && causes.has(requirement);
    const reducedProvider = {
      ...provider,
      requirements: provider.requirements.filter(isRetained),
      getDependencies: async (version: V) =>
        dependenciesByVersion.has(version)
          ? dependenciesByVersion.get(version)?.filter(isRetained)
          : [],
    };
    try {
      const outcome = await createSearch(reducedProvider, onRejection)();
      if (!(outcome instanceof Map)) causes = outcome.causes;
    } catch (error) {
      // If the limit is exceeded or a source is unreachable, the unminimized causes are still
      // valid.
      if (error instanceof SkillyardError) break;
      throw error;
    }
  }
  return [...causes];
}

import { memoizeByObject } from '../base/collections.ts';
import { SkillyardError } from '../base/errors.ts';
import type { SearchOptions } from '../model/api/library.ts';
import type { Skill } from '../model/api/skills.ts';
import type { SearchIndex } from './search-index.ts';
import { listAvailableEntries, type Snapshot } from './snapshot.ts';

export const DEFAULT_LIMIT = 20;

export function isLimit(value: unknown): value is number {
  return Number.isInteger(value) && Number(value) >= 1;
}

export function getSearchLimit({ limit = DEFAULT_LIMIT }: SearchOptions = {}): number {
  if (isLimit(limit)) return limit;
  throw new SkillyardError('usage', `"${limit}" is not a number of skills.`, {
    hint: 'Specify an integer of at least 1.',
  });
}

/** One index for each project and each subset, so that an edit reindexes only the edited skill. */
const indexCache = new WeakMap<object, SearchIndex>();

const getSearchableSkills = memoizeByObject((snapshot: Snapshot) =>
  listAvailableEntries(snapshot).map(({ skill }) => skill),
);

/**
 * Returns the available skills that match `query`, best match first. An empty query returns all,
 * sorted by name.
 */
export async function searchSkills(snapshot: Snapshot, query: string): Promise<readonly Skill[]> {
  if (query.trim() === '') return getSearchableSkills(snapshot);
  const { createSearchIndex } = await import('./search-index.ts');
  const cacheKey = snapshot.catalog.subset ?? snapshot.catalog.context;
  return indexCache.getOrInsertComputed(cacheKey, createSearchIndex)(
    getSearchableSkills(snapshot),
    query,
  );
}

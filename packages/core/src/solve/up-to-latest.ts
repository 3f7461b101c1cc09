import { getOwnProperty } from '../base/collections.ts';
import type { Pins } from '../model/lockfile.ts';
import { isOlder } from '../sources/versions.ts';
import type { Preference } from './backtrack.ts';
import type { Candidate } from './candidates.ts';
import type { SourceProvider } from './provider.ts';
import type { Requirement } from './requirements.ts';
import { type SearchResult, searchVersions } from './search.ts';

/**
 * Searches for a solution that uses a version newer than `latest` only if the requirements on its
 * name allow no other. That depends on the complete solution, so the search repeats with each
 * unnecessary newer version excluded.
 */
export async function searchUpToLatest(
  provider: SourceProvider,
  pins: Pins,
  preferences: readonly Preference<Candidate>[],
): Promise<SearchResult<Requirement, Candidate>> {
  const maxVersions = new Map<string, string>();
  const isNewerThan = ({ name, version }: Candidate, latest: string | undefined) =>
    latest !== undefined &&
    isOlder(latest, version) &&
    version !== getOwnProperty(pins, name)?.version;

  async function* listVersions(requirement: Requirement) {
    for await (const candidate of provider.listVersions(requirement)) {
      if (!isNewerThan(candidate, maxVersions.get(candidate.name))) yield candidate;
    }
  }

  for (;;) {
    const result = await searchVersions({ ...provider, listVersions }, preferences);
    if ('causes' in result) return result;
    const selectedCandidates = [...result.solution.values()];
    const previousCount = maxVersions.size;
    for (const candidate of selectedCandidates) {
      const latest = (await candidate.load()).release?.latest;
      if (!latest || !candidate.spec.packageName || !isNewerThan(candidate, latest)) continue;
      const dependencyLists = await Promise.all(selectedCandidates.map(provider.getDependencies));
      const requirements = [provider.requirements, ...dependencyLists]
        .flatMap((list) => list ?? [])
        .filter(({ name }) => name === candidate.name);
      if (await allowsVersionUpTo(latest, requirements, provider))
        maxVersions.set(candidate.name, latest);
    }
    if (maxVersions.size === previousCount) return result;
  }
}

async function allowsVersionUpTo(
  latest: string,
  requirements: Requirement[],
  provider: SourceProvider,
) {
  for await (const candidate of provider.listVersions(requirements[0] as Requirement)) {
    if (isOlder(latest, candidate.version)) continue;
    if (requirements.every((requirement) => provider.allows(requirement, candidate))) return true;
  }
  return false;
}

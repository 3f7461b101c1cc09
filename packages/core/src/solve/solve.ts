import { getOwnProperty, sortBy } from '../base/collections.ts';
import type { ResolvedExtension } from '../model/resolved-extension.ts';
import type { OpenSession } from '../sources/session.ts';
import { isOlder } from '../sources/versions.ts';
import type { Preference } from './backtrack.ts';
import type { Candidate } from './candidates.ts';
import { createConflictError } from './explain.ts';
import { groupRequirementsByName } from './lockfile-violations.ts';
import { createProvider, type SourceProvider } from './provider.ts';
import { isRequested, type VersionRequest } from './request.ts';
import { assertNoCycles, listUnmetRequirements, type Requirements } from './requirements.ts';
import { toResolvedExtension } from './resolved.ts';
import { searchUpToLatest } from './up-to-latest.ts';

export type { VersionRequest };

/** Selects one version of every extension in the manifest and of each transitive dependency. */
export async function solveVersions(
  request: VersionRequest,
  session: OpenSession,
): Promise<ResolvedExtension[]> {
  const provider = createProvider(request, session);
  const result = await searchUpToLatest(
    provider,
    request.pins,
    buildPinPreferences(request, provider),
  ).finally(() => void provider.close());
  if ('causes' in result) throw await createConflictError(result.causes, provider);
  await provider.close();

  const selectedVersions = await Promise.all(
    sortBy(result.solution.values(), ({ name }) => name).map(async (candidate) => ({
      ...candidate,
      ...(await candidate.load()),
    })),
  );
  assertNoCycles(
    new Map(
      selectedVersions.map(({ name, dependencies }) => [name, Object.keys(dependencies ?? {})]),
    ),
  );
  const byName = Object.fromEntries(selectedVersions.map((selected) => [selected.name, selected]));
  const requirements = groupRequirementsByName(request.manifest, byName);
  const getRequirements = (name: string) => requirements.get(name) as Requirements;
  for (const { name, version, release } of selectedVersions) {
    const isAllowed = (otherVersion: string) =>
      listUnmetRequirements(getRequirements(name), otherVersion).length === 0;
    for (const note of release?.getNotes?.(isAllowed) ?? []) session.addNote(note);
    if (!isRequested(request, name)) continue;
    const { value: bestCandidate } = await provider.listVersions(getRequirements(name)[0]).next();
    if (!bestCandidate || bestCandidate.version === version || !isAllowed(bestCandidate.version))
      continue;
    session.addNote(
      `Chose ${name}@${version}: the dependencies of ${bestCandidate.version} conflict with the other extensions or their pins.`,
    );
  }
  return Promise.all(
    selectedVersions.map((selected) =>
      toResolvedExtension(selected, selected.pin, getRequirements(selected.name), request),
    ),
  );
}

/**
 * Builds the soft constraints: pins are retained, and an update does not downgrade a direct
 * dependency. Pins of an added or updated extension's dependencies are only tried first, so that a
 * preset can require newer versions.
 */
function buildPinPreferences(request: VersionRequest, provider: SourceProvider) {
  const { pins, isUpdated } = request;
  const updatableNames = new Set(Object.keys(pins).filter((name) => isRequested(request, name)));
  for (const name of updatableNames) {
    for (const dependency of Object.keys(getOwnProperty(pins, name)?.dependencies ?? {}))
      updatableNames.add(dependency);
  }
  const preferences = Object.entries(pins).flatMap(([name, pin]): Preference<Candidate>[] => {
    const directRequirement = provider.directRequirements.get(name);
    if (directRequirement && isUpdated?.(name)) {
      return [
        {
          name,
          allows: (candidate) =>
            candidate.replacesDeprecatedPin || !isOlder(candidate.version, pin.version),
        },
      ];
    }
    const pinnedVersion = updatableNames.has(name) ? undefined : provider.getPinnedCandidate(name);
    if (!pinnedVersion || (directRequirement && !provider.allows(directRequirement, pinnedVersion)))
      return [];
    return [{ name, allows: (candidate) => candidate.pin !== undefined }];
  });
  // If one of two pins must change, the later one does, so direct dependencies sort first.
  return sortBy(
    preferences,
    ({ name }) => `${provider.directRequirements.has(name) ? 0 : 1}${name}`,
  );
}

import semver from 'semver';
import { getOwnProperty, getStringField } from '../../base/collections.ts';
import { SkillyardError } from '../../base/errors.ts';
import type { NpmClient } from '../../network/client.ts';
import type { PackageDocument } from '../../network/documents.ts';
import type { SourceRequest } from '../source.ts';
import type { NpmSpec } from './spec.ts';

const HOUR_MS = 3_600_000;
const MAX_LISTED_VERSIONS = 12;

export function isRange(selector: string): boolean {
  return semver.validRange(selector, true) !== null && semver.valid(selector, true) === null;
}

/** Lists the versions that satisfy `selector`, which is a range, a version or a tag. */
export function listAllowedVersions(document: PackageDocument, selector: string): string[] {
  const versions = Object.keys(document.versions ?? {}).filter((version) => semver.valid(version));
  const tags = document['dist-tags'];
  const isTag = semver.validRange(selector, true) === null;
  const allowed = versions.filter((version) => {
    if (/^\*?$/.test(selector) && version === tags?.latest) return true;
    return isTag
      ? getOwnProperty(tags, selector) === version
      : semver.satisfies(version, selector, true);
  });
  if (allowed.length > 0) return allowed;
  const newestVersions = semver.rsort(versions).slice(0, MAX_LISTED_VERSIONS);
  const withdrawnVersions = Object.keys(document.withdrawn ?? {}).filter((version) =>
    semver.satisfies(version, selector, true),
  );
  const withdrawalHint =
    withdrawnVersions.length > 0
      ? `${withdrawnVersions.join(', ')} would, but was withdrawn. To install another, run: skillyard add ${document.name}. `
      : '';
  const message = `No version of ${document.name} satisfies "${selector}".`;
  throw new SkillyardError('no-matching-version', message, {
    hint: `${withdrawalHint}Newest versions: ${newestVersions.join(', ')}. Tags: ${Object.keys(tags ?? {}).join(', ')}.`,
  });
}

/** Returns the document's `latest` tag, if it is a valid version. */
export function getLatestVersion(document: PackageDocument): string | undefined {
  const latest = getStringField(document['dist-tags'], 'latest');
  return semver.valid(latest) ? latest : undefined;
}

export function isDeprecated(document: PackageDocument, version: string): boolean {
  return Boolean(getOwnProperty(document.versions, version)?.deprecated);
}

/**
 * Creates the predicates for versions that rank last regardless of other rules, most significant
 * last: deprecated versions, and unpinned versions above `latest`, which are not generally
 * released.
 */
function createDemotionPredicates(
  document: PackageDocument,
  allowed: readonly string[],
  pin?: string,
) {
  const latest = getLatestVersion(document);
  const isAboveLatest = (version: string) => latest !== undefined && semver.gt(version, latest);
  const isExplicitlyRequested = allowed.every(isAboveLatest);
  return [
    (version: string) => isDeprecated(document, version),
    (version: string) => !isExplicitlyRequested && version !== pin && isAboveLatest(version),
  ];
}

/** Returns the best version for a range, a version or a tag, ignoring the cooldown. */
export function pickVersion(document: PackageDocument, selector: string): string {
  const allowed = semver.rsort(listAllowedVersions(document, selector));
  return moveMatchesLast(allowed, ...createDemotionPredicates(document, allowed))[0] as string;
}

/**
 * Ranks the versions that a request allows, best first. Among equally demoted versions, those
 * within the cooldown rank below older ones, and in an update those below the pin rank last.
 */
export async function rankVersions(
  document: PackageDocument,
  { spec: { selector }, currentPin }: SourceRequest<NpmSpec>,
  client: NpmClient,
  cooldownHours: number,
) {
  const allowed = semver.rsort(listAllowedVersions(document, selector));
  const pinnedVersion = allowed.find((version) => version === currentPin?.version);
  const isBelowPin = (version: string) =>
    pinnedVersion !== undefined && semver.lt(version, pinnedVersion);
  const predicates = createDemotionPredicates(document, allowed, pinnedVersion);
  const rankedVersions = moveMatchesLast(allowed, isBelowPin, ...predicates);
  const bestVersion = rankedVersions[0] as string;
  const alternatives = rankedVersions
    .slice(1)
    .filter((candidate) =>
      predicates.every((predicate) => predicate(candidate) === predicate(bestVersion)),
    );

  const hasCooldown =
    isRange(selector) &&
    alternatives.length > 0 &&
    cooldownHours > 0 &&
    bestVersion !== pinnedVersion;
  const times = hasCooldown ? await fetchPublishTimes(document, client, cooldownHours) : {};
  const isInCooldown = (version: string) =>
    isYoungerThan(cooldownHours, getOwnProperty(times, version));
  const hasOlderAlternative = alternatives.some((version) => !isInCooldown(version));
  const isSkipped = (version: string) =>
    hasOlderAlternative && version !== pinnedVersion && isInCooldown(version);

  const versions = moveMatchesLast(allowed, isSkipped, isBelowPin, ...predicates);
  return {
    versions,
    /** Lists the versions that would outrank `version` if they were old enough. */
    listSkippedVersions(version: string): string[] {
      const laterVersions = new Set(versions.slice(versions.indexOf(version) + 1));
      return rankedVersions
        .slice(0, rankedVersions.indexOf(version))
        .filter((candidate) => laterVersions.has(candidate));
    },
  };
}

/**
 * Stably moves the matches of each predicate to the end. The last predicate is the most
 * significant.
 */
function moveMatchesLast(
  versions: string[],
  ...predicates: ((version: string) => boolean)[]
): string[] {
  return predicates.reduce(
    (orderedVersions, predicate) => [
      ...orderedVersions.filter((candidate) => !predicate(candidate)),
      ...orderedVersions.filter(predicate),
    ],
    versions,
  );
}

/** Only the full document has each version's publish time, and it can be many times larger. */
async function fetchPublishTimes(
  document: PackageDocument,
  client: NpmClient,
  cooldownHours: number,
) {
  const mayBeInCooldown = !document.modified || isYoungerThan(cooldownHours, document.modified);
  return (
    document.time ?? (mayBeInCooldown ? (await client.getDocument(document.name, true)).time : {})
  );
}

function isYoungerThan(cooldownHours: number, time: string | undefined): boolean {
  return time !== undefined && Date.now() - Date.parse(time) < cooldownHours * HOUR_MS;
}

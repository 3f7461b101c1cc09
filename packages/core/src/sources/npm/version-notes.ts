import semver from 'semver';
import type { PackageDocument } from '../../network/documents.ts';
import type { SourceRequest } from '../source.ts';
import type { NpmSpec } from './spec.ts';
import { getLatestVersion, isDeprecated, isRange } from './versions.ts';

export interface VersionSelection {
  version: string;
  /** The best version that was skipped only because it is too new. */
  skippedVersion: string | undefined;
  cooldownHours: number;
  /** Whether another version would satisfy every requirement on the package. */
  isAllowed(version: string): boolean;
}

/** Lists the notes about a selected version, mainly why it is not `latest`. */
export function listSelectionNotes(
  document: PackageDocument,
  request: SourceRequest<NpmSpec>,
  selection: VersionSelection,
): string[] {
  const { name, versions } = document;
  const { version, skippedVersion, cooldownHours } = selection;
  const previousVersion = request.currentPin?.version;
  const formatDeprecation = (checkedVersion: string | undefined) =>
    checkedVersion &&
    isDeprecated(document, checkedVersion) &&
    `${name}@${checkedVersion} is deprecated: ${versions?.[checkedVersion]?.deprecated}`;
  const reason = isRange(request.spec.selector) && explainNotLatest(document, request, selection);
  return [
    skippedVersion &&
      `Skipped ${name}@${skippedVersion} for ${version}: it is younger than ${cooldownHours} hours. To install it now: skillyard add ${name}@${skippedVersion}`,
    reason &&
      `Chose ${name}@${version}, because the latest, ${getLatestVersion(document)}, ${reason}`,
    formatDeprecation(version),
    // Explains why an update downgrades, or selects a version within the cooldown.
    previousVersion !== version &&
      previousVersion !== getLatestVersion(document) &&
      formatDeprecation(previousVersion),
  ].flatMap((note) => note || []);
}

function explainNotLatest(
  document: PackageDocument,
  { spec, currentPin }: SourceRequest<NpmSpec>,
  { version, isAllowed }: VersionSelection,
): string | undefined {
  const latest = getLatestVersion(document);
  if (!latest || latest === version) return undefined;
  const isInRange = /^\*?$/.test(spec.selector) || semver.satisfies(latest, spec.selector, true);
  // A range that keeps a pin below `latest` is routine, and `outdated` reports it.
  const isHeldBack = currentPin && semver.lt(version, latest);
  if (!isInRange) return isHeldBack ? undefined : `is outside "${spec.selector}".`;
  if (!isAllowed(latest)) return "does not satisfy the other extensions' requirements.";
  if (isDeprecated(document, latest)) {
    return `is deprecated: ${document.versions?.[latest]?.deprecated}`;
  }
  return version === currentPin?.version && semver.lt(latest, version)
    ? 'is older than the pin.'
    : undefined;
}

import picomatch from 'picomatch';
import semver from 'semver';
import { getOwnProperty } from '../../base/collections.ts';
import { SkillyardError } from '../../base/errors.ts';
import type { NpmClient } from '../../network/client.ts';
import type { PackageDocument } from '../../network/documents.ts';
import { findReleaseCutoff, type ReleaseCutoff } from '../../network/settings/release-age.ts';
import type { Session, SourceRequest } from '../source.ts';
import type { NpmSpec } from './spec.ts';
import { listAllowedVersions } from './versions.ts';

const DEFAULT_COOLDOWN_HOURS = 24;

/**
 * Returns a package's document without the versions that the user's package manager considers too
 * new, except the pin. Also returns Skillyard's cooldown, which defaults to 0 if such a setting
 * exists.
 */
export async function fetchDocumentWithinCutoff(
  client: NpmClient,
  { spec, currentPin }: SourceRequest<NpmSpec>,
  session: Session,
): Promise<{ document: PackageDocument; cooldownHours: number }> {
  const { packageName: name, selector } = spec;
  const cutoff = findReleaseCutoff(client.config.settings, name);
  const cooldownHours = session.minimumReleaseAge ?? (cutoff ? 0 : DEFAULT_COOLDOWN_HOURS);
  const hasCutoff = cutoff !== undefined && Number.isFinite(cutoff.timeMs);
  // Only the full document has each version's publish time.
  const document = await client.getDocument(name, hasCutoff);
  if (!hasCutoff) return { document, cooldownHours };

  const isTooNew = (version: string) =>
    version !== currentPin?.version &&
    Date.parse(getOwnProperty(document.time, version) ?? '') > cutoff.timeMs &&
    !isExempt(cutoff, name, version);
  const filteredDocument = withoutVersions(document, isTooNew);
  const matchingVersions = semver.rsort(listAllowedVersions(document, selector));
  const cutoffText = new Date(Math.max(cutoff.timeMs, 0)).toISOString().replace(/:[^:]+$/, 'Z');
  const rule = `${cutoff.file} allows only versions published before ${cutoffText}`;
  if (
    matchingVersions.every(isTooNew) &&
    !getOwnProperty(filteredDocument['dist-tags'], selector)
  ) {
    throw new SkillyardError(
      'no-matching-version',
      `${name}@${matchingVersions[0]} is too new: ${rule}.`,
      {
        hint: 'Wait, use an older version, or exempt the package from the release age in that file.',
      },
    );
  }
  const bestVersion =
    matchingVersions.find((version) => version === document['dist-tags']?.latest) ??
    matchingVersions[0];
  if (bestVersion && isTooNew(bestVersion))
    session.addNote(`Skipped ${name}@${bestVersion}: ${rule}.`);
  return { document: filteredDocument, cooldownHours };
}

function isExempt({ exemptPatterns }: ReleaseCutoff, name: string, version: string): boolean {
  return exemptPatterns.some((entry) => {
    const [, pattern = entry, range] = /^(.+?)@(?:npm:)?(.+)$/.exec(entry) ?? [];
    return picomatch.isMatch(name, pattern) && (!range || semver.satisfies(version, range));
  });
}

/** As in npm, a tag on a dropped version falls back to the highest lower version. */
function withoutVersions(document: PackageDocument, isDropped: (version: string) => boolean) {
  const versions = Object.entries(document.versions ?? {}).filter(
    ([version]) => !isDropped(version),
  );
  const remainingVersions = versions.map(([version]) => version);
  const tags = Object.entries(document['dist-tags'] ?? {}).flatMap(([tag, version]) => {
    const target = isDropped(version)
      ? semver.maxSatisfying(remainingVersions, `<=${version}`)
      : version;
    return target ? [[tag, target] as const] : [];
  });
  return {
    ...document,
    versions: Object.fromEntries(versions),
    'dist-tags': Object.fromEntries(tags),
  };
}

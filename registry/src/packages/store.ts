import { encodeJson, SkillyardError } from '@skillyard/core/base';
import semver from 'semver';
import { getPackageScope } from '../access/grant.ts';
import { requireRight } from '../access/rights.ts';
import { findScope } from '../access/scopes.ts';
import { recordEvent } from '../history/events.ts';
import { requireNotPaused } from '../mirror/pauses.ts';
import {
  findSubmissionByVersion,
  type PublishDetails,
  submitRelease,
} from '../review/submissions.ts';
import { putBlobs } from '../storage/blobs.ts';
import { getNextId, type Reader, stripNul, type Writer } from '../storage/database.ts';
import { getManifestAccessLevel } from './access-level.ts';
import { versionSummaryCodec } from './package-summaries.ts';
import {
  findPackage,
  findVersion,
  findWithdrawal,
  type PackageRecord,
  savePackage,
} from './records.ts';
import type { Release } from './release.ts';
import { storeListing } from './store-listing.ts';

/** Throws if `user` may not add the version. Returns the package record, if it exists. */
export async function assertCanPublish(
  reader: Reader,
  { name, version }: Pick<Release, 'name' | 'version'>,
  { user, access, imported }: Pick<PublishDetails, 'user' | 'access' | 'imported'>,
): Promise<PackageRecord | undefined> {
  const record = await findPackage(reader, name);
  const right = record?.restricted && access === 'public' ? 'manage' : 'publish';
  if (user !== null) await requireRight(reader, user, right, name, record);
  else if (record && record.owners.length > 0) {
    throw new SkillyardError('forbidden', `${name} belongs to ${record.owners.join(', ')} here.`, {
      hint: "The other registry's package may have a different owner. If the owner is the same, pass --owner.",
    });
  }
  const conflict =
    (record && (await findVersion(reader, record, version)) && 'is already published') ||
    ((await findWithdrawal(reader, name, version)) &&
      'was withdrawn, and its number stays reserved') ||
    ((await findSubmissionByVersion(reader, name, version)) && 'is waiting for review');
  if (conflict) {
    throw new SkillyardError('version-exists', `${name}@${version} ${conflict}.`, {
      hint: 'A version never changes. Raise the version in package.json.',
    });
  }
  if (imported) await requireNotPaused(reader, name);
  return record;
}

/** Stores a version. If its scope requires review, submits it instead and returns the submission id. */
export async function acceptRelease(writer: Writer, release: Release, details: PublishDetails) {
  const scope = await findScope(writer, getPackageScope(release.name));
  if (scope?.review) {
    await assertCanPublish(writer, release, details);
    return submitRelease(writer, release, details);
  }
  await storeRelease(writer, release, details);
  return undefined;
}

/** Adds a version with its tarball, tags and search entries, inside the caller's transaction. */
export async function storeRelease(writer: Writer, release: Release, details: PublishDetails) {
  const { name, version, integrity, shasum, tarball, listing } = release;
  const { user, tags, imported, access = getManifestAccessLevel(release.manifest) } = details;
  const { db, now, revision } = writer;
  const record = (await assertCanPublish(writer, release, details)) ?? {
    id: await getNextId(writer, 'packages'),
    name,
    scope: getPackageScope(name),
    revision,
    listed: version,
    tags: {} as Record<string, string>,
    owners: user === null ? [] : [user],
    restricted: 0,
    created: now,
    modified: now,
  };
  if (access) record.restricted = Number(access === 'restricted');
  // Clients expect `latest`, so a first version gets it regardless of the requested tags.
  record.tags.latest ??= version;
  if (imported && shouldBecomeLatest(version, record.tags.latest)) record.tags.latest = version;
  for (const tag of tags) record.tags[tag] = version;
  if (record.tags.latest === version) record.listed = version;
  await savePackage(writer, record);
  await db
    .insertInto('versions')
    .values({
      package_id: record.id,
      version,
      integrity,
      shasum,
      size: tarball.length,
      publisher: imported ? null : user,
      published: imported?.published ?? now,
      deprecated: imported?.deprecated ? stripNul(imported.deprecated) : null,
      about: encodeJson(versionSummaryCodec, listing.summary),
      manifest: JSON.stringify(release.manifest),
    })
    .execute();
  await putBlobs(writer, [{ digest: integrity, bytes: tarball }]);
  if (record.listed === version) await storeListing(writer, record, listing);
  const [actor, action] = imported ? [null, 'import'] : [user, 'publish'];
  await recordEvent(writer, actor, action, `${name}@${version}`, { integrity, tags, access });
}

/**
 * Whether `version` should become `latest`. A stable version always takes precedence over a
 * prerelease, so the order of imports does not matter.
 */
function shouldBecomeLatest(version: string, latestVersion: string): boolean {
  const [isStable, isLatestStable] = [version, latestVersion].map(
    (candidate) => !semver.prerelease(candidate),
  );
  return isStable === isLatestStable ? semver.gt(version, latestVersion) : !!isStable;
}

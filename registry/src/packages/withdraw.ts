import { sortBy } from '@skillyard/core/base';
import semver from 'semver';
import { recordEvent } from '../history/events.ts';
import { findSubmissionByVersion, removeSubmission } from '../review/submissions.ts';
import { removeBlob } from '../storage/blobs.ts';
import { type Database, stripNul, type Writer } from '../storage/database.ts';
import { changePackage, type PackageChange } from './changes.ts';
import { prepareStoredListing } from './listing.ts';
import {
  createBadRequestError,
  findWithdrawal,
  type PackageRecord,
  selectVersions,
  throwNotFound,
  type VersionRecord,
} from './records.ts';
import { removeListing, storeListing } from './store-listing.ts';

/** One version, every version, or the one that is missing from a document that npm sends back. */
export type VersionSelection =
  { version: string } | 'all' | { retainedVersions: readonly string[] };

/**
 * Deletes versions with their blobs and search text, and keeps their numbers reserved. Returns the
 * number deleted. `eraseWithdrawnVersions` then erases them from the database's files.
 */
export async function withdrawVersions(
  database: Database,
  change: PackageChange,
  selection: VersionSelection,
  reason: string,
): Promise<number> {
  let selectedVersions: VersionRecord[] = [];
  await changePackage(database, change, 'manage', async (record, writer) => {
    const versions = await selectVersions(writer, record).execute();
    selectedVersions = await resolveSelection(writer, record.name, versions, selection);
    for (const { version, integrity } of selectedVersions) {
      await removeVersion(writer, record, version);
      await removeBlob(writer, integrity);
      await markWithdrawn(writer, change, version, reason);
    }
    const remaining = versions.filter((versionRecord) => !selectedVersions.includes(versionRecord));
    if (!record.tags.latest) await replaceLatest(writer, record, remaining);
  });
  return selectedVersions.length;
}

/** The operator's `withdrawVersions` command, which also accepts a version pending review. Idempotent. */
export async function withdrawVersionOrSubmission(
  database: Database,
  name: string,
  version: string,
  reason: string,
) {
  const change = { name, user: null };
  const isWithdrawn = await database.write(async (writer) => {
    const submission = await findSubmissionByVersion(writer, name, version);
    if (submission) {
      await removeSubmission(writer, submission);
      await markWithdrawn(writer, change, version, reason);
    }
    return !!(await findWithdrawal(writer, name, version));
  });
  if (!isWithdrawn) await withdrawVersions(database, change, { version }, reason);
}

async function resolveSelection(
  writer: Writer,
  name: string,
  versions: VersionRecord[],
  selection: VersionSelection,
) {
  if (selection === 'all') return versions;
  if ('version' in selection) {
    const matches = versions.filter(({ version }) => version === selection.version);
    const isKnown = matches.length > 0 || (await findWithdrawal(writer, name, selection.version));
    return isKnown ? matches : throwNotFound(`${name}@${selection.version}`);
  }
  const retained = new Set(selection.retainedVersions);
  const missing = versions.filter(({ version }) => !retained.has(version));
  if (missing.length === 1 && retained.size === versions.length - 1) return missing;
  throw createBadRequestError(
    'The document must omit exactly one version.',
    'Use `npm unpublish`.',
  );
}

async function removeVersion({ db }: Writer, record: PackageRecord, version: string) {
  await db
    .deleteFrom('versions')
    .where('package_id', '=', record.id)
    .where('version', '=', version)
    .execute();
  record.tags = Object.fromEntries(
    Object.entries(record.tags).filter(([, target]) => target !== version),
  );
}

async function markWithdrawn(
  writer: Writer,
  { name, user }: PackageChange,
  version: string,
  rawReason: string,
) {
  const { db, now: time, revision } = writer;
  const reason = stripNul(rawReason);
  await db.insertInto('withdrawals').values({ name, version, reason, time }).execute();
  await db.updateTable('state').set({ erasure: revision }).execute();
  await recordEvent(writer, user, 'withdraw', `${name}@${version}`, { reason });
}

/**
 * Moves `latest` to the highest version that is stable, not deprecated and lower than the previous
 * `latest`. If there is none, those conditions are relaxed in reverse order.
 */
async function replaceLatest(writer: Writer, record: PackageRecord, versions: VersionRecord[]) {
  const descendingVersions = versions.toSorted((a, b) => semver.rcompare(a.version, b.version));
  const [nextLatest] = sortBy(descendingVersions, ({ version, deprecated }) =>
    [semver.prerelease(version), deprecated, semver.gt(version, record.listed)]
      .map((penalty) => Number(!!penalty))
      .join(''),
  );
  record.listed = nextLatest?.version ?? '';
  if (nextLatest) {
    record.tags.latest = nextLatest.version;
    await storeListing(writer, record, await prepareStoredListing(writer, record.name, nextLatest));
  } else await removeListing(writer, record);
}

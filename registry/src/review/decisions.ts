import { getOwnProperty, SkillyardError } from '@skillyard/core/base';
import semver from 'semver';
import {
  type Caller,
  createForbiddenError,
  getPackageScope,
  rejectCiJob,
} from '../access/grant.ts';
import { listScopesWithRight, requireRight } from '../access/rights.ts';
import { recordEvent } from '../history/events.ts';
import { findPackage, findVersion } from '../packages/records.ts';
import { prepareRelease } from '../packages/release.ts';
import { storeRelease } from '../packages/store.ts';
import { getBlob } from '../storage/blobs.ts';
import { type Database, type Reader, stripNul } from '../storage/database.ts';
import { findSubmission, removeSubmission, type Submission } from './submissions.ts';

export function throwSubmissionNotFound(): never {
  throw new SkillyardError('not-found', 'No such version is waiting for your review.', {
    hint: 'It may already have been approved or rejected.',
  });
}

/** Returns null for an import, which the operator added. */
export function getPublisher({ details }: Submission): string | null {
  return details.imported ? null : details.user;
}

/**
 * Returns a predicate for the submissions that `caller` may see: their own, and those that they can
 * review.
 */
export async function createSubmissionFilter(reader: Reader, caller: Caller) {
  rejectCiJob(caller);
  const reviewableScopes = await listScopesWithRight(reader, caller.user, 'review');
  return (submission: Submission) => {
    const scope = getPackageScope(submission.name);
    if (caller.scopes.length > 0 && !caller.scopes.includes(scope)) return false;
    return reviewableScopes.includes(scope) || getPublisher(submission) === caller.user;
  };
}

export async function approveSubmission(
  database: Database,
  id: string,
  user: string,
): Promise<void> {
  const submission = (await findSubmission(database, id)) ?? throwSubmissionNotFound();
  const { name, version, integrity, details } = submission;
  if (getPublisher(submission) === user) {
    throw createForbiddenError(
      'You cannot approve a version that you published.',
      'Ask another owner or reviewer.',
    );
  }
  // It passed lint when submitted, and a rule added since then should not block its approval.
  const release = prepareRelease(await getBlob(database, integrity), { isLenient: true });
  await database.write(async (writer) => {
    await requireRight(writer, user, 'review', name, undefined);
    if (!(await removeSubmission(writer, submission))) throwSubmissionNotFound();
    await recordEvent(writer, user, 'approve', `${name}@${version}`, { integrity });
    await storeRelease(writer, release, {
      ...details,
      tags: await selectApplicableTags(writer, submission),
    });
  });
}

/** Approving versions out of order must not move a tag back to an earlier version. */
async function selectApplicableTags(
  reader: Reader,
  { name, version, submitted, details }: Submission,
) {
  const record = await findPackage(reader, name);
  const tags = [];
  for (const tag of details.tags) {
    const taggedVersion =
      record && (await findVersion(reader, record, getOwnProperty(record.tags, tag) ?? ''));
    const isSuperseded =
      taggedVersion &&
      taggedVersion.published > submitted &&
      semver.gt(taggedVersion.version, version);
    if (!isSuperseded) tags.push(tag);
  }
  return tags;
}

/** Deletes a submission. It was never served, so its version number can be reused. */
export async function rejectSubmission(
  database: Database,
  id: string,
  user: string,
  reason: string,
) {
  await database.write(async (writer) => {
    const submission = (await findSubmission(writer, id)) ?? throwSubmissionNotFound();
    const { name, version } = submission;
    if (getPublisher(submission) !== user)
      await requireRight(writer, user, 'review', name, undefined);
    await removeSubmission(writer, submission);
    await recordEvent(writer, user, 'reject', `${name}@${version}`, { reason: stripNul(reason) });
  });
  // On PostgreSQL an erasure blocks reads, which is too costly for a version that was never served.
  if (!database.location.url) await database.eraseDeleted();
}

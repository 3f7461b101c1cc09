import { defineOptional, defineRecord, encodeJson } from '@skillyard/core/base';
import { isExtensionName, isVersion } from '@skillyard/core/model';
import { generateId } from '../access/tokens.ts';
import { recordEvent } from '../history/events.ts';
import type { AccessLevel } from '../packages/access-level.ts';
import type { Release } from '../packages/release.ts';
import { putBlobs, removeBlob } from '../storage/blobs.ts';
import { type Reader, stripNul, type Writer } from '../storage/database.ts';
import type { Tables } from '../storage/schema.ts';

/** A version pending review, with its publish options. */
export interface Submission extends Omit<Tables['submissions'], 'details'> {
  details: PublishDetails;
}

/** The format of `submissions.details`. */
export const publishDetailsCodec = defineRecord<PublishDetails>({
  user: 'user',
  tags: 'tags',
  access: 'access',
  imported: [
    'imported',
    defineOptional(
      defineRecord<NonNullable<PublishDetails['imported']>>({
        published: 'published',
        deprecated: 'deprecated',
      }),
    ),
  ],
});

function toSubmission(row: Tables['submissions']): Submission {
  return { ...row, details: publishDetailsCodec.decode(JSON.parse(row.details)) };
}

/** Returns all pending submissions, or those of the package `name`. */
export async function listSubmissions({ db }: Reader, name?: string): Promise<Submission[]> {
  const query = db.selectFrom('submissions').selectAll().orderBy('submitted');
  return (await (name ? query.where('name', '=', name) : query).execute()).map(toSubmission);
}

export async function findSubmission({ db }: Reader, id: string) {
  const [row] = await db
    .selectFrom('submissions')
    .selectAll()
    .where('id', '=', stripNul(id))
    .execute();
  return row && toSubmission(row);
}

export async function findSubmissionByVersion({ db }: Reader, name: string, version: string) {
  if (!isExtensionName(name) || !isVersion(version)) return undefined;
  const query = db.selectFrom('submissions').selectAll();
  const [row] = await query.where('name', '=', name).where('version', '=', version).execute();
  return row && toSubmission(row);
}

/**
 * Returns the submission id. It is random, so an approval applies only to the bytes that the
 * reviewer saw.
 */
export async function submitRelease(writer: Writer, release: Release, details: PublishDetails) {
  const { name, version, integrity, tarball } = release;
  const row = { id: generateId(), name, version, integrity, submitted: writer.now };
  await writer.db
    .insertInto('submissions')
    .values({ ...row, details: encodeJson(publishDetailsCodec, details) })
    .execute();
  await putBlobs(writer, [{ digest: integrity, bytes: tarball }]);
  const actor = details.imported ? null : details.user;
  await recordEvent(writer, actor, 'submit', `${name}@${version}`, { integrity });
  return row.id;
}

/** Returns false if another request has just approved or rejected it. */
export async function removeSubmission(writer: Writer, { id, integrity }: Submission) {
  const deletedRows = await writer.db
    .deleteFrom('submissions')
    .where('id', '=', id)
    .returning('id')
    .execute();
  if (deletedRows.length > 0) await removeBlob(writer, integrity);
  return deletedRows.length > 0;
}

export interface PublishDetails {
  /**
   * The publisher, who becomes the first owner of a new package. Null for an import without an
   * owner.
   */
  user: string | null;
  tags: readonly string[];
  /** If unset, an existing package keeps its level, and a new package is not restricted. */
  access?: AccessLevel | undefined;
  /** The publication date and deprecation message from the registry that it was imported from. */
  imported?: { published?: string | undefined; deprecated?: string | undefined };
}

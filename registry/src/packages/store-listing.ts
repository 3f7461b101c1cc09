import { encodeJson } from '@skillyard/core/base';
import { tokensCodec } from '@skillyard/core/model';
import { addEntries, removeEntries } from '../search/text-index.ts';
import { putBlobs, removeBlob } from '../storage/blobs.ts';
import { getNextId, splitIntoBatches, stripNul, type Writer } from '../storage/database.ts';
import type { Listing } from './listing.ts';
import type { PackageRecord } from './records.ts';

/**
 * Increment when the entry format changes. `reindex.ts` then rebuilds the entries of older
 * packages.
 */
export const INDEX_FORMAT = 2;

/** Removes a package from search and the well-known index. Returns the removed skills. */
export async function removeListing(writer: Writer, { id }: PackageRecord) {
  const { db } = writer;
  const skills = await db
    .deleteFrom('skills')
    .where('package_id', '=', id)
    .returning(['id', 'name', 'since', 'archive'])
    .execute();
  for (const { archive } of skills) {
    const referencesQuery = db
      .selectFrom('skills')
      .select('id')
      .where('archive', '=', archive)
      .limit(1);
    if (!(await referencesQuery.executeTakeFirst())) await removeBlob(writer, archive);
  }
  const ids = skills.map((skill) => skill.id);
  await removeEntries(writer, 'skills', ids);
  await removeEntries(writer, 'packages', [id]);
  return skills;
}

/** Replaces a package's entries in search and the well-known index. */
export async function storeListing(writer: Writer, record: PackageRecord, listing: Listing) {
  const { db, now } = writer;
  const { id: package_id, scope } = record;
  const firstId = await getNextId(writer, 'skills');
  const previousSkills = await removeListing(writer, record);
  const sinceByName = new Map(previousSkills.map((skill) => [skill.name, skill.since]));
  const skills = listing.skills.map((skill, index) => ({ ...skill, id: firstId + index }));
  const rows = skills.map(({ id, name, description, tokens, archive }) => ({
    id,
    package_id,
    name,
    description: stripNul(description),
    tokens: encodeJson(tokensCodec, tokens),
    archive: archive?.digest ?? '',
    since: sinceByName.get(name) ?? now,
  }));
  for (const batch of splitIntoBatches(rows)) await db.insertInto('skills').values(batch).execute();
  await putBlobs(
    writer,
    skills.flatMap(({ archive }) => archive ?? []),
  );

  const entries = skills.map(({ id, words }) => ({ id, scope, words }));
  await addEntries(writer, 'skills', entries);

  await addEntries(writer, 'packages', [{ id: package_id, scope, words: listing.words }]);
  await markIndexed(writer, package_id);
}

export async function markIndexed({ db }: Writer, id: number): Promise<void> {
  await db
    .updateTable('packages')
    .set({ index_format: INDEX_FORMAT })
    .where('id', '=', id)
    .execute();
}

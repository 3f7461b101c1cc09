import { SkillyardError } from '@skillyard/core/base';
import type { Database, Reader } from '../storage/database.ts';
import { prepareStoredListing } from './listing.ts';
import { findPackage, findVersion } from './records.ts';
import { INDEX_FORMAT, markIndexed, storeListing } from './store-listing.ts';

/**
 * Returns a package whose search entries were built by an older release, or are missing after a
 * move.
 */
export async function findPackageToReindex({ db }: Reader): Promise<string | undefined> {
  const row = await db
    .selectFrom('packages')
    .select('name')
    .where('index_format', '<', INDEX_FORMAT)
    .where('listed', '<>', '')
    // Search ranks the most recently inserted entries, so rebuild them in publish order.
    .orderBy('modified')
    .limit(1)
    .executeTakeFirst();
  return row?.name;
}

/**
 * Rebuilds a package's search entries. If the current rules cannot read the package, its entries
 * are unchanged.
 */
export async function reindexPackage(
  database: Database,
  name: string,
): Promise<{ errorMessage?: string }> {
  const record = await findPackage(database, name);
  const version = record && (await findVersion(database, record, record.listed));
  if (!record || !version) return {};
  const listing = await prepareStoredListing(database, name, version).catch((error) => {
    if (error instanceof SkillyardError) return error;
    throw error;
  });
  return database.write(async (writer) => {
    if ((await findPackage(writer, name))?.listed !== record.listed) return {};
    if (listing instanceof SkillyardError) {
      await markIndexed(writer, record.id);
      return { errorMessage: listing.message };
    }
    await storeListing(writer, record, listing);
    return {};
  });
}

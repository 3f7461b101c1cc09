import type { Reader, Writer } from '../storage/database.ts';
import type { Tables } from '../storage/schema.ts';

export type Origin = Tables['origins'];

/** Returns the origins of the package `name`, newest first. */
export function listVersionOrigins({ db }: Reader, name: string): Promise<Origin[]> {
  return db
    .selectFrom('origins')
    .selectAll()
    .where('name', '=', name)
    .orderBy('time', 'desc')
    .execute();
}

/**
 * Returns the origin fields that readers see, by version. Valid only for a version with no
 * publisher.
 */
export async function getPublicOrigins(reader: Reader, name: string) {
  const origins = await listVersionOrigins(reader, name);
  return new Map(origins.map(({ version, source, revision }) => [version, { source, revision }]));
}

export type PublicOrigin = Pick<Origin, 'source' | 'revision'>;

export async function saveOrigin({ db, now }: Writer, origin: Omit<Origin, 'time'>) {
  const row = { ...origin, time: now };
  await db
    .insertInto('origins')
    .values(row)
    .onConflict((conflict) => conflict.columns(['name', 'version']).doUpdateSet(row))
    .execute();
}

import { defineRecord, encodeJson, maskCredentials, SkillyardError } from '@skillyard/core/base';
import { recordEvent } from '../history/events.ts';
import type { AccessLevel } from '../packages/access-level.ts';
import type { Database, Reader, Transaction } from '../storage/database.ts';

/** A source that the operator has imported, and that `sync` polls. */
export interface Mirror {
  /** The package's name in this registry. */
  name: string;
  /** The spec, in the syntax of `skillyard add`. */
  source: string;
  /** The base directory of a relative `source`. Set only for a local source. */
  directory?: string | undefined;
  /** Overrides the registry of `.npmrc`. */
  registry?: string | undefined;
  owner?: string | undefined;
  /** The source's access level at the last import or sync. Absent in a mirror of format 3. */
  originAccess?: AccessLevel | undefined;
}

/** The format of `mirrors.options`, and the same keys in `mirror list --json`. */
export const mirrorOptionsCodec = defineRecord<Omit<Mirror, 'name' | 'source'>>({
  directory: 'folder',
  registry: 'registry',
  owner: 'owner',
  originAccess: 'originAccess',
});

export async function listMirrors({ db }: Reader): Promise<Mirror[]> {
  const rows = await db
    .selectFrom('mirrors')
    .selectAll()
    .orderBy('name')
    .orderBy('source')
    .execute();
  return rows.map(({ name, source, options }) => ({
    name,
    source,
    ...mirrorOptionsCodec.decode(JSON.parse(options)),
  }));
}

export async function saveMirror(transaction: Transaction, { name, source, ...rest }: Mirror) {
  const options = encodeJson(mirrorOptionsCodec, rest);
  await transaction.db
    .insertInto('mirrors')
    .values({ name, source, options })
    .onConflict((conflict) => conflict.columns(['name', 'source']).doUpdateSet({ options }))
    .execute();
  await recordEvent(transaction, null, 'mirror-set', name, { source: maskCredentials(source) });
}

export function createNotMirroredError(name: string): SkillyardError {
  return new SkillyardError('not-found', `${name} is not a mirror.`, {
    hint: '`skillyard-registry mirror list` shows the mirrors.',
  });
}

export function removeMirrors(database: Database, name: string): Promise<void> {
  return database.record(async (transaction) => {
    const deleteQuery = transaction.db.deleteFrom('mirrors').where('name', '=', name);
    if (!(await deleteQuery.returning('name').executeTakeFirst()))
      throw createNotMirroredError(name);
    await recordEvent(transaction, null, 'mirror-remove', name);
  });
}

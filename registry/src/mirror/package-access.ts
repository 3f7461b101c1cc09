import { encodeJson } from '@skillyard/core/base';
import { recordEvent } from '../history/events.ts';
import type { AccessLevel } from '../packages/access-level.ts';
import { findPackage, savePackage } from '../packages/records.ts';
import { listSubmissions, publishDetailsCodec } from '../review/submissions.ts';
import type { Writer } from '../storage/database.ts';

/** Sets the access level of the package `name`, and of its imports that are pending review. */
export async function applyAccessLevel(writer: Writer, name: string, level: AccessLevel) {
  const record = await findPackage(writer, name);
  const restricted = Number(level === 'restricted');
  if (record && record.restricted !== restricted) {
    await savePackage(writer, { ...record, restricted });
    await recordEvent(writer, null, 'access-set', name, { level });
  }
  for (const { id, details } of await listSubmissions(writer, name)) {
    if (!details.imported) continue;
    // An approval must not make public a package that was restricted after this import.
    const access = record && !restricted ? undefined : level;
    await writer.db
      .updateTable('submissions')
      .set({ details: encodeJson(publishDetailsCodec, { ...details, access }) })
      .where('id', '=', id)
      .execute();
  }
}

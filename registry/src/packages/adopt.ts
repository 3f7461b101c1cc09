import { SkillyardError } from '@skillyard/core/base';
import { findSubmissionByVersion, type PublishDetails } from '../review/submissions.ts';
import type { Writer } from '../storage/database.ts';
import { findPackage, findVersion } from './records.ts';
import type { Release } from './release.ts';
import { acceptRelease } from './store.ts';

/** `known` means that the version is already stored, or pending review, with the same bytes. */
export type AdoptionOutcome = 'stored' | 'submitted' | 'known';

/** Stores or submits an imported or seeded version. */
export async function adoptRelease(
  writer: Writer,
  release: Release,
  { user, access, imported = {} }: Omit<PublishDetails, 'tags'>,
): Promise<AdoptionOutcome> {
  const { name, version, integrity } = release;
  const record = await findPackage(writer, name);
  const existingVersion =
    (record && (await findVersion(writer, record, version))) ??
    (await findSubmissionByVersion(writer, name, version));
  if (existingVersion?.integrity === integrity) return 'known';
  if (existingVersion) {
    throw new SkillyardError(
      'version-exists',
      `${name}@${version} already exists with different content.`,
      {
        hint: 'A version never changes. Choose another one.',
      },
    );
  }
  const submission = await acceptRelease(writer, release, { user, tags: [], access, imported });
  return submission ? 'submitted' : 'stored';
}

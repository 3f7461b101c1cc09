import { readSync } from 'node:fs';
import { getStringField } from '@skillyard/core/base';
import { createForbiddenError } from '../access/grant.ts';
import type { Database } from '../storage/database.ts';
import { deprecateVersions } from './changes.ts';
import { parseJsonBody } from './records.ts';
import { prepareRelease } from './release.ts';
import { acceptRelease, assertCanPublish } from './store.ts';
import { isUpload, readDeprecations, readUpload } from './upload.ts';

const PUBLISH_ONLY_MESSAGE = "A CI job's token only publishes.";

/** A request's body in an open file, which any thread can read. */
export interface BodyFile {
  descriptor: number;
  size: number;
}

/**
 * Handles npm's `PUT` of a package, which publishes or deprecates. Returns undefined for a
 * deprecation.
 */
export async function handlePackagePut(
  database: Database,
  { name, user, isPublishOnly }: { name: string; user: string; isPublishOnly: boolean },
  file: BodyFile,
  maxBytes: number,
) {
  const putRequest = readPutBody(file, maxBytes);
  if ('notices' in putRequest) {
    if (isPublishOnly)
      throw createForbiddenError(PUBLISH_ONLY_MESSAGE, 'Deprecate with a different token.');
    await deprecateVersions(
      database,
      { name, user, baseRevision: putRequest.baseRevision },
      putRequest.notices,
    );
    return undefined;
  }
  const { version, tarball, tags, access } = putRequest;
  // Fails early, before the tarball is unpacked. The transaction repeats this check under the lock.
  const record = await assertCanPublish(database, { name, version }, { user, access });
  if (isPublishOnly && record?.restricted && access === 'public') {
    throw createForbiddenError(
      PUBLISH_ONLY_MESSAGE,
      'Make the package public with a different token.',
    );
  }
  const release = prepareRelease(tarball, { expected: { name, version } });
  const submission = await database.write((writer) =>
    acceptRelease(writer, release, { user, tags, access }),
  );
  return { version: release.version, integrity: release.integrity, submission };
}

/**
 * A separate function, so that the large body can be garbage-collected before the tarball is
 * unpacked.
 */
function readPutBody({ descriptor, size }: BodyFile, maxBytes: number) {
  const bytes = Buffer.allocUnsafe(size);
  const body = parseJsonBody(bytes.subarray(0, readSync(descriptor, bytes, 0, size, 0)));
  if (isUpload(body)) return readUpload(body, maxBytes);
  return { notices: readDeprecations(body), baseRevision: getStringField(body, '_rev') };
}

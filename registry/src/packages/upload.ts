import {
  computeDigest,
  getField,
  getStringField,
  isRecord,
  SkillyardError,
} from '@skillyard/core/base';
import { type AccessLevel, parseAccessLevel } from './access-level.ts';
import { requireTagName } from './changes.ts';
import { createBadRequestError, createTooLargeError } from './records.ts';

const PUBLISH_HINT = 'Publish with `skillyard publish`, `npm publish` or `pnpm publish`.';

export interface Upload {
  version: string;
  tags: string[];
  access: AccessLevel | undefined;
  tarball: Buffer;
}

function getFieldEntries(body: unknown, key: string): Array<[string, unknown]> {
  const value = getField(body, key);
  return isRecord(value) ? Object.entries(value) : [];
}

/** npm uses the same route to publish and to deprecate. Only a publish has an attachment. */
export function isUpload(body: unknown): boolean {
  return getFieldEntries(body, '_attachments').length > 0;
}

/**
 * Reads the body of a publish. Only the digests of its manifest are used; all other metadata comes
 * from the package.json in the tarball.
 */
export function readUpload(body: unknown, maxBytes: number): Upload {
  const [versionEntry, ...extraVersions] = getFieldEntries(body, 'versions');
  const files = getFieldEntries(body, '_attachments');
  if (files.some(([name]) => name.endsWith('.sigstore'))) {
    throw new SkillyardError('not-supported', 'This registry cannot verify or serve provenance.', {
      hint: 'Nothing was stored. To publish without it, pass --no-provenance.',
    });
  }
  const data = getStringField(files[0]?.[1], 'data');
  if (!versionEntry || extraVersions.length > 0 || files.length !== 1 || !data) {
    throw createBadRequestError(
      'A publish request must contain exactly one version and its tarball.',
      PUBLISH_HINT,
    );
  }
  const [version, manifest] = versionEntry;
  const tarball = Buffer.from(data, 'base64');
  if (tarball.length > maxBytes) throw createTooLargeError('The tarball', maxBytes);
  if (tarball[0] !== 0x1f || tarball[1] !== 0x8b) {
    throw createBadRequestError('The tarball is not a gzipped archive.', PUBLISH_HINT);
  }
  requireDigests(tarball, getField(manifest, 'dist'));
  const tags = getFieldEntries(body, 'dist-tags').map(([tag, target]) => {
    requireTagName(tag);
    if (target === version) return tag;
    throw createBadRequestError(
      `The tag "${tag}" points to a version other than ${version}.`,
      PUBLISH_HINT,
    );
  });
  const level = getField(body, 'access');
  const access = level ? parseAccessLevel(level) : undefined;
  return { version, tarball, access, tags: tags.length > 0 ? tags : ['latest'] };
}

function requireDigests(tarball: Buffer, dist: unknown): void {
  const shasum = getStringField(dist, 'shasum');
  const expectedDigests = [
    ...(getStringField(dist, 'integrity')?.split(/\s+/, 4) ?? []),
    shasum ? `sha1-${Buffer.from(shasum, 'hex').toString('base64')}` : '',
  ];
  for (const expectedDigest of expectedDigests.filter(Boolean)) {
    const algorithm = /^sha(?:1|256|384|512)(?=-)/.exec(expectedDigest)?.[0];
    if (algorithm && expectedDigest === computeDigest([tarball], algorithm)) continue;
    throw createBadRequestError(
      'The tarball does not match the digest that came with it.',
      'Publish again.',
    );
  }
}

/** The `deprecated` messages in a document that a client has edited and sent back. */
export function readDeprecations(body: unknown): Map<string, string> {
  const notices = getFieldEntries(body, 'versions').flatMap(([version, manifest]) => {
    const notice = getStringField(manifest, 'deprecated');
    return notice === undefined ? [] : [[version, notice] as const];
  });
  if (notices.length > 0) return new Map(notices);
  throw createBadRequestError(
    'The request contains neither a tarball nor a deprecation.',
    PUBLISH_HINT,
  );
}

import ssri from 'ssri';
import { getOwnProperty, getStringField, isRecord } from '../base/collections.ts';
import { SkillyardError } from '../base/errors.ts';

/** The algorithms allowed in a lockfile, strongest first. */
const ALGORITHMS = ['sha512', 'sha384', 'sha256', 'sha1'];

export interface VersionDocument {
  version: string;
  deprecated?: string;
  dist?: { tarball?: string; integrity?: string; shasum?: string };
}

/** A registry's metadata for a package. The abbreviated form has `modified` instead of `time`. */
export interface PackageDocument {
  name: string;
  'dist-tags'?: Record<string, string>;
  versions?: Record<string, VersionDocument>;
  modified?: string;
  time?: Record<string, string>;
  /** A Skillyard registry's record of its withdrawn versions. */
  withdrawn?: Record<string, unknown>;
}

export function findWithdrawal({ withdrawn }: PackageDocument, version: string) {
  const record = getOwnProperty(withdrawn, version);
  if (!isRecord(record)) return undefined;
  return {
    reason: getStringField(record, 'reason')?.slice(0, 2000),
    time: getStringField(record, 'time'),
  };
}

/** Lists the registry's digests for `version`, strongest first. */
export function listDigests({ versions }: PackageDocument, version: string): string[] {
  const { integrity, shasum } = getOwnProperty(versions, version)?.dist ?? {};
  const sha1 = typeof shasum === 'string' ? ssri.fromHex(shasum, 'sha1') : undefined;
  const hashes = ssri.parse(`${integrity} ${sha1}`);
  const digests = ALGORITHMS.flatMap((algorithm) => hashes?.[algorithm] ?? []);
  // ssri accepts any string as a digest. Re-encoding guarantees base64, which the lockfile
  // requires.
  return digests.flatMap(({ algorithm, digest }) => {
    const hex = Buffer.from(digest, 'base64').toString('hex');
    return ssri.fromHex(hex, algorithm)?.toString() ?? [];
  });
}

export function getVersionIntegrity(document: PackageDocument, version: string): string {
  const [strongest] = listDigests(document, version);
  if (strongest) return strongest;
  throw createBadDocumentError(document, version, 'integrity hash');
}

export function getTarballUrl(document: PackageDocument, version: string): string {
  const url = getOwnProperty(document.versions, version)?.dist?.tarball;
  if (typeof url === 'string' && /^https?:\/\//.test(url)) return url;
  throw createBadDocumentError(document, version, 'tarball URL');
}

function createBadDocumentError({ name }: PackageDocument, version: string, missingField: string) {
  const message = `The registry gives no ${missingField} for ${name}@${version}.`;
  return new SkillyardError('registry-error', message, {
    hint: "Report this to the registry's operator.",
  });
}

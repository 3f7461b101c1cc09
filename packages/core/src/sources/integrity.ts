import ssri from 'ssri';
import { type Blob, computeDigest } from '../base/files/blob.ts';
import { createIntegrityMismatchError } from './integrity-error.ts';

export function getIntegrityAlgorithm(integrity: string): string {
  return ssri.parse(integrity, { single: true }).algorithm;
}

export function hasIntegrity(blob: Blob, expected: string): boolean {
  return computeDigest(blob.chunks(), getIntegrityAlgorithm(expected)) === expected;
}

/** Throws if the digest of `blob` is not `expected`, which is in Subresource Integrity format. */
export function verifyIntegrity(blob: Blob, expected: string, subject: string): void {
  const actual = computeDigest(blob.chunks(), getIntegrityAlgorithm(expected));
  if (actual !== expected) throw createIntegrityMismatchError(subject, expected, actual);
}

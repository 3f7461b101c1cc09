import { SkillyardError } from '../base/errors.ts';

/** Separate from `verifyIntegrity`, so that a restore from the cache does not load ssri. */
export function createIntegrityMismatchError(subject: string, expected: string, actual: string) {
  return new SkillyardError('integrity-mismatch', `${subject} fails its integrity check.`, {
    details: [`expected ${expected}`, `received ${actual}`],
    hint: 'None of its content was used. If its source was changed on purpose, `skillyard add` it again.',
  });
}

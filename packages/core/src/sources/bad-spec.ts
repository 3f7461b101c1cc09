import { SkillyardError } from '../base/errors.ts';

export function createBadSpecError(
  text: string,
  problem = 'is not a package, a range or a source',
  hint = 'Use name, name@range, owner/repo, a git URL, ./folder, ./file.tgz, dep:name or the URL of a site with a skills index.',
): SkillyardError {
  // Malformed input may contain a password that no URL parser would find.
  const maskedText = text.replace(/(:\/\/).*@/s, '$1***@').replace(/\?.*/s, '?***');
  return new SkillyardError('bad-spec', `"${maskedText}" ${problem}.`, { hint });
}

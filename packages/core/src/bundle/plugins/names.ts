import { computeShortHash } from '../../base/files/blob.ts';
import { isReservedPath } from '../../base/files/paths.ts';

const MAX_NAME_LENGTH = 64;

/**
 * Converts `rawName` to ASCII letters, digits, `-` and `_`, which is safe as a file name on every
 * platform and as a key in every agent's settings. A digest is appended if the conversion would
 * lose too much.
 */
export function toSafeName(rawName: string): string {
  const unaccented = rawName.normalize('NFKD').replace(/\p{M}/gu, '');
  const name = unaccented
    .split(/[^\w-]+/)
    .filter(Boolean)
    .join('-')
    .replace(/^[-_]+/, '');
  const hasNonAsciiLetters = /[^\P{L}a-zA-Z]/u.test(unaccented);
  if (
    name &&
    name.length <= MAX_NAME_LENGTH &&
    !hasNonAsciiLetters &&
    !isReservedPath(name, 'win32')
  ) {
    return name;
  }
  return [name.slice(0, MAX_NAME_LENGTH - 9), computeShortHash(rawName, 8)]
    .filter(Boolean)
    .join('-');
}

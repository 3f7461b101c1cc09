const UNPINNED_NAMES = new Set([
  '.git',
  '.skillyard',
  'node_modules',
  '__pycache__',
  '.DS_Store',
  'Thumbs.db',
]);

const SYSTEM_FILE_PATTERN =
  /^(?:\._.*|\.AppleDouble|\.DS_Store|__MACOSX|Icon\r|desktop\.ini|(?:eh)?thumbs\.db|.*:Zone\.Identifier)$/i;

/** Whether `name` is a metadata file of macOS or Windows, such as the AppleDouble file `._SKILL.md`. */
export function isSystemFile(name: string): boolean {
  return SYSTEM_FILE_PATTERN.test(name);
}

/** Whether a directory source omits `name`. The hashes in lockfiles depend on exactly these names. */
export function isNeverPinned(name: string): boolean {
  return UNPINNED_NAMES.has(name);
}

/** Whether `name` is created by a tool or a file manager, and so belongs to no skill. */
export function isIgnoredFileName(name: string): boolean {
  return isNeverPinned(name) || isSystemFile(name);
}

import { type Blob, readBlob } from '../../base/files/blob.ts';
import { limits } from '../../base/limits.ts';

const JAVASCRIPT_FILE_PATTERN = /\.[cm]?[jt]s$/i;
const MODULE_PATH = /import\.meta\.(?:url|filename)|__filename/;
const SCRIPT_ARGUMENT =
  /argv\s*(?:\[\s*1\s*\]|\.at\(1\))|\[\s*\w*\s*,\s*\w+[^\]\n]{0,80}\]\s*=\s*process\.argv\b(?!\.)/;
const RESOLVED_ARGUMENT = /realpath\w*(?:\.native)?\([\w.( ]{0,40}argv\s*\[\s*1\s*\]/;
const MAIN_MODULE_PACKAGE = /['"](?:es-main|is-main|is-es-main)['"]/;

export function isJavaScript(path: string): boolean {
  return JAVASCRIPT_FILE_PATTERN.test(path);
}

/**
 * Whether a script compares `argv[1]` with its module path. Node resolves symlinks only in the
 * module path, so when run through a symlink the script behaves as if imported, and does nothing.
 */
export function failsThroughSymlink(path: string, file: Blob): boolean {
  if (!isJavaScript(path) || file.size > limits.skillFile.max) return false;
  const text = readBlob(file).toString('latin1');
  if (MAIN_MODULE_PACKAGE.test(text)) return true;
  return MODULE_PATH.test(text) && SCRIPT_ARGUMENT.test(text) && !RESOLVED_ARGUMENT.test(text);
}

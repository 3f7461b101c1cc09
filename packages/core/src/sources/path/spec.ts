import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { tryStat } from '../../base/files/disk.ts';
import { toPortablePath } from '../../base/files/paths.ts';
import { createLocalLocation } from '../../model/policy/patterns.ts';
import { createBadSpecError } from '../bad-spec.ts';
import type { Spec, SpecSyntax } from '../source.ts';

export type PathSpec = Spec & { path: string };

export const ARCHIVE_EXTENSION = /\.(?:tgz|tar\.gz|tar|zip)$/i;
const PATH_PREFIX = /^(?:file:|\.{1,2}(?:[/\\]|$)|[/\\]|[a-z]:[/\\])/i;

/** The syntax of a directory or an archive on disk. */
export const pathSyntax: SpecSyntax<PathSpec> = {
  schemes: ['file'],
  parse(text) {
    if (!PATH_PREFIX.test(text)) return undefined;
    if (/\p{Cc}/u.test(text)) throw createBadSpecError(text);
    const location = createLocalLocation(parseLocalPath(text));
    const { path } = location;
    const spec = { text, origin: `file:${path}`, location, path };
    return ARCHIVE_EXTENSION.test(path)
      ? { ...spec, kind: 'tarball', verifiesIntegrity: true }
      : { ...spec, kind: 'folder', directoryPath: path, isLive: true, isRepository: true };
  },
  normalizeArgument(text, cwd, root) {
    // `tools/kit` could be a GitHub repository, but an existing directory takes precedence.
    const isOnDisk = text.includes('/') && tryStat(resolve(cwd, text))?.isDirectory();
    const isPath =
      PATH_PREFIX.test(text) || isOnDisk || (ARCHIVE_EXTENSION.test(text) && !text.includes(':'));
    return isPath ? `file:${rebasePath(parseLocalPath(text), cwd, root)}` : undefined;
  },
  formatArgument: ({ path }, toCwdPath) => `file:${toCwdPath(path)}`,
};

/** Converts `path`, relative to the directory `from`, to a portable path relative to `to`. */
export function rebasePath(path: string, from: string, to: string): string {
  return toPortablePath(to, resolve(from, path)) || '.';
}

/** Extracts the path from `./kit`, `file:kit` or a file URL. */
function parseLocalPath(text: string): string {
  try {
    const path = /^file:\/\//i.test(text) ? fileURLToPath(text) : text.replace(/^file:/i, '');
    return path.replaceAll('\\', '/');
  } catch {
    throw createBadSpecError(text, 'is not a file URL');
  }
}

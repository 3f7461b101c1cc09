import { sortBy } from '../base/collections.ts';
import { computeDigest, readBlob } from '../base/files/blob.ts';
import { findPathViolation } from '../base/files/paths.ts';
import type { FileTree } from '../base/files/tree.ts';
import type { Manifest } from './manifest-schema.ts';

/**
 * The project directory that contains, for each vendored plugin, the files that its components run
 * or reference.
 */
export const VENDORED_PLUGINS_DIRECTORY = '.agents/skillyard';
/**
 * The file in a vendored plugin's directory with its `ComponentSummary` list, so that no command needs
 * its source.
 */
export const COMPONENT_LIST_FILE = 'parts.json';

/** A file or a directory that Skillyard wrote to the repository for git to track. */
export interface VendoredPath {
  /** The source extension, or the directory of the local skill that the path copies. */
  from: string;
  /** The skill's name in that extension. */
  skill?: string | undefined;
  hash: string;
}

/**
 * The lockfile's record of a project's vendored files. A path is managed only while its bytes match
 * its hash.
 */
export interface Vendored {
  /** By extension, a hash of all the inputs of its files. */
  sources: Record<string, string>;
  /** By portable path relative to the project root. */
  paths: Record<string, VendoredPath>;
  /** The manifest's entries that declare component targets, which a later install may have to empty. */
  agents?: Manifest['agents'];
}

/**
 * A lockfile comes from a clone, so it must not cause git's files, the store or a top-level
 * directory to be replaced.
 */
export function isValidVendoredPath(path: string): boolean {
  return (
    path.includes('/') &&
    !findPathViolation(path) &&
    !/(?:^|\/)\.(?:git|skillyard)(?:\/|$)/i.test(path)
  );
}

export function getVendoredPluginDirectory(extension: string): string {
  return `${VENDORED_PLUGINS_DIRECTORY}/${extension.replace('/', '+')}`;
}

/**
 * Like a content hash, but identical in every checkout, although git may change line endings and
 * drop executable bits. A single file is a tree with the path `''`.
 */
export function computeVendoredHash(files: FileTree): string {
  const lines = sortBy(files, ([path]) => path).map(([path, file]) => {
    const bytes = readBlob(file);
    const isCrlfText = bytes.includes('\r\n') && !bytes.includes(0);
    const content = isCrlfText
      ? Buffer.from(bytes.toString('latin1').replace(/\r+\n/g, '\n'), 'latin1')
      : bytes;
    return `${file.violation ?? computeDigest([content])} ${path}\n`;
  });
  return computeDigest(lines);
}

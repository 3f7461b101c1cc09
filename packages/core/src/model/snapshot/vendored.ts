import type { Vendored, VendoredPath } from '../vendored.ts';

/** A project's vendored files, as its lockfile lists them. */
export interface VendoredFiles {
  sources: Vendored['sources'];
  agents?: Vendored['agents'];
  /** By real path. */
  paths: ReadonlyMap<string, VendoredPath>;
  /** Whether the lockfile has conflict markers, in which case `paths` covers both sides. */
  isMerging: boolean;
  /** The paths at which git merged generated versions, with no user content. */
  mergeResults: ReadonlySet<string>;
  /** Whether `paths` differs from the lockfile's list, which `install` corrects. */
  isListOutdated: boolean;
  /** Returns the current content of one of `paths`. Each path is read once. */
  getContent(path: string): VendoredContent | undefined;
}

/** The current content of a vendored path. */
export interface VendoredContent {
  /** Hashes with and without the lockfiles that a package manager may have written there. */
  hashes: string[];
  /** The relative paths of packages and caches. */
  generated: string[];
  /** The relative paths of the git-ignored files, if the content differs from the lockfile. */
  ignoredFiles?: string[];
}

export function isEditedCopy(
  { hash }: VendoredPath,
  content: VendoredContent | undefined,
): boolean {
  return content !== undefined && !content.hashes.includes(hash);
}

export function listEditedPaths(vendored: VendoredFiles | undefined): string[] {
  return [...(vendored?.paths ?? [])].flatMap(([path, entry]) =>
    isEditedCopy(entry, vendored?.getContent(path)) ? path : [],
  );
}

/** Lists the vendored paths to which the user added no git-ignored file. */
export function listPathsWithoutIgnoredFiles(vendored: VendoredFiles | undefined): string[] {
  return [...(vendored?.paths.keys() ?? [])].filter(
    (path) => !vendored?.getContent(path)?.ignoredFiles,
  );
}

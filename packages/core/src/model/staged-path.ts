/** A change to an unmanaged file or directory, whose new content is in the stage. */
export interface StagedPath {
  /** Symlinks in its ancestors are resolved; it may be a symlink itself. */
  path: string;
  /** The path of the new content. Null if `path` is to be removed. */
  staged: string | null;
  /** The hash of the new content, with which `undo` detects a later edit. */
  content: string;
  /** The fingerprint of `path` when the new content was created. */
  fingerprint: string;
  /** Whether `path` contains a git repository, which `content` does not cover. */
  containsRepository: boolean;
  /** Applied before the manifest, because the manifest will record that the path exists. */
  precedesManifest?: boolean | undefined;
  /** Whether the new content includes user files that git should ignore. */
  hasIgnoredFiles?: boolean | undefined;
  /** The user's git-ignored files under `path` that the new content lacks. */
  discardedFiles?: string[];
}

/** The fields that a reader needs to compute a directory's content after the change. */
export type PendingPath = Pick<StagedPath, 'path' | 'staged'>;

/**
 * Returns `paths` with a removal for each of the orphaned files, which do not belong to the user's
 * skills.
 */
export function withRemovals(
  paths: readonly PendingPath[],
  orphanedFiles: readonly string[],
): readonly PendingPath[] {
  if (orphanedFiles.length === 0) return paths;
  return [...orphanedFiles.map((path) => ({ path, staged: null })), ...paths];
}

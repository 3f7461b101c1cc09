import type { Stats } from 'node:fs';
import type { FileTree } from '../../base/files/tree.ts';
import type { Layer } from '../layer.ts';
import type { Workspace } from './workspace.ts';

/** The git directories of one worktree. */
export interface GitDirectories {
  worktreeRoot: string;
  /** Contains this worktree's `HEAD`, index and merge state. */
  gitDirectory: string;
  /** Contains the files that all worktrees share, such as `info/exclude`. */
  commonDirectory: string;
  /** Empty for the main worktree. */
  worktreeName: string;
}

/** Memoized reads of single paths. */
export interface FileQueries {
  getLinkStats(path: string): Stats | undefined;
  /** Follows symlinks. Undefined unless `path` is a regular file. */
  readBytes(path: string): Buffer | undefined;
  readLinkTarget(path: string): string | undefined;
  listNames(directory: string): readonly string[];
}

/** The queries with which ignore files and git hooks are planned. */
export interface FileWorkspace extends Workspace, FileQueries {
  findGitDirectories(worktreeRoot: string): GitDirectories | undefined;
  /** Whether `path` is a placement or an unedited component. */
  isGenerated(path: string): boolean;
  isEntryWriteAllowed(layer: Layer, path: string): boolean;
  /** Lists the directories whose `.gitignore` can cover the entries of `directory`, best first. */
  listIgnoreDirectories(layer: Layer, directory: string): string[];
  /** Lists the existing directories that may contain a generated ignore file. */
  listIgnoreLocations(layer: Layer, skillsDirectories: readonly string[]): string[];
  /** Lists the vendored paths in `lockfileText`, or in the layer's lockfile if it is undefined. */
  listVendoredPaths(layer: Layer, lockfileText: string | undefined): string[];
  readVendoredFiles(directory: string): FileTree;
}

/** Undefined unless `path` itself, without following a symlink, is a regular file. */
export function readRegularFile({ getLinkStats, readBytes }: FileQueries, path: string) {
  return getLinkStats(path)?.isFile() ? readBytes(path) : undefined;
}

import { join } from 'node:path';
import type { Context } from '../../base/context.ts';
import { getErrorCode } from '../../base/errors.ts';
import { readText, tryLstat, tryStat } from '../../base/files/disk.ts';
import { isInside, listSelfAndAncestors, toPortablePath } from '../../base/files/paths.ts';
import { listWorkspaces } from '../node-workspaces.ts';

/** The directories that may contain a project's settings. All are empty if there is no project. */
export interface ProjectDirectories {
  /** The directory whose `.npmrc` npm reads: the workspace root, else the project's directory. */
  root: string | undefined;
  /** `root`, then the other directories from the working directory up to the repository's root. */
  all: string[];
  /** The working directory and all its ancestors, for the tools that search them. */
  ancestors: string[];
}

export function findProjectDirectories(
  { cwd, home, withoutHome }: Context,
  projectRoot: string | undefined,
): ProjectDirectories {
  if (!projectRoot) return { root: undefined, all: [], ancestors: [] };
  // Files in the home directory are read as user settings instead.
  const listSearchDirectories = (startDirectory: string) =>
    listSelfAndAncestors(startDirectory).filter(
      (directory) => directory !== (withoutHome?.userHome ?? home),
    );
  const findRoot = (startDirectory: string) =>
    findWorkspaceRoot(listSearchDirectories(startDirectory)) ?? startDirectory;
  function listUpToRoot(startDirectory: string): string[] {
    const directories = listSearchDirectories(startDirectory);
    const gitRoot = directories.find((directory) => tryLstat(join(directory, '.git')));
    const rootCandidates = [
      findRoot(startDirectory),
      gitRoot,
      directories.find(hasPackageJson),
      projectRoot,
    ];
    return directories.slice(
      0,
      directories.findLastIndex((directory) => rootCandidates.includes(directory)) + 1,
    );
  }
  const startDirectories = [
    ...new Set(isInside(projectRoot, cwd) ? [cwd, projectRoot] : [projectRoot, cwd]),
  ];
  const root = findRoot(projectRoot);
  return {
    root,
    all: [...new Set([root, ...startDirectories.flatMap(listUpToRoot)])],
    ancestors: [...new Set(startDirectories.flatMap(listSearchDirectories))],
  };
}

function hasPackageJson(directory: string): boolean {
  return tryStat(join(directory, 'package.json')) !== undefined;
}

/**
 * pnpm uses the nearest `pnpm-workspace.yaml`. npm uses a package that lists the nearest package as
 * a workspace.
 */
function findWorkspaceRoot(directories: readonly string[]): string | undefined {
  const member = directories.find(hasPackageJson);
  return directories.find(
    (directory) =>
      tryStat(join(directory, 'pnpm-workspace.yaml')) ||
      (member && directory !== member && hasWorkspaceMember(directory, member)),
  );
}

function hasWorkspaceMember(root: string, member: string): boolean {
  if (!readText(join(root, 'package.json'))?.includes('"workspaces"')) return false;
  try {
    return listWorkspaces(root).includes(toPortablePath(root, member));
  } catch (error) {
    // The file may have merge conflicts. Ignoring its settings could leak a private package name.
    if (getErrorCode(error) === 'bad-package') return true;
    throw error;
  }
}

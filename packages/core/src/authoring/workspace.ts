import { dirname, join } from 'node:path';
import semver from 'semver';
import { getStringField } from '../base/collections.ts';
import { tryOrUndefined } from '../base/errors.ts';
import { tryLstat } from '../base/files/disk.ts';
import { readJsonFile } from '../base/files/json-file.ts';
import { listWorkspaces } from '../network/node-workspaces.ts';

/** An npm, Yarn or pnpm workspace. */
export interface PackageWorkspace {
  root: string;
  /** The package directories, relative to `root`. */
  members: string[];
}

/** Finds the nearest workspace at `directory` or an ancestor, within its git repository. */
export function findWorkspace(directory: string): PackageWorkspace | undefined {
  const members = tryOrUndefined(() => listWorkspaces(directory));
  if (members?.some(Boolean)) return { root: directory, members };
  const isSearchBoundary = dirname(directory) === directory || tryLstat(join(directory, '.git'));
  return isSearchBoundary ? undefined : findWorkspace(dirname(directory));
}

/** Returns the version of each package in the workspace that contains `directory`. */
export function readWorkspaceVersions(directory: string): Map<string, string> {
  const { root = directory, members = [] } = findWorkspace(directory) ?? {};
  return new Map(
    ['', ...members].flatMap((member) => {
      const packageJson = readJsonFile(join(root, member, 'package.json'));
      const [name, version] = [
        getStringField(packageJson, 'name'),
        getStringField(packageJson, 'version'),
      ];
      return name && version ? [[name, version]] : [];
    }),
  );
}

/**
 * Converts a `workspace:` spec to the range that pnpm and Yarn publish. Returns undefined if the
 * package does not exist.
 */
export function toPublishedRange(
  name: string,
  spec: string,
  versions: Map<string, string>,
): string | undefined {
  const [, alias, range = ''] = /^workspace:(?:(@?[^@]+)@)?(.*)$/.exec(spec.trim()) ?? [];
  const version = versions.get(alias ?? name);
  if (!version) return undefined;
  const resolvedRange = /^[*^~]?$/.test(range) ? range.replace('*', '') + version : range;
  if (!semver.validRange(resolvedRange)) return undefined;
  return alias ? `npm:${alias}@${resolvedRange}` : resolvedRange;
}

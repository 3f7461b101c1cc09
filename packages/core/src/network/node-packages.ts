import { join } from 'node:path';
import { getField } from '../base/collections.ts';
import { readJsonFile } from '../base/files/json-file.ts';
import { isInside, listSelfAndAncestors, toPortablePath } from '../base/files/paths.ts';

export const DEPENDENCY_KEYS = [
  'dependencies',
  'devDependencies',
  'optionalDependencies',
  'peerDependencies',
];

/** Whether the package in `directory` lists `name` as a dependency of any kind. */
export function dependsOn(directory: string, name: string): boolean {
  const packageJson = readJsonFile(join(directory, 'package.json'));
  return DEPENDENCY_KEYS.some((key) => typeof getField(packageJson[key], name) === 'string');
}

/** The nearest package from `cwd` up to, but not including, `root` that depends on `name`. */
export function findNearestDependent(name: string, cwd: string, root: string): string | undefined {
  const dependent = listSelfAndAncestors(cwd).find(
    (directory) => directory !== root && isInside(root, directory) && dependsOn(directory, name),
  );
  return dependent && toPortablePath(root, dependent);
}

import { join } from 'node:path';

import { SkillyardError } from '../../base/errors.ts';
import { resolveRealPath, tryStat } from '../../base/files/disk.ts';
import { readJsonFile } from '../../base/files/json-file.ts';
import { listSelfAndAncestors } from '../../base/files/paths.ts';
import type { FileTree } from '../../base/files/tree.ts';
import { dependsOn } from '../../network/node-packages.ts';
import { describePackage } from '../naming.ts';
import { readLocalDirectory } from '../path/local-directory.ts';
import type { Fetcher, Session } from '../source.ts';
import type { DepSpec } from './spec.ts';

export const fetcher: Fetcher<DepSpec> = {
  async resolve({ spec }, session) {
    const tree = await readDependency(spec, session);
    const { version } = describePackage(tree, spec.dependencyName);
    return { name: spec.dependencyName, version, getFiles: async () => tree };
  },
  fetch: (spec, _pin, session) => readDependency(spec, session),
  needsCredentials: async (spec, session) =>
    (await import('../npm/anonymous-access.ts')).isPrivatePackage(spec.dependencyName, session),
};

async function readDependency(spec: DepSpec, session: Session): Promise<FileTree> {
  const { root } = session;
  const name = spec.dependencyName;
  const copies = (await listDependents(spec, root)).flatMap((dependent) => {
    const directory = findInstalledPackage(name, join(root, dependent));
    if (!directory) return [];
    return { dependent, directory, version: readJsonFile(join(directory, 'package.json')).version };
  });
  const [first] = copies;
  if (!first) {
    throw new SkillyardError('dependency-missing', `${name} is not in node_modules.`, {
      hint: "Install the project's dependencies first, as with `npm install` or `pnpm install`.",
    });
  }
  if (copies.some(({ version }) => version !== first.version)) {
    throw new SkillyardError(
      'ambiguous-dependency',
      `Workspaces use several versions of ${name}.`,
      {
        details: copies.map(({ dependent, version }) => `${dependent}: ${version}`),
        hint: `Choose one: skillyard add "dep:${name}#${first.dependent}"`,
      },
    );
  }
  return readLocalDirectory(first.directory, session);
}

/** Lists the packages whose copy is used: the one in the spec, else the root, else the workspaces. */
async function listDependents(
  { dependencyName, dependent }: DepSpec,
  root: string,
): Promise<string[]> {
  if (dependsOn(join(root, dependent ?? ''), dependencyName)) return [dependent ?? '.'];
  const workspaces = dependent
    ? []
    : (await import('../../network/node-workspaces.ts')).listWorkspaces(root);
  const dependents = workspaces.filter((directory) =>
    dependsOn(join(root, directory), dependencyName),
  );
  if (dependents.length > 0) return dependents;
  const subject = dependent ? `${dependent}/package.json` : 'The project';
  throw new SkillyardError('not-a-dependency', `${subject} does not depend on ${dependencyName}.`, {
    hint: `Add it with your package manager, or install only its skills: skillyard add ${dependencyName}`,
  });
}

/** Searches ancestor directories as Node does, and follows pnpm's symlinks. */
function findInstalledPackage(name: string, startDirectory: string): string | undefined {
  const copy = listSelfAndAncestors(startDirectory)
    .map((directory) => join(directory, 'node_modules', name))
    .find((path) => tryStat(join(path, 'package.json')));
  return copy && resolveRealPath(copy);
}

import { basename, resolve } from 'node:path';
import { SkillyardError } from '../../base/errors.ts';
import { resolveRealPath, tryStat } from '../../base/files/disk.ts';
import { isInside, toPortablePath } from '../../base/files/paths.ts';
import type { FileTree } from '../../base/files/tree.ts';
import { describePackage } from '../naming.ts';
import type { Fetcher, Session } from '../source.ts';
import { readLocalDirectory } from './local-directory.ts';
import type { PathSpec } from './spec.ts';

/** The paths that an install writes into a project: the manifest, the lockfile and agent files. */
const INSTALL_OUTPUT = /^(?:skillyard\.(?:json|ya?ml|lock)$|\.geminiignore$|\.[^/]+\/skills\/)/;

export const fetcher: Fetcher<PathSpec> = {
  async resolve({ spec }, session) {
    const tree = readSourceDirectory(spec, session);
    const name = basename(resolve(session.root, spec.path));
    return { ...describePackage(tree, name), getFiles: async () => tree };
  },
  fetch: async (spec, _pin, session) => readSourceDirectory(spec, session),
};

function readSourceDirectory({ path }: PathSpec, session: Session): FileTree {
  const { root } = session;
  const directory = resolveRealPath(resolve(root, path));
  const stats = tryStat(directory);
  if (!stats?.isDirectory()) {
    throw new SkillyardError('not-found', `There is no directory at ${directory}.`, {
      hint: stats
        ? 'Specify the directory that contains this file. An archive ends in .tgz, .tar.gz, .tar or .zip.'
        : 'Check the path. A team needs the directory in its repository.',
    });
  }
  const tree = readLocalDirectory(directory, session);
  if (!isInside(directory, root)) return tree;
  // An extension that contains the project would otherwise include each install's output.
  const prefix = directory === root ? '' : `${toPortablePath(directory, root)}/`;
  const isInstallOutput = (file: string) =>
    file.startsWith(prefix) && INSTALL_OUTPUT.test(file.slice(prefix.length));
  return new Map([...tree].filter(([file]) => !isInstallOutput(file)));
}

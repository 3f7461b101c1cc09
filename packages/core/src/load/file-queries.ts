import { readFileSync } from 'node:fs';
import { memoize } from '../base/collections.ts';
import type { Context } from '../base/context.ts';
import {
  ignoreNotFound,
  listDirectoryNames,
  readLinkTarget,
  tryLstat,
  tryStat,
} from '../base/files/disk.ts';
import type { FileQueries, FileWorkspace } from '../model/snapshot/files.ts';
import { isGenerated } from './components/files.ts';
import { findGitDirectories } from './git-directories.ts';
import { listIgnoreDirectories, listIgnoreLocations } from './ignore-files.ts';
import { openWorkspace } from './queries.ts';
import { readLockfile } from './records.ts';
import { readVendored, readVendoredTree } from './vendored.ts';
import { isEntryWriteAllowed } from './write-boundary.ts';

export function openFileQueries(): FileQueries {
  return {
    getLinkStats: memoize(tryLstat),
    readBytes: memoize((path) =>
      tryStat(path)?.isFile() ? ignoreNotFound(() => readFileSync(path)) : undefined,
    ),
    readLinkTarget: memoize(readLinkTarget),
    listNames: memoize(listDirectoryNames),
  };
}

export function openFileWorkspace(context: Context): FileWorkspace {
  return {
    ...openWorkspace(context),
    ...openFileQueries(),
    findGitDirectories: memoize(findGitDirectories),
    isGenerated,
    isEntryWriteAllowed,
    listIgnoreDirectories,
    listIgnoreLocations: (layer, directories) => listIgnoreLocations(context, layer, directories),
    listVendoredPaths(layer, text) {
      const lockfile = readLockfile(layer.root);
      return [
        ...(readVendored(layer, { ...lockfile, text: text ?? lockfile.text })?.paths.keys() ?? []),
      ];
    },
    readVendoredFiles: (directory) => readVendoredTree(directory).files,
  };
}

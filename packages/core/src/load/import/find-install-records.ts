import { listSkillRoots } from '../../agents/directories.ts';
import type { Context } from '../../base/context.ts';
import { listDirectoryNames, resolveRealPath } from '../../base/files/disk.ts';
import { joinPath } from '../../base/files/paths.ts';
import { isGlobal, isWriteAllowed } from '../../model/layer.ts';
import { normalizeName } from '../../model/skill-name.ts';
import type { LayerSnapshot } from '../../model/snapshot/layer.ts';
import { readDirectoryEntry, UNMANAGED_ENTRY } from '../directory-entries.ts';
import { readAgentPackageRecords } from './agent-packages.ts';
import type { InstallRecord } from './install-record.ts';
import { readSkillsLockRecords } from './skills-lock.ts';
import { findSkillsNpmRecords } from './skills-npm.ts';

/** Finds the records of everything that other tools have installed in a layer. */
export function findInstallRecords(
  context: Context,
  { layer, manifest, vendored }: LayerSnapshot,
): InstallRecord[] {
  const roots = new Set(
    listSkillRoots(layer, manifest, context).map((root) => resolveRealPath(root)),
  );
  const entries = [...roots]
    .filter((root) => isWriteAllowed(layer, root))
    .flatMap((root) =>
      listDirectoryNames(root).map((name) => ({ name, path: joinPath(root, name) })),
    )
    .filter(
      ({ name, path }) =>
        !name.startsWith('.') &&
        !vendored?.paths.has(path) &&
        readDirectoryEntry(path) === UNMANAGED_ENTRY,
    );
  const pathsByName = new Map(
    [...Map.groupBy(entries, ({ name }) => normalizeName(name))].map(([name, group]) => [
      name,
      group.map(({ path }) => path),
    ]),
  );
  return [
    ...readSkillsLockRecords(layer, context, pathsByName),
    ...(isGlobal(layer) ? [] : findSkillsNpmRecords(layer.root, [...pathsByName.values()].flat())),
    ...readAgentPackageRecords(layer, context),
  ];
}

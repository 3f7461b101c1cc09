import {
  type ChangeOptions,
  type ChangeReport,
  type ConflictResolution,
  findItemId,
  listCatalogIds,
  listComponentConflicts,
  listSkillConflicts,
  resolveConflict,
} from '@skillyard/core/commands';
import { memoizeByObject, type Snapshot } from '@skillyard/core/runtime';

/**
 * A resolution as a client sends it. `forget` has no candidate that implies a manifest, so it
 * specifies one.
 */
export type ResolutionRequest =
  | Exclude<ConflictResolution, { forget: true }>
  | ({ forget: true } & Pick<ChangeOptions, 'global' | 'local'>);

/** Lists skill conflicts, then component conflicts. */
export const listAllConflicts = memoizeByObject(
  ({ catalog, isEnabled, enabledStates }: Snapshot) => [
    ...listSkillConflicts(catalog, isEnabled),
    ...listComponentConflicts(catalog, enabledStates),
  ],
);

/** Finds the candidate that `resolution` names. */
export function findCandidate(
  snapshot: Snapshot,
  name: string,
  resolution: Exclude<ConflictResolution, { forget: true }>,
) {
  const id = findItemId(name, listCatalogIds(snapshot.catalog));
  const origin = 'use' in resolution ? resolution.use : resolution.from;
  return listAllConflicts(snapshot)
    .find((conflict) => conflict.name === id)
    ?.rivals.find((candidate) => candidate.origin === origin);
}

/** Selects the manifest that declares the candidate: the project's, the local or the global one. */
function selectTargetManifest(
  snapshot: Snapshot,
  name: string,
  resolution: ResolutionRequest,
): ChangeOptions {
  if (!snapshot.catalog.project) return { global: true };
  if ('forget' in resolution) return { global: resolution.global, local: resolution.local };
  const candidate = findCandidate(snapshot, name, resolution);
  // A personal directory is renamed in the project scope, so that the project's symlinks are also
  // updated.
  const global = candidate?.isGlobal && !(candidate.scope === 'global' && 'as' in resolution);
  return { global, local: candidate?.installedIn === 'local' };
}

export function applyResolution(
  snapshot: Snapshot,
  name: string,
  resolution: ResolutionRequest,
  options: Pick<ChangeOptions, 'dryRun'> = {},
): Promise<ChangeReport> {
  const manifestOptions = selectTargetManifest(snapshot, name, resolution);
  return resolveConflict(snapshot.catalog.context, name, resolution, {
    ...options,
    ...manifestOptions,
  });
}

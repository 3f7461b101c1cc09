import { dirname } from 'node:path';
import { isGlobal } from '../model/layer.ts';
import type { LayerPlan } from '../model/plan.ts';
import type { ActualLayer } from '../model/snapshot/layer.ts';
import { getCopyPath, type InstalledExtension } from '../model/state.ts';
import type { DesiredLayer } from './plan.ts';

/** The inputs of a plan that are known only from ctime or the state file, and must be verified. */
export interface Unverified {
  /** The directories of new agent copies, in which git may track files. */
  copyDirectories: string[];
  /** The reused copies whose index may differ from their pin. */
  extensions: InstalledExtension[];
  /** Whether files that git tracks in the store would change the plan. */
  dependsOnTrackedStore: boolean;
  /** The directories that will be replaced or removed, and are not hashed yet. */
  unhashedDirectories: string[];
}

export function findUnverified(
  actual: ActualLayer,
  { edits }: DesiredLayer,
  plan: LayerPlan,
): Unverified {
  const { layer, isVerified, drift } = actual;
  const writtenCopies = new Set(plan.newCopies.map(({ extension }) => extension.copy));
  const hasEdits = drift
    .values()
    .some(({ edited, generated }) => edited.size + generated.length > 0);
  const outgoingPaths = edits.shouldResetAll
    ? [...drift.keys()]
    : [...plan.preconditions.copies, ...plan.placements.removedCopies].map(({ path }) => path);
  return {
    copyDirectories: isGlobal(layer)
      ? []
      : [
          ...new Set(
            plan.operations.flatMap(({ type, path }) =>
              type === 'copy-skill' ? dirname(path) : [],
            ),
          ),
        ],
    extensions: plan.state.extensions.filter(
      ({ copy }) =>
        !writtenCopies.has(copy) &&
        (!isVerified || drift.get(getCopyPath(layer, copy))?.isIndexMismatched),
    ),
    dependsOnTrackedStore: !isGlobal(layer) && (!isVerified || hasEdits || writtenCopies.size > 0),
    unhashedDirectories: outgoingPaths.filter((path) => !actual.fingerprints.has(path)),
  };
}

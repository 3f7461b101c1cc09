import type { Context } from '../base/context.ts';
import { SkillyardError, tryCatch } from '../base/errors.ts';
import { planWithPackages } from '../install/apply-request.ts';
import { applyChange, withChange } from '../install/change.ts';
import { withLocalExtensions } from '../install/local.ts';
import type { Change } from '../install/open.ts';
import {
  assertLockfileInSync,
  type ChangeRequest,
  LOCAL_SOURCE_CHANGED,
  type SolvedRequest,
  solveRequest,
} from '../install/request.ts';
import { resolveTargetLayer } from '../load/find-project.ts';
import { listAncestorLayers } from '../load/nesting.ts';
import { findPackages } from '../load/packages.ts';
import { getLockedPins, loadLayer } from '../load/workspace.ts';
import type { ChangeReport } from '../model/api/changes.ts';
import type { InstallOptions } from '../model/api/options.ts';
import type { Layer } from '../model/layer.ts';
import { findChangedLocalSources } from '../solve/local-sources.ts';
import { findLockfileViolations } from '../solve/lockfile-violations.ts';
import { solveConfirmingMissingSkills } from './missing-skills.ts';
import { findOutOfSyncFiles } from './status.ts';

/**
 * Installs the lockfile's pins, and pins the manifest's remaining extensions, including in
 * packages.
 */
export async function installExtensions(
  context: Context,
  options: InstallOptions = {},
): Promise<ChangeReport> {
  const layer =
    options.layer ?? findOutermostStaleLayer(context, resolveTargetLayer(context, options.global));
  return withChange(context, { ...options, layer, includesPackages: true }, async (change) => {
    const { hasManifest } = change.target;
    if (!hasManifest && !change.packages.some(({ target }) => target.hasManifest)) {
      const message = `There is no manifest in ${layer.root}.`;
      const hint = 'Add an extension with: skillyard add <package>';
      // On a branch that predates the manifest, the extensions that another branch installed must
      // be removed.
      if (options.frozen && !change.target.state)
        throw new SkillyardError('no-manifest', message, { hint });
      if (!options.frozen) change.note(`${message} ${hint}`);
    }
    return applyChange(change, await planWithPackages(change, buildInstallRequest));
  });
}

async function buildInstallRequest(change: Change): Promise<ChangeRequest> {
  const { target, options } = change;
  const request = options.frozen
    ? await solveFrozen(change)
    : await solveConfirmingMissingSkills(change, target.manifest, { refreshesLiveSources: true });
  return withLocalExtensions(change, { ...request, edits: { shouldResetAll: options.force } });
}

/** Solves to exactly the pins, after verifying the pins of local directories against their files. */
async function solveFrozen(change: Change): Promise<SolvedRequest> {
  const { manifest, session, files } = change.target;
  const pins = getLockedPins(change.target);
  assertLockfileInSync(findLockfileViolations(manifest, pins));
  if ((await findChangedLocalSources(pins, session)).length > 0)
    assertLockfileInSync([LOCAL_SOURCE_CHANGED]);
  const request = await solveRequest(change);
  if (request.solved.texts.lockfile !== files.lockfile.text)
    assertLockfileInSync([LOCAL_SOURCE_CHANGED]);
  return request;
}

/** A package inherits the skills of its ancestors, so the install starts at the outermost stale one. */
function findOutermostStaleLayer(context: Context, layer: Layer): Layer {
  const isStale = (ancestor: Layer) => {
    const snapshot = tryCatch(() => loadLayer(context, ancestor));
    if (snapshot instanceof SkillyardError) return true;
    const isUnplaced = !snapshot.state && snapshot.scan.skills.length > 0;
    return (
      snapshot.hasManifest &&
      (isUnplaced || tryCatch(() => findOutOfSyncFiles(snapshot)) !== undefined)
    );
  };
  const containsLayer = (ancestor: Layer) =>
    findPackages(context, ancestor).some(({ root }) => root === layer.root);
  return (
    listAncestorLayers(context, layer).findLast(
      (ancestor) => isStale(ancestor) && containsLayer(ancestor),
    ) ?? layer
  );
}

import { join } from 'node:path';
import { stageCopy } from '../apply/user-paths.ts';
import { isJsonEqual } from '../base/collections.ts';
import type { Context } from '../base/context.ts';
import { SkillyardError } from '../base/errors.ts';
import { planWithPackages } from '../install/apply-request.ts';
import { applyChange, withChange } from '../install/change.ts';
import { createLocalView } from '../install/local.ts';
import type { Change, OpenLayer } from '../install/open.ts';
import {
  type ChangeRequest,
  createInstalledRequest,
  type SolvedRequest,
} from '../install/request.ts';
import { parseNestedManifest } from '../load/inherited-settings.ts';
import { findUndoDirectory } from '../load/records.ts';
import {
  assertUnchanged,
  findLastChange,
  findPreservedEditedSkills,
  listArchivedCopies,
  readLayerUndoRecord,
} from '../load/undo.ts';
import { getLockedPins } from '../load/workspace.ts';
import type { ChangeReport } from '../model/api/changes.ts';
import type { ChangeOptions } from '../model/api/options.ts';
import { LOCAL_MANIFEST } from '../model/layer.ts';
import { formatLockfile, parseLockfile, parseVendored } from '../model/lockfile.ts';
import { createPins, matchesPins } from '../model/state.ts';
import { hasConflictMarkers } from '../model/syntax/conflict-markers.ts';
import type { LayerFileTexts, UndoRecord } from '../model/undo-record.ts';
import { createAppliedEditError } from '../model/undo-record.ts';
import { computeEnabledStatesAfterRenames } from '../plan/names/renamed-enabled-states.ts';
import { findLockfileViolations } from '../solve/lockfile-violations.ts';
import { solveVersions } from '../solve/solve.ts';

/**
 * Reverts the last change to the manifest, the lockfile, the enabled states or an ejected skill. A
 * second call reapplies it.
 */
export async function undoLastChange(
  context: Context,
  options: ChangeOptions = {},
): Promise<ChangeReport> {
  const { sharedChangeId, ...scope } = findLastChange(context, options.global);
  async function buildUndoRequest({ target, lowerPriorityLayers }: Change): Promise<ChangeRequest> {
    const storedRecord = readLayerUndoRecord(context, target.layer);
    if (sharedChangeId && storedRecord?.sharedChangeId !== sharedChangeId)
      return createInstalledRequest(target);
    const record = requireRecord(storedRecord);
    const { before, after, paths, enabledStates } = record;
    if (paths.length > 0 || !isJsonEqual(before, after))
      return { ...(await buildRestoreRequest(target, record)), enabledStates };
    // A pull may have renamed an item since the enabled states were recorded.
    const file = { path: target.files.manifest.path, text: before.manifest };
    const { resolutions = {} } = parseNestedManifest(context, target.layer, file);
    const renamedStates =
      enabledStates &&
      computeEnabledStatesAfterRenames([
        { ...target, enabledStates: { ...enabledStates, resolutions } },
        ...lowerPriorityLayers,
      ]);
    return { ...createInstalledRequest(target), enabledStates: renamedStates };
  }
  return withChange(
    context,
    {
      ...options,
      ...scope,
      includesPackages: !!sharedChangeId,
      offline: true,
      affectsProjects: true,
      approve: () => true,
    },
    async (openedChange) => {
      const isLocal =
        !sharedChangeId &&
        readLayerUndoRecord(context, openedChange.target.layer)?.manifestName === LOCAL_MANIFEST;
      const change = isLocal ? createLocalView(openedChange) : openedChange;
      return applyChange(change, await planWithPackages(change, buildUndoRequest));
    },
  );
}

function requireRecord(record: UndoRecord | undefined): UndoRecord {
  if (!record) {
    throw new SkillyardError('nothing-to-undo', 'There is nothing to undo here.', {
      hint: 'Only the last change that Skillyard made in this checkout can be undone. For older ones, use git.',
    });
  }
  const hasMarkers = (texts: LayerFileTexts) =>
    Object.values(texts).some((text = '') => hasConflictMarkers(text));
  if (!hasMarkers(record.before) || hasMarkers(record.after)) return record;
  throw new SkillyardError(
    'nothing-to-undo',
    'The last change merged two branches, and cannot be undone here.',
    {
      hint: 'Restore the conflict with git checkout --merge, or abort the merge with git merge --abort.',
    },
  );
}

/**
 * Builds the request that restores the exact manifest and lockfile texts, with their copies and
 * paths.
 */
async function buildRestoreRequest(target: OpenLayer, record: UndoRecord): Promise<SolvedRequest> {
  const { layer, files, session } = target;
  assertUnchanged(target, record);
  const manifest = parseNestedManifest(session.context, layer, {
    path: files.manifest.path,
    text: record.before.manifest,
  });
  const pins = parseLockfile({ path: files.lockfile.path, text: record.before.lockfile });
  const vendored = parseVendored({ ...files.lockfile, text: record.before.lockfile });
  if (
    (vendored && !manifest.vendor) ||
    (record.before.manifest === record.after.manifest &&
      findLockfileViolations(manifest, pins).some(({ code }) => code === 'lockfile-outdated'))
  )
    throw createAppliedEditError(files.manifest.path);
  // A format 1 record has fewer capability kinds, so those extensions are described again.
  const installed = [
    ...record.extensions.filter(({ capabilityRulesVersion }) => capabilityRulesVersion),
    ...target.extensions,
  ].filter(({ isVendored }) => target.isVerified && (manifest.vendor || !isVendored));
  const extensions = await solveVersions({ manifest, pins, installed }, session);
  const pinnedExtensions = extensions.map(({ extension }) => extension);
  const after = createPins(pinnedExtensions);
  const lockfile = matchesPins(pinnedExtensions, pins)
    ? record.before.lockfile
    : formatLockfile(after, vendored);

  const directory = findUndoDirectory(session.context, layer);
  const paths = record.paths.map(({ path }, index) => ({
    ...stageCopy(target, join(layer.base, path), join(directory, String(index))),
    // Any git-ignored files at the path predate the change.
    hasIgnoredFiles: true,
  }));
  return {
    manifest,
    extensions,
    solved: {
      pins: { before: getLockedPins(target), after },
      texts: { manifest: record.before.manifest, lockfile },
    },
    paths,
    isVendoringPrecomputed: true,
    edits: {
      ejected: findPreservedEditedSkills(
        record.paths.map((_, index) => join(directory, String(index))),
        target,
      ),
      restorable: record.extensions,
      archived: listArchivedCopies(directory, record),
    },
  };
}

import type { EnabledStates } from '../model/enabled-states.ts';
import type { LayerPlan } from '../model/plan.ts';
import type { Drift } from '../model/snapshot/edits.ts';
import type { LayerSnapshot } from '../model/snapshot/layer.ts';
import type { Workspace } from '../model/snapshot/workspace.ts';
import type { StagedPath } from '../model/staged-path.ts';
import { type InstalledExtension, serializeSettings } from '../model/state.ts';
import type { LayerFileTexts } from '../model/undo-record.ts';
import { computeDesiredPlacements } from './desired/desired-placements.ts';
import type { DesiredPlacements, PlacementInput } from './desired/desired-state.ts';

/** The desired state of one layer after a command. */
export interface DesiredLayer extends DesiredPlacements {
  /** For each of `listManifestLayers`, the manifest and the lockfile, if the command has solved them. */
  fileContents: ReadonlyArray<LayerFileTexts | undefined>;
  /** The values that the new state records as applied: see `State.settings` and `APPLIED_LOCKFILE`. */
  settings: string;
  appliedLockfile: string | undefined;
  /** Whether `extensions` come from the lockfile's pins, and not just from the state. */
  isSolved: boolean;
  /** Set if the enabled states change. */
  enabledStates?: EnabledStateChange | undefined;
  /** See `UndoRecord.requestedIn`. */
  requestedIn?: string | undefined;
  /** See `UndoRecord.sharedChange`. */
  sharedChange?: string | undefined;
  paths: readonly StagedPath[];
  edits: EditHandling;
  /** The edits to vendored paths that `paths` replace. */
  vendoredEdits?: Pick<LayerPlan, 'losses' | 'backups'> | undefined;
}

export interface EnabledStateChange {
  before: EnabledStates;
  after: EnabledStates;
  /** Whether the user requested the change, so that `undo` reverts it. False if a rename caused it. */
  isRequested: boolean;
}

/** How to handle edits to installed files. By default they are preserved or reported as a loss. */
export interface EditHandling {
  /** Restores every edited copy to its published content. */
  shouldResetAll?: boolean | undefined;
  /** Skills whose edits, in the installed copy or in `agentCopy`, move to unmanaged directories. */
  ejected?: ReadonlyArray<{ extension: string; directory: string; agentCopy?: string | undefined }>;
  /** Copies from before the last change, which `undo` restores with their edits. */
  restorable?: readonly InstalledExtension[] | undefined;
  /**
   * The `restorable` copies with edits that were moved out of the project when its store was
   * deleted.
   */
  archived?: ReadonlyArray<{ copy: string; directory: string; drift: Drift }> | undefined;
}

/** Without `fileContents`, the manifest, lockfile and versions of `before` are left unchanged. */
export function computeDesiredLayer(
  workspace: Workspace,
  before: LayerSnapshot,
  input: PlacementInput,
  fileContents: DesiredLayer['fileContents'] = [],
): DesiredLayer {
  const [texts] = fileContents;
  const manifest = {
    ...(texts ? input.contents : before).manifest,
    extensions: input.extensionEntries,
  };
  return {
    ...computeDesiredPlacements(workspace, input),
    fileContents,
    // A vendored project's tracked files record what is applied, so a pull requires no install.
    settings: serializeSettings(manifest.vendor ? {} : manifest),
    appliedLockfile: manifest.vendor ? undefined : texts ? texts.lockfile : before.appliedLockfile,
    isSolved: texts !== undefined,
    paths: input.paths ?? [],
    edits: {},
  };
}

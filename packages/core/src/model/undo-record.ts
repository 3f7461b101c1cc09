import { join } from 'node:path';
import type { Context } from '../base/context.ts';
import { SkillyardError } from '../base/errors.ts';
import { computeShortHash } from '../base/files/blob.ts';
import type { EnabledStates } from './enabled-states.ts';
import type { Layer } from './layer.ts';
import type { InstalledExtension } from './state.ts';

export const UNDO_RECORD = 'record.json';

/** The text of the manifest and the lockfile. Undefined for a file that does not exist. */
export interface LayerFileTexts {
  manifest?: string | undefined;
  lockfile?: string | undefined;
}

/** The state before and after the last change, for `undo`. */
export interface UndoRecord {
  /** The manifest's file name. */
  manifestName: string;
  before: LayerFileTexts;
  after: LayerFileTexts;
  /** The previously installed extensions. Their copies are retained. */
  extensions: InstalledExtension[];
  /**
   * The unmanaged files and directories that the change modified, as portable paths, with their
   * content hash afterwards. The previous content is stored beside this record, named by its index
   * in this list.
   */
  paths: Array<{ path: string; after: string }>;
  /** For a global change made without -g, the project in which it was requested. */
  requestingProject?: string | undefined;
  /** Identical in the records of a layer and its packages, if one command changed them together. */
  sharedChangeId?: string | undefined;
  /** The previous enabled states, if the change modified them. */
  enabledStates?: EnabledStates | undefined;
}

/** An undo record lacks the manifest's text from before a manual edit, so it cannot revert one. */
export function createAppliedEditError(manifestPath: string): SkillyardError {
  return new SkillyardError(
    'changed-by-hand',
    `The last change applied a manual edit, which undo cannot revert: the previous lockfile does not match ${manifestPath} and the project's skills.`,
    { hint: 'Nothing was changed. Revert the edit, then run skillyard install.' },
  );
}

export function getUndoDirectory({ store }: Layer): string {
  return join(store, 'undo');
}

/** Returns the record's directory after a project's store is removed. */
export function getArchivedUndoDirectory({ skillyardHome }: Context, { root }: Layer): string {
  return join(skillyardHome, 'undo', computeShortHash(root));
}

/**
 * Returns a hash of a project's local manifest and lockfile. Undefined if there is no local
 * manifest.
 */
export function hashLocalFiles({ manifest, lockfile }: LayerFileTexts): string | undefined {
  return manifest === undefined
    ? undefined
    : computeShortHash(JSON.stringify([manifest, lockfile]), 16);
}

export function getFileTexts({
  manifest,
  lockfile,
}: Record<keyof LayerFileTexts, { text: string | undefined }>): LayerFileTexts {
  return { manifest: manifest.text, lockfile: lockfile.text };
}

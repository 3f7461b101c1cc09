import { accessSync, constants, mkdirSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import {
  decodeIfValid,
  defineList,
  defineOptional,
  defineRecord,
  encodeJson,
  isNulFreeString,
} from '../base/codec.ts';
import type { Context } from '../base/context.ts';
import { getErrorCode, SkillyardError, toSkillyardError } from '../base/errors.ts';
import {
  moveForDeletion,
  readJsonRecord,
  removeFile,
  removeRecursive,
  renamePath,
  replaceFile,
  tryLstat,
} from '../base/files/disk.ts';
import { computePathFingerprint } from '../base/files/fingerprint.ts';
import { createOwnerName } from '../base/locks/owners.ts';
import { listTrackedFiles } from '../load/git.ts';
import { isEntryWriteAllowed, resolveWritableEntry } from '../load/write-boundary.ts';
import type { EnabledStates } from '../model/enabled-states.ts';
import { enabledStatesCodec } from '../model/formats/enabled-states.ts';
import { isGlobal, type Layer } from '../model/layer.ts';
import type { FingerprintedPath, LayerPlan } from '../model/plan.ts';
import { getCurrentGenerationPath } from '../model/state.ts';
import { writeEnabledStates } from './enabled-states.ts';
import { isStaged } from './stage.ts';
import {
  getJournalPath,
  hasUnfinishedChange,
  isUncommitted,
  type Transaction,
} from './transaction.ts';

/** One step of a change: renames `from` to `to`, or deletes `to` if `from` is undefined. */
export interface Move {
  from?: string | undefined;
  to: string;
  /**
   * A directory on the same file system, which receives an entry at `to` that a rename cannot
   * replace.
   */
  backupDirectory: string;
}

interface JournalStep extends Move {
  /**
   * The fingerprints of `to` before and after the move, which detect a later modification by the
   * user.
   */
  fingerprintBefore: string;
  fingerprintAfter: string;
}

interface Journal {
  steps: JournalStep[];
  /** The installed copies that the change retires. */
  watchedCopies: FingerprintedPath[];
  /** Written before the first step. */
  enabledStates?: EnabledStates | undefined;
  /** The transaction id, if the change spans layers: see transaction.ts. */
  transaction?: string | undefined;
}

/** The moves of one layer in a change, with all files staged. */
export interface LayerMoves {
  plan: LayerPlan;
  moves: readonly Move[];
}

const EMPTY_JOURNAL: Journal = { steps: [], watchedCopies: [] };

const stepCodec = defineRecord<JournalStep>({
  from: ['from', defineOptional(isNulFreeString)],
  to: ['to', isNulFreeString],
  backupDirectory: ['aside', isNulFreeString],
  fingerprintBefore: ['found', isNulFreeString],
  fingerprintAfter: ['placed', isNulFreeString],
});

const stampedPathCodec = defineRecord<FingerprintedPath>({
  path: ['path', isNulFreeString],
  fingerprint: ['stamp', isNulFreeString],
});

const journalCodec = defineRecord<Journal>({
  steps: ['steps', defineList(stepCodec)],
  watchedCopies: ['watched', defineList(stampedPathCodec)],
  enabledStates: ['switches', defineOptional(enabledStatesCodec)],
  transaction: ['transaction', defineOptional(isNulFreeString)],
});

/** The error codes of a rename that cannot replace its target, such as a symlink onto a directory. */
const RENAME_CONFLICT_CODES = new Set([
  'EISDIR',
  'ENOTDIR',
  'ENOTEMPTY',
  'EEXIST',
  'EPERM',
  'EXDEV',
]);

function mapPaths(journal: Journal, mapPath: (path: string) => string): Journal {
  const { steps, watchedCopies } = journal;
  return {
    ...journal,
    steps: steps.map((step) => ({
      ...step,
      from: step.from && mapPath(step.from),
      to: mapPath(step.to),
      backupDirectory: mapPath(step.backupDirectory),
    })),
    watchedCopies: watchedCopies.map(({ path, fingerprint }) => ({
      path: mapPath(path),
      fingerprint,
    })),
  };
}

function writeJournal({ plan, moves }: LayerMoves, transaction: string | undefined): Journal {
  const { layer, enabledStates, preconditions } = plan;
  for (const directory of new Set(moves.map(({ to }) => dirname(to)))) {
    mkdirSync(directory, { recursive: true });
    accessSync(directory, constants.W_OK);
  }
  const activationIndex = findActivationIndex(layer, moves);
  const steps = moves.map((move, index) => ({
    ...move,
    fingerprintBefore: computePathFingerprint(move.to),
    fingerprintAfter:
      move.from && (index < activationIndex || activationIndex < 0)
        ? computePathFingerprint(move.from)
        : '',
  }));
  const journal: Journal = {
    steps,
    watchedCopies: preconditions.copies,
    enabledStates,
    transaction,
  };
  const path = getJournalPath(layer);
  const portableJournal = mapPaths(journal, (absolutePath) => relative(layer.store, absolutePath));
  replaceFile(path, encodeJson(journalCodec, portableJournal), `${path}.new`);
  return journal;
}

/**
 * Writes each layer's journal, then applies the moves in order. A failure before the first move
 * removes the journals. After a later failure, the next run applies the remaining moves.
 */
export async function commitMoves(
  context: Context,
  layers: readonly LayerMoves[],
  transaction?: Transaction,
) {
  const removeJournals = () => {
    for (const { plan } of layers) removeRecursive(getJournalPath(plan.layer));
  };
  let hasStarted = () => false;
  try {
    const journals = layers.map((layerMoves) => ({
      layer: layerMoves.plan.layer,
      ...writeJournal(layerMoves, transaction?.id),
    }));
    transaction?.commit();
    const firstStep = journals[0]?.steps[0];
    hasStarted = () =>
      firstStep !== undefined &&
      computePathFingerprint(firstStep.to) !== firstStep.fingerprintBefore;
    for (const { layer, enabledStates, steps } of journals) {
      if (enabledStates) {
        await writeEnabledStates(context, layer, enabledStates);
        hasStarted = () => true;
      }
      for (const step of steps) {
        applyMove(layer, step);
        hasStarted = () => true;
      }
    }
  } catch (error) {
    if (hasStarted()) throw createPartialChangeError(error);
    removeJournals();
    throw error;
  }
  removeJournals();
}

/**
 * Completes the change of a killed run. Discards it if the user has since modified a path that it
 * depends on and `current` is not yet renamed: the next plan then starts from the state on disk.
 */
export async function recoverChange(context: Context, layer: Layer): Promise<void> {
  if (!hasUnfinishedChange(layer)) return;
  const journal = readJournal(layer);
  const isAborted =
    (journal.transaction && isUncommitted(context, journal.transaction)) ||
    (!isGlobal(layer) && listTrackedFiles(context, [getJournalPath(layer)]).length > 0);
  const { steps, watchedCopies, enabledStates } = isAborted ? EMPTY_JOURNAL : journal;
  const isApplied = ({ from, to }: JournalStep) => !tryLstat(from ?? to);
  const isUnmodified = (step: JournalStep) =>
    computePathFingerprint(step.to) ===
    (isApplied(step) ? step.fingerprintAfter : step.fingerprintBefore);
  const isTargetMovedAway = (step: JournalStep) =>
    !isApplied(step) && step.fingerprintBefore !== '' && !tryLstat(step.to);
  // The run was killed between two renames. The old content is in the stage, which is about to be
  // cleared.
  for (const step of steps.filter(isTargetMovedAway)) applyMove(layer, step);
  const activationStep = steps[findActivationIndex(layer, steps)];
  const isActivated = activationStep && isApplied(activationStep);
  const canResume =
    isActivated ||
    (steps.every(isUnmodified) &&
      watchedCopies.every(({ path, fingerprint }) => computePathFingerprint(path) === fingerprint));
  if (canResume && enabledStates && !isActivated)
    await writeEnabledStates(context, layer, enabledStates);
  for (const step of canResume ? steps : []) {
    if (!isApplied(step) && isUnmodified(step)) applyMove(layer, step);
  }
  removeRecursive(getJournalPath(layer));
}

export function findActivationIndex(layer: Layer, moves: readonly Move[]): number {
  const current = getCurrentGenerationPath(layer);
  return moves.findIndex(({ to }) => to === current);
}

/**
 * A journal may come from a cloned repository, so it is valid only if all its paths are managed
 * paths.
 */
function readJournal(layer: Layer): Journal {
  const record = decodeIfValid(journalCodec, readJsonRecord(getJournalPath(layer)));
  if (!record) return EMPTY_JOURNAL;
  const journal = mapPaths(record, (path) => resolve(layer.store, path));
  const isManagedStep = ({ from, to, backupDirectory }: JournalStep) =>
    isEntryWriteAllowed(layer, to) &&
    [from ?? [], join(backupDirectory, 'any')].flat().every((path) => isStaged(layer, path));
  const isValid =
    journal.steps.every(isManagedStep) &&
    journal.watchedCopies.every(({ path }) => isEntryWriteAllowed(layer, path));
  return isValid ? journal : EMPTY_JOURNAL;
}

export function applyMove(layer: Layer, { from, to, backupDirectory }: Move): void {
  // An earlier move may have replaced an ancestor of `to` with a symlink.
  resolveWritableEntry(layer, to);
  if (!from) {
    const stats = tryLstat(to);
    if (stats?.isDirectory()) moveToBackupDirectory(to, backupDirectory);
    else if (stats) removeFile(to);
    return;
  }
  try {
    renamePath(from, to);
  } catch (error) {
    if (getErrorCode(error) === 'ENOENT') mkdirSync(dirname(to), { recursive: true });
    else if (RENAME_CONFLICT_CODES.has(getErrorCode(error) ?? '') && tryLstat(to))
      moveToBackupDirectory(to, backupDirectory);
    else throw error;
    renamePath(from, to);
  }
}

function moveToBackupDirectory(path: string, backupDirectory: string): void {
  mkdirSync(backupDirectory, { recursive: true });
  moveForDeletion(
    path,
    join(backupDirectory, `${basename(path).slice(0, 40)}-${createOwnerName().slice(-8)}`),
  );
}

function createPartialChangeError(cause: unknown): SkillyardError {
  const { code, message, hint, details } = toSkillyardError(cause);
  return new SkillyardError(code, message, {
    hint: `${hint} The change is partially applied. Run skillyard install to complete it.`,
    details,
    cause,
  });
}

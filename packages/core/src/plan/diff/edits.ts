import { basename, dirname } from 'node:path';
import { createWarning, type Diagnostic } from '../../base/diagnostic.ts';
import { joinPath } from '../../base/files/paths.ts';
import { isCachePath } from '../../kinds/skill/generated.ts';
import type { LayerPlan, Operation, PlacementPlan } from '../../model/plan.ts';
import { createCopyEdits, type Edits } from '../../model/snapshot/edits.ts';
import type { ActualLayer } from '../../model/snapshot/layer.ts';
import { findEdits } from '../../model/snapshot/layer.ts';
import { getCopyPath } from '../../model/state.ts';
import type { DesiredLayer } from '../plan.ts';
import type { CopiesPlan } from './copies.ts';

/** Classifies each edit, and any other unrecoverable removal, as a loss, a backup or preserved. */
export function classifyEdits(
  actual: ActualLayer,
  { edits: { ejected = [] }, paths, vendoredEdits }: DesiredLayer,
  copies: CopiesPlan,
  { removedCopies }: PlacementPlan,
): Pick<LayerPlan, 'losses' | 'backups' | 'preservedEdits'> {
  const removedPaths = new Set(removedCopies.map(({ path }) => path));
  const retiredPaths = new Set(copies.retired.map((copy) => getCopyPath(actual.layer, copy)));
  const allEdits = findEdits(actual);
  const editsInRemovedCopies = allEdits.filter(({ directory }) => removedPaths.has(directory));
  // Without a readable marker every file appears edited. An ejected edit is preserved, but not by
  // `undo`.
  const canDiscardWithoutConfirmation = ({ directory }: Edits) => {
    const entry = actual.entries.get(dirname(directory))?.get(basename(directory));
    return (
      ejected.some(({ agentCopy }) => agentCopy === directory) ||
      (entry?.type === 'copy' && entry.content === '')
    );
  };
  const directoriesToBackUp = [
    ...[...removedPaths].filter((path) => actual.ownership.unknownSourceCopies.has(path)),
    ...paths.flatMap(({ path, containsRepository }) => (containsRepository ? path : [])),
  ];
  return {
    losses: [
      ...copies.losses,
      ...editsInRemovedCopies.filter((edits) => !canDiscardWithoutConfirmation(edits)),
      ...(vendoredEdits?.losses ?? []),
      ...paths.flatMap(({ path, discardedFiles: files }) =>
        files?.length ? { directory: path, files, label: basename(path), skills: [] } : [],
      ),
    ],
    backups: [
      ...copies.untrustedEdits,
      ...(vendoredEdits?.backups ?? []),
      ...editsInRemovedCopies.filter(canDiscardWithoutConfirmation),
      ...directoriesToBackUp.map((directory) => ({
        directory,
        label: basename(directory),
        skills: [],
      })),
    ],
    preservedEdits: [
      ...allEdits.filter(
        ({ directory }) => !removedPaths.has(directory) && !retiredPaths.has(directory),
      ),
      ...copies.newCopies.flatMap(({ extension, preserved }) =>
        createCopyEdits(actual.layer, extension, preserved?.edited ?? []),
      ),
    ],
  };
}

/**
 * Warns about deleted generated files, and about moved Python environments, whose scripts contain
 * the old path.
 */
export function describeGeneratedPaths(
  { drift }: ActualLayer,
  { deletedGeneratedPaths, newCopies }: CopiesPlan,
  { removedCopies }: PlacementPlan,
  operations: readonly Operation[],
): Diagnostic[] {
  const recopiedPaths = new Set(
    operations.flatMap((operation) =>
      operation.type === 'copy-skill' ? operation.generated.from : [],
    ),
  );
  const agentCopyPaths = removedCopies.flatMap(({ path }) =>
    recopiedPaths.has(path)
      ? []
      : (drift.get(path)?.generated ?? []).map((relativePath) => joinPath(path, relativePath)),
  );
  const environments = newCopies
    .flatMap(({ preserved }) => preserved?.generated ?? [])
    .filter(([path]) => /(?:^|\/)\.?v?env$/.test(path));
  return [
    ...[...deletedGeneratedPaths, ...agentCopyPaths]
      .filter((path) => !isCachePath(path))
      .map((path) =>
        createWarning(
          'generated-dropped',
          'This was generated in a copy of a skill, and is deleted with that copy.',
          path,
        ),
      ),
    ...environments.map(([, path]) =>
      createWarning(
        'generated-moved',
        `The Python environment ${path} has moved with its skill. Its bin/python works; to use its other programs, create it again.`,
      ),
    ),
  ];
}

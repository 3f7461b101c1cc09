import { basename, join } from 'node:path';
import type { Context } from '../base/context.ts';
import { SkillyardError } from '../base/errors.ts';
import { tryLstat } from '../base/files/disk.ts';
import { isUnder } from '../base/files/paths.ts';
import type { Layer } from '../model/layer.ts';
import { createGlobalLayer } from '../model/layer.ts';
import { findSkillsContaining } from '../model/snapshot/edits.ts';
import type { LayerSnapshot } from '../model/snapshot/layer.ts';
import { getCurrentGenerationPath } from '../model/state.ts';
import type { UndoRecord } from '../model/undo-record.ts';
import { getUndoDirectory, UNDO_RECORD } from '../model/undo-record.ts';
import { isGenerated } from './components/files.ts';
import { findDrift, locateArchivedCopy, locateInstalledCopy } from './file-index.ts';
import { findProject, resolveTargetLayer } from './find-project.ts';
import { findFormerPackages, findPackages } from './packages.ts';
import { findUndoDirectory, readUndoRecord } from './records.ts';
import { hashPathContent } from './staged-paths.ts';

export function readLayerUndoRecord(context: Context, layer: Layer): UndoRecord | undefined {
  return readUndoRecord(findUndoDirectory(context, layer));
}

export function assertUnchanged({ layer, files }: LayerSnapshot, record: UndoRecord): void {
  const { manifest, lockfile } = files;
  const isSameManifest =
    manifest.text === record.after.manifest &&
    (manifest.text === undefined || basename(manifest.path) === record.manifestName);
  const changedPaths = [
    ...(isSameManifest ? [] : [manifest.path]),
    ...(lockfile.text === record.after.lockfile ? [] : [lockfile.path]),
    ...record.paths.flatMap(({ path: relativePath, after }) => {
      const path = join(layer.base, relativePath);
      // A path that the change removed may now contain a managed placement of the same skill.
      const isUnmodified = hashPathContent(path) === after || (after === '' && isGenerated(path));
      return isUnmodified ? [] : path;
    }),
  ];
  if (changedPaths.length === 0) return;
  throw new SkillyardError(
    'changed-by-hand',
    'These paths have changed since the last command, and undo would discard the changes:',
    {
      details: changedPaths,
      hint: 'Revert with git, or restore the paths to the content that Skillyard wrote.',
    },
  );
}

/** Redoing an eject preserves a skill's edits, if one of `paths` still contains all of them. */
export function findPreservedEditedSkills(
  paths: readonly string[],
  { layer, extensions }: LayerSnapshot,
) {
  const directories = paths.filter((path) => tryLstat(path)?.isDirectory());
  if (directories.length === 0) return [];
  return extensions
    .filter(({ isVendored }) => !isVendored)
    .flatMap((extension) => {
      const { edited } = findDrift(locateInstalledCopy(layer, extension.copy), {
        shouldHashAll: true,
      });
      return findSkillsContaining(extension, [...edited.keys()]).flatMap(({ directory }) => {
        const edits = [...edited].filter(([path]) => isUnder(directory, path));
        const isPreserved = directories.some((candidateDirectory) =>
          edits.every(
            ([path, hash]) =>
              hashPathContent(candidateDirectory + path.slice(directory.length)) === hash,
          ),
        );
        return isPreserved ? { extension: extension.name, directory } : [];
      });
    });
}

/** Lists the edited copies that are archived with `record` in the undo `directory`. */
export function listArchivedCopies(directory: string, record: UndoRecord) {
  return record.extensions.flatMap(({ copy }) => {
    const archivedCopy = locateArchivedCopy(directory, copy);
    return tryLstat(archivedCopy.index)
      ? { copy, directory: archivedCopy.directory, drift: findDrift(archivedCopy) }
      : [];
  });
}

/**
 * Finds the layers that the last change covered. `sharedChangeId` is set if it covered packages.
 * `emptiedPackages` lists those of them that have only an undo record left.
 */
export function findLastChange(context: Context, isGlobal: boolean | undefined) {
  if (isGlobal) return { global: true };
  const getChangeTime = (layer: Layer) =>
    tryLstat(join(findUndoDirectory(context, layer), UNDO_RECORD))?.mtimeMs ?? 0;
  const [project, global] = [findProject(context), createGlobalLayer(context)];
  // A command in a project may change the global layer, as a personal rename does.
  if (
    project &&
    readUndoRecord(getUndoDirectory(global))?.requestingProject === project.root &&
    getChangeTime(global) > getChangeTime(project)
  )
    return { global: true, askedIn: project.root };

  const root = resolveTargetLayer(context);
  const getSharedId = (layer: Layer) => readLayerUndoRecord(context, layer)?.sharedChangeId;
  const emptiedPackages = findFormerPackages(context, root).filter(
    (layer) => !tryLstat(getCurrentGenerationPath(layer)),
  );
  const packages = [...findPackages(context, root), ...emptiedPackages].filter(getSharedId);
  const [latestLayer = root] = [root, ...packages].sort(
    (a, b) => getChangeTime(b) - getChangeTime(a),
  );
  const sharedChangeId = packages.length > 0 && getSharedId(latestLayer);
  return sharedChangeId
    ? {
        sharedChangeId,
        emptiedPackages: emptiedPackages.filter((layer) => getSharedId(layer) === sharedChangeId),
      }
    : {};
}

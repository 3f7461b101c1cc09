import { basename, dirname } from 'node:path';
import { SHARED_SKILLS_DIRECTORY } from '../agents/adapter.ts';
import { getOwnProperty } from '../base/collections.ts';
import type { Context } from '../base/context.ts';
import { resolveRealPath } from '../base/files/disk.ts';
import { joinPath, toPortablePath } from '../base/files/paths.ts';
import type { GitIgnore } from '../base/git/ignored-files.ts';
import { isGlobal, type Layer } from '../model/layer.ts';
import type { Lockfile } from '../model/lockfile.ts';
import type { Manifest } from '../model/manifest-schema.ts';
import { isEditedCopy, listEditedPaths, type VendoredFiles } from '../model/snapshot/vendored.ts';
import { listMergeSides, readCommittedLockfile } from './merge-sides.ts';
import type { Reader } from './read-cache.ts';
import { listVendoredEntries, readVendored } from './vendored.ts';
import { classifyPaths } from './vendored-provenance.ts';

/**
 * Loads a project's vendored files and classifies each by content. A path that matches a hash in
 * the lockfile, or in the lockfile of a side of an unfinished merge, is managed. Any other is
 * unmanaged if a merge listed a local or ejected skill, a merge result if git only combined
 * generated versions, and otherwise an edited copy. Git runs only for a merge or a mismatch.
 */
export function loadVendored(
  context: Context,
  {
    layer,
    manifest,
    lockfile,
    gitIgnore,
  }: { layer: Layer; manifest: Manifest; lockfile: Lockfile; gitIgnore: GitIgnore },
  reader: Reader,
): VendoredFiles | undefined {
  const recordedFiles = readVendored(layer, lockfile, reader, [], gitIgnore);
  if (isGlobal(layer) || !(recordedFiles || manifest.vendor)) return recordedFiles;
  // Conflict markers, or one side's lockfile beside the merged manifest, may have been committed.
  const hasUnrecordedExtension = Object.keys(manifest.extensions ?? {}).some(
    (name) => !getOwnProperty(recordedFiles?.sources, name),
  );
  const commits = listMergeSides(context, layer.root, hasUnrecordedExtension);
  const sideTexts = commits.map((commit) => readCommittedLockfile(context, layer.root, commit));
  const vendored =
    commits.length > 0
      ? readVendored(layer, lockfile, reader, sideTexts, gitIgnore)
      : recordedFiles;
  if (!vendored) return undefined;

  const { paths, isMerging, getContent } = vendored;
  const editedPaths = new Set(listEditedPaths(vendored));
  const ambiguousPaths = [...(isMerging || commits.length > 0 ? paths.keys() : editedPaths)].filter(
    getContent,
  );
  if (ambiguousPaths.length === 0) return vendored;
  const sharedDirectory = resolveRealPath(joinPath(layer.root, SHARED_SKILLS_DIRECTORY));
  const isEjected = (path: string) =>
    dirname(path) === sharedDirectory && getOwnProperty(manifest.ejected, basename(path));
  const sideLists = sideTexts.map((text) => new Map(listVendoredEntries(text)));
  const getSideEntries = (path: string) =>
    sideLists.map((list) => list.get(toPortablePath(layer.root, path)));
  /** A side that does not list a path may have an unmanaged file with the same bytes there. */
  const isConflicting = (path: string) =>
    paths.has(path) && getSideEntries(path).includes(undefined);
  const needsProvenance = (path: string) =>
    editedPaths.has(path) ||
    isConflicting(path) ||
    getSideEntries(path).some((entry) => entry && isConflicting(joinPath(layer.root, entry.from)));
  /** An earlier `install` in this merge may have written the bytes of a side's local skill. */
  function isRepaired(path: string) {
    const entry = !isMerging && recordedFiles?.paths.get(path);
    return (
      entry &&
      getSideEntries(path).every((sideEntry) => sideEntry?.hash !== entry.hash) &&
      !isEditedCopy(entry, getContent(path))
    );
  }
  const { userPaths, mergeResults } = classifyPaths(
    context,
    layer,
    ambiguousPaths.filter((path) => !isEjected(path) && needsProvenance(path)),
    commits,
    isRepaired,
  );
  const unmanagedPaths = new Set([...ambiguousPaths.filter(isEjected), ...userPaths]);
  return {
    ...vendored,
    paths: new Map([...paths].filter(([path]) => !unmanagedPaths.has(path))),
    mergeResults,
    isListOutdated:
      vendored.isListOutdated || [...unmanagedPaths].some((path) => recordedFiles?.paths.has(path)),
  };
}

import { basename } from 'node:path';
import * as layout from './layout.ts';
import { isSecret } from './tokens.ts';

const { COPY_MARKER, getLayer, getSkillEntry, isInStore, isSettingsFile } = layout;

export const formatFileKey = (path, content) => `${path}\0${content}`;

/** Whether a Skillyard command was observed to write this content to `path`, in any checkout. */
export const isGenerated = (fixture, snapshot, path) =>
  fixture.generatedFiles.has(formatFileKey(path, snapshot.files.get(path)));

/** Whether the user created the file at `path`, as opposed to editing a managed file. */
function isAuthored(fixture, snapshot, path) {
  return (snapshot.tokensByPath.get(path) ?? []).some(
    (token) => !token.startsWith('edit-') && fixture.tokens.get(token).paths.has(path),
  );
}

/** Reads the manifest as text, because it may have conflict markers. */
function isEjected({ files }, entry) {
  const manifest = files.get(`${getLayer(entry)}skillyard.json`) ?? '';
  const section = /"ejected": \{.*?\n {2}\}/s.exec(manifest)?.[0] ?? '';
  const isListed = section.includes(`\n    "${basename(entry)}":`);
  return isListed && layout.stripLayer(entry).startsWith('.agents/');
}

/**
 * Returns one of these for the skill entry with the files `paths`:
 * - `placed`: Skillyard's symlink or marked copy, which git must ignore
 * - `vendored`: a directory that Skillyard wrote for git to track
 * - `own`: the user's skill, whatever a lockfile lists
 * - `linked`: the user's symlink
 * - `ambiguous`: a resolved symlink that the user edited, or a directory with no SKILL.md
 */
function classifyEntry(fixture, snapshot, entry, paths) {
  const { files, trackedPaths, root } = snapshot;
  const isMarked = files.has(`${entry}/${COPY_MARKER}`);
  if (files.has(entry)) return isAuthored(fixture, snapshot, entry) ? 'linked' : 'placed';
  const isTracked = paths.some((path) => trackedPaths.has(path));
  if (isTracked || isMarked) root.resolvedLinks.delete(entry);
  if (root.resolvedLinks.has(entry)) {
    return root.resolvedLinks.get(entry).isEdited ? 'ambiguous' : 'placed';
  }
  if (isMarked && !isTracked) return 'placed';
  const skillFile = `${entry}/SKILL.md`;
  // `eject` moves the user's content to `.agents/skills`, and leaves a vendored copy at its old path.
  const isCopy = snapshot.vendoredPaths.has(entry) && isGenerated(fixture, snapshot, skillFile);
  if (isAuthored(fixture, snapshot, skillFile) && !isCopy) return 'own';
  // A record under `ejected` remains after its skill is deleted, and the path is then vendored
  // again.
  if (isCopy || (fixture.vendoredPaths.has(entry) && !isEjected(snapshot, entry)))
    return 'vendored';
  return files.has(skillFile) ? 'own' : 'ambiguous';
}

/** If git overwrote a copy with the user's skill, the remaining files of the copy are excluded. */
function selectUnmanagedSkillFiles(fixture, snapshot, entry, paths) {
  const isMarked = snapshot.files.has(`${entry}/${COPY_MARKER}`);
  const wasVendored = fixture.vendoredPaths.has(entry) && !isEjected(snapshot, entry);
  return paths.filter((path) => {
    if (isAuthored(fixture, snapshot, path)) return true;
    if (wasVendored || layout.METADATA_FILES.includes(basename(path)))
      return !isGenerated(fixture, snapshot, path);
    return !isMarked || snapshot.trackedPaths.has(path);
  });
}

/**
 * Classifies a snapshot from the walk's record of each file's author. `entries` has the class of
 * each skill entry. `unmanagedPaths` has the user's files, which a command may change only on
 * request. `userPaths` has all files with a token that Skillyard did not copy there, including
 * edited files.
 */
export function classifyFiles(fixture, snapshot) {
  const pathsByEntry = Map.groupBy([...snapshot.files.keys()].sort(), getSkillEntry);
  const otherPaths = pathsByEntry.get(undefined) ?? [];
  pathsByEntry.delete(undefined);
  for (const entry of snapshot.root.resolvedLinks.keys()) {
    const isDirectory = pathsByEntry.has(entry) && !snapshot.files.has(entry);
    if (!isDirectory) snapshot.root.resolvedLinks.delete(entry);
  }
  const entries = new Map();
  const unmanagedPaths = new Set(
    otherPaths.filter(
      (path) => !isInStore(path) && !isSettingsFile(path) && isAuthored(fixture, snapshot, path),
    ),
  );
  for (const [entry, paths] of pathsByEntry) {
    const entryClass = classifyEntry(fixture, snapshot, entry, paths);
    entries.set(entry, entryClass);
    if (entryClass === 'linked') unmanagedPaths.add(entry);
    if (entryClass !== 'own') continue;
    for (const path of selectUnmanagedSkillFiles(fixture, snapshot, entry, paths))
      unmanagedPaths.add(path);
  }
  const userPaths = [...snapshot.tokensByPath.keys()].filter(
    (path) => unmanagedPaths.has(path) || !isGenerated(fixture, snapshot, path),
  );
  return { entries, unmanagedPaths, userPaths: new Set(userPaths) };
}

/** Returns the skill entries of `snapshot` that have one of `classes`. */
export function listEntries(snapshot, ...classes) {
  const entries = [...snapshot.ownership.entries];
  return entries.filter(([, entryClass]) => classes.includes(entryClass)).map(([entry]) => entry);
}

export const containsSecret = (snapshot, path) => snapshot.tokensByPath.get(path)?.some(isSecret);

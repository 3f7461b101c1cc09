// Rules about what `git status` shows.
import { basename } from 'node:path';
import * as layout from './layout.ts';
import { containsSecret, isGenerated, listEntries } from './ownership.ts';
import { findPathsWithToken } from './tokens.ts';

const { COPY_MARKER, getLayer, getSkillEntry, isComponentFile, isInStore, isSettingsFile } = layout;

/** An edit to an installed copy is the only user content that git may ignore. */
function listHiddenUserPaths(fixture, snapshot) {
  const { visiblePaths, tokensByPath, ownership } = snapshot;
  const isHidden = (path) => !visiblePaths.has(path) && !containsSecret(snapshot, path);
  const isHiddenComponentEdit = (token) =>
    fixture.tokens.get(token).isComponentEdit &&
    findPathsWithToken(snapshot, token).every(isHidden);
  const editedPaths = [...ownership.userPaths].filter(
    (path) =>
      ownership.entries.get(getSkillEntry(path)) === 'vendored' ||
      tokensByPath.get(path).some(isHiddenComponentEdit),
  );
  return [...new Set([...ownership.unmanagedPaths, ...editedPaths])].filter(isHidden);
}

/** Until Skillyard next runs in this checkout, its ignore pattern for a replaced path remains. */
const hasStalePattern = ({ root }, path) => root.managedPaths.has(getSkillEntry(path) ?? path);

export function findHiddenFiles(fixture, snapshot) {
  const { files, visiblePaths, root } = snapshot;
  const createViolation = (rule) => (path) => ({ rule, detail: `${root.name}/${path}` });
  return [
    ...listHiddenUserPaths(fixture, snapshot)
      .filter((path) => !hasStalePattern(snapshot, path))
      .map(createViolation("git ignores the user's file")),
    ...[...files.keys()]
      .filter((path) => isSettingsFile(path) && !visiblePaths.has(path))
      .map(createViolation('git ignores a settings file')),
  ];
}

/** Returns the user's skills that a stale pattern hides. `check` must fail while there is one. */
export function listTemporarilyHiddenSkills(fixture, snapshot) {
  return listHiddenUserPaths(fixture, snapshot).filter(
    (path) =>
      snapshot.ownership.entries.get(getSkillEntry(path)) === 'own' &&
      hasStalePattern(snapshot, path),
  );
}

/** Git overwrites an ignored file without warning, so an ignored component must be read-only. */
export function findWritableGeneratedFiles(fixture, before, after) {
  const isWritableFile = (stats) => stats.isFile() && (stats.mode & 0o222) !== 0;
  return [...after.files.keys()]
    .filter((path) => isComponentFile(path) && !after.visiblePaths.has(path))
    .filter((path) => !before.files.has(path) && isGenerated(fixture, after, path))
    .filter((path) => isWritableFile(fixture.lstat(path, after.root)))
    .map((path) => ({ rule: 'an ignored, generated file is writable', detail: path }));
}

/** No ignore pattern hides a tracked path, so a copy there would show as the user's change. */
export function findCopiesOnTrackedPaths(before, after) {
  return listEntries(after, 'own')
    .filter((entry) => before.ownership.entries.get(entry) !== 'own')
    .filter((entry) => after.files.has(`${entry}/${COPY_MARKER}`))
    .map((entry) => ({ rule: 'a copy is on a path that git tracks', detail: entry }));
}

export function findVisiblePlacements(snapshot, installedLayers) {
  const isPlaced = (path) =>
    basename(path) === COPY_MARKER ||
    isInStore(path) ||
    snapshot.ownership.entries.get(getSkillEntry(path)) === 'placed' ||
    (isComponentFile(path) && snapshot.files.get(path)?.startsWith('-> '));
  return [...snapshot.visiblePaths.difference(snapshot.trackedPaths)]
    .filter((path) => installedLayers.includes(getLayer(path)) && isPlaced(path))
    .map((path) => ({ rule: 'git shows an installed file', detail: path }));
}

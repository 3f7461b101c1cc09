// Records which files a Skillyard command wrote, and where it moved the user's content.
import { dirname } from 'node:path';
import { getLayer, getSkillEntry, isInStore, isInside, isSettingsFile } from './layout.ts';
import { formatFileKey, isGenerated, listEntries } from './ownership.ts';
import { findPathsWithToken } from './tokens.ts';

/**
 * Returns the original among the files that now contain the `token` from `path`. The others are
 * copies.
 */
function findSuccessor(originalPaths, after, path, token, { ejectedEntry }) {
  const candidates = findPathsWithToken(after, token);
  const skillDirectory = dirname(getSkillEntry(path) ?? path);
  const predicates = [
    (candidate) => ejectedEntry && isInside(candidate, ejectedEntry),
    (candidate) => candidate === path,
    (candidate) => originalPaths.has(candidate),
    (candidate) => isInStore(candidate),
    (candidate) => isInside(candidate, skillDirectory),
    (candidate) => isInside(candidate, `${getLayer(path)}.agents/skills`),
    () => true,
  ];
  // The store has the original only of an edit, or of a skill whose `eject` was undone.
  if (!token.startsWith('edit-')) predicates.splice(3, 1);
  return predicates.map((predicate) => candidates.find(predicate)).find(Boolean);
}

export function recordGeneratedFiles(fixture, before, after, command) {
  const successors = new Set();
  const originalPaths = new Set(
    [...before.tokensByPath.keys()].filter((path) => !isGenerated(fixture, before, path)),
  );
  for (const path of originalPaths) {
    for (const token of before.tokensByPath.get(path)) {
      const successor = findSuccessor(originalPaths, after, path, token, command);
      if (!successor) continue;
      successors.add(successor);
      const { paths } = fixture.tokens.get(token);
      if (paths.has(path)) paths.add(successor);
    }
  }
  for (const [path, content] of after.files) {
    const isWritten = before.files.get(path) !== content || originalPaths.has(path);
    const key = formatFileKey(path, content);
    if (successors.has(path)) fixture.generatedFiles.delete(key);
    else if (isWritten && !isSettingsFile(path)) fixture.generatedFiles.add(key);
  }
}

/** Drops the previous paths of `installedLayers`: git must no longer ignore the user's files there. */
export function recordManagedPaths(fixture, snapshot, installedLayers) {
  const { root, files } = snapshot;
  root.managedPaths = new Set([
    ...[...root.managedPaths].filter((path) => !installedLayers.includes(getLayer(path))),
    ...listEntries(snapshot, 'placed'),
    ...[...files.keys()].filter(
      (path) => !getSkillEntry(path) && isGenerated(fixture, snapshot, path),
    ),
  ]);
}

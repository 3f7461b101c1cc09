// Rules that compare the snapshots from before and after a Skillyard command. Like all rules, they
// return `{ rule, detail }` records, follow the docs, and share no code with the product.
import { basename } from 'node:path';
import { getLayer, getSkillEntry, isInStore, isSettingsFile } from './layout.ts';
import { listEntries } from './ownership.ts';
import { getSnapshot, readFiles, readGitOutput } from './snapshot.ts';
import { findPathsWithToken, isSecret } from './tokens.ts';

function readBackups(fixture) {
  const directory = fixture.getPath('.skillyard/backups', fixture.current.home);
  return [...readFiles(directory).values()].join();
}

/**
 * `--force` requests a reset of each installed file, and of each path that the lockfile lists as
 * vendored.
 */
function isResetRequested({ ownership, vendoredPaths }, path, { isForced }) {
  if (!isForced || isSettingsFile(path)) return false;
  return !ownership.unmanagedPaths.has(path) || vendoredPaths.has(getSkillEntry(path) ?? path);
}

/** Marks the edits that `--force` has reset. The replaced copy remains in the store temporarily. */
export function recordResetEdits(fixture, { tokensByPath }, installedLayers) {
  for (const [path, tokens] of tokensByPath) {
    if (!isInStore(path) || !installedLayers.includes(getLayer(path))) continue;
    for (const token of tokens) fixture.tokens.get(token).isReset = true;
  }
}

/** Each token that the user wrote must stay in the same work tree; a commit or a backup does not count. */
export function findRemovedTokens(fixture, before, after, command) {
  const { userPaths, unmanagedPaths } = before.ownership;
  return [...userPaths].flatMap((path) => {
    if (isResetRequested(before, path, command)) return [];
    const isUnmanaged = unmanagedPaths.has(path);
    const isRetained = (candidate) =>
      isSettingsFile(path)
        ? candidate === path
        : !isUnmanaged || command.name === 'undo' || !isInStore(candidate);
    const subject = isUnmanaged ? "the user's file" : "the user's edit";
    return before.tokensByPath
      .get(path)
      .filter((token) => !(isInStore(path) && fixture.tokens.get(token).isReset))
      .filter((token) => !findPathsWithToken(after, token).some(isRetained))
      .map((token) => ({
        rule: `${subject} left the work tree`,
        detail: `${token}, in ${before.root.name}/${path}`,
      }));
  });
}

export function findChangedUnmanagedFiles(before, after, command) {
  if (command.canChangeUnmanagedFiles) return [];
  return [...before.ownership.unmanagedPaths]
    .filter((path) => !isResetRequested(before, path, command))
    .filter((path) => after.files.get(path) !== before.files.get(path))
    .map((path) => ({
      rule: 'an unmanaged file was changed',
      detail: `${before.root.name}/${path}`,
    }));
}

export function listUnmanagedEntryNames(snapshots) {
  return snapshots
    .flatMap((snapshot) => listEntries(snapshot, 'own'))
    .map((entry) => basename(entry));
}

/**
 * The last occurrence of a token must be backed up, even with `--force` and even from a copy. A
 * copy may be refreshed from a skill in `unmanagedEntryNames`: the user removed the token from that
 * skill.
 */
export function findDestroyedTokens(fixture, before, after, unmanagedEntryNames) {
  const remainingTokens = new Set([...after.tokensByPath.values()].flat());
  const removals = [...before.tokensByPath].flatMap(([path, tokens]) => {
    const isCopy = !before.ownership.userPaths.has(path);
    if (isCopy && unmanagedEntryNames.includes(basename(getSkillEntry(path) ?? ''))) return [];
    return tokens
      .filter((token) => !remainingTokens.has(token) && !fixture.tokens.get(token).isDiscarded)
      .filter((token) => !(isCopy && isInStore(path) && isSecret(token)))
      .map((token) => ({ token, path }));
  });
  if (removals.length === 0) return [];
  const storedContent = fixture.checkouts.flatMap((checkout) => [
    readGitOutput(fixture, checkout, ['cat-file', '--batch-all-objects', '--batch']),
    ...getSnapshot(fixture, checkout).tokensByPath.values(),
  ]);
  const recoverableContent = storedContent.join() + readBackups(fixture);
  return removals
    .filter(({ token }) => !recoverableContent.includes(token))
    .map(({ token, path }) => ({
      rule: 'content was destroyed without a backup',
      detail: `${token}, in ${before.root.name}/${path}`,
    }));
}

/** After `list` or `install` in `layer`, an edit to an installed skill is backed up or visible to git. */
export function findEditsWithoutBackup(fixture, layer) {
  const snapshot = getSnapshot(fixture);
  return [...fixture.tokens].flatMap(([token, metadata]) => {
    if (metadata.backupDue?.checkout !== fixture.current || metadata.backupDue.layer !== layer) {
      return [];
    }
    metadata.backupDue = undefined;
    const paths = findPathsWithToken(snapshot, token);
    if (paths.length === 0 || paths.some((path) => snapshot.visiblePaths.has(path))) return [];
    if (readBackups(fixture).includes(token)) return [];
    return [{ rule: 'an edit has no backup', detail: `${token}, in ${paths[0]}` }];
  });
}

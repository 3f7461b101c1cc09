// Uses git to determine the origin of a vendored path that the lockfile alone cannot classify.
import { readFileSync } from 'node:fs';
import { memoize } from '../base/collections.ts';
import type { Context } from '../base/context.ts';
import { SkillyardError, tryCatch } from '../base/errors.ts';
import { readText, resolveRealPath, tryLstat } from '../base/files/disk.ts';
import { joinPath, toPortablePath } from '../base/files/paths.ts';
import { queryGit } from '../base/git/repository.ts';
import { createProjectLayer, type Layer } from '../model/layer.ts';
import { getLockfilePath } from '../model/lockfile.ts';
import { SKILL_FILE } from '../model/skill-name.ts';
import { isEditedCopy } from '../model/snapshot/vendored.ts';
import { joinMergeSegments, splitAtMarkers } from '../model/syntax/conflict-markers.ts';
import { findBlobsInHistory, MAX_PATHSPECS } from './git.ts';
import { readCommittedLockfile, withCheckouts } from './merge-sides.ts';
import { readLockfile } from './records.ts';
import { listVendoredEntries, readVendored, readVendoredTree } from './vendored.ts';

/** In the output of `git log --raw -z`: a commit's id, or a changed file's new blob id and path. */
const LOG_RECORD = /([0-9a-f]{40,64})\0|:\d+ \d+ \w+ (\w+) \w+\0([^\0]*)\0/g;

/** The version of one vendored path on one side of a merge. */
interface SideVersion {
  /** The path in that side's temporary checkout. */
  path: string;
  /** `unlisted` is unmanaged, and `generated` matches the hash in that side's lockfile. */
  status: 'absent' | 'unlisted' | 'edited' | 'generated';
  /** See `VendoredPath.from`. */
  from?: string;
}

/** Classifies `paths` by the sides of the merge of `commits` or, without a merge, by the history. */
export function classifyPaths(
  context: Context,
  { root }: Layer,
  paths: readonly string[],
  commits: readonly string[],
  isRepaired: (path: string) => unknown,
): { userPaths: string[]; mergeResults: Set<string> } {
  return withCheckouts(
    context,
    root,
    [getLockfilePath(root), ...paths],
    paths.length > 0 ? commits : [],
    (sideRoots) => {
      if (sideRoots.length === 0)
        return {
          userPaths: findCommittedAsUnlisted(context, root, paths),
          mergeResults: new Set(),
        };
      const sides = sideRoots.map(readSide);
      const readVersions = memoize((path: string) =>
        sides.map((readVersion) => readVersion(toPortablePath(root, path))),
      );
      const candidates = new Set(paths);
      const isUserVersion = (path: string) =>
        !isRepaired(path) && isUserVersionRetained(path, readVersions(path));
      /** Whether the user chose a copy of a local skill, and the generated side for its original. */
      const isLastCopy = (path: string) =>
        readVersions(path).some(({ path: sidePath, from }) => {
          const original = from && resolveRealPath(joinPath(root, from));
          const isReplaced = original && candidates.has(original) && !isUserVersion(original);
          return isReplaced && readMainFile(sidePath) === readMainFile(path);
        });
      const isMergeResult = (path: string) => isMergeOfGeneratedVersions(path, readVersions(path));
      return {
        userPaths: paths.filter((path) => isUserVersion(path) || isLastCopy(path)),
        mergeResults: new Set(paths.filter(isMergeResult)),
      };
    },
  );
}

function readSide(root: string): (portable: string) => SideVersion {
  const vendored = tryCatch(() => readVendored(createProjectLayer(root), readLockfile(root)));
  return (portable) => {
    const path = resolveRealPath(joinPath(root, portable));
    if (!tryLstat(path)) return { path, status: 'absent' };
    if (vendored instanceof SkillyardError) return { path, status: 'edited' };
    const entry = vendored?.paths.get(path);
    if (!entry) return { path, status: 'unlisted' };
    return {
      path,
      status: isEditedCopy(entry, vendored?.getContent(path)) ? 'edited' : 'generated',
      from: entry.from,
    };
  };
}

/** Returns the file that identifies a skill or a component. */
function getMainFile(path: string): string {
  return tryLstat(path)?.isDirectory() ? joinPath(path, SKILL_FILE) : path;
}

function readMainFile(path: string): string | undefined {
  return readText(getMainFile(path))?.replaceAll('\r\n', '\n');
}

/** Whether `path` is unmanaged on one side, and the user has not since chosen the generated side. */
function isUserVersionRetained(path: string, versions: readonly SideVersion[]): boolean {
  const matchesMainFile = (expectedStatus: SideVersion['status']) =>
    versions.some(
      (version) =>
        version.status === expectedStatus && readMainFile(version.path) === readMainFile(path),
    );
  const hasUnmanagedVersion = versions.some(({ status }) => status === 'unlisted');
  return hasUnmanagedVersion && (matchesMainFile('unlisted') || !matchesMainFile('generated'));
}

/**
 * Whether every side is unedited, and each line at `path` comes from a side or is a conflict
 * marker.
 */
function isMergeOfGeneratedVersions(path: string, versions: readonly SideVersion[]): boolean {
  if (versions.some(({ status }) => status !== 'generated' && status !== 'absent')) return false;
  const readLatin1 = (file: string) =>
    tryLstat(file)?.isFile() ? readFileSync(file, 'latin1') : undefined;
  const splitLines = (text: string) => text.split(/\r*\n/);
  const files = tryLstat(path)?.isDirectory() ? [...readVendoredTree(path).files.keys()] : [''];
  return files.every((file) => {
    const text = readLatin1(joinPath(path, file));
    const originals = versions.flatMap((version) => readLatin1(joinPath(version.path, file)) ?? []);
    if (text === undefined || originals.length === 0) return false;
    const segments = tryCatch(() => splitAtMarkers(text, file));
    const textWithoutMarkers =
      segments instanceof SkillyardError
        ? text
        : joinMergeSegments(segments, ({ ours, theirs }) => ours + theirs);
    const originalLines = new Set(['', ...originals.flatMap(splitLines)]);
    return splitLines(textWithoutMarkers).every((line) => originalLines.has(line));
  });
}

/**
 * Returns the `paths` whose main file was committed with its current bytes while no lockfile listed
 * it.
 */
function findCommittedAsUnlisted(context: Context, root: string, paths: readonly string[]) {
  const pathsByMainFile = new Map(
    paths.map((path) => [toPortablePath(root, getMainFile(path)), path]),
  );
  const existingFiles = [...pathsByMainFile.keys()].filter((file) =>
    tryLstat(joinPath(root, file))?.isFile(),
  );
  // This filter skips the history search for an uncommitted edit.
  const blobByFile = findBlobsInHistory(context, root, existingFiles);
  const files = [...blobByFile.keys()];
  if (files.length === 0) return [];
  const pathspecs = files.length > MAX_PATHSPECS ? new Set(files.map(getTopDirectory)) : files;
  const log = queryGit(context, root, [
    ...['log', '--format=%H', '--raw', '--no-abbrev', '--no-renames', '--relative', '-z'],
    ...['--no-follow', '--no-show-signature', '--root', '--', ...pathspecs],
  ]);
  /** Undefined if `commit` is inconclusive: `undo` of `eject --all` lists a lockfile's paths again. */
  const listCommitPaths = memoize((commit: string) => {
    const text = readCommittedLockfile(context, root, commit);
    const isConclusive =
      text || queryGit(context, root, ['rev-list', '--merges', '-1', `${commit}..HEAD`]);
    return isConclusive ? new Map(listVendoredEntries(text)) : undefined;
  });
  let commit = '';
  return [...(log ?? '').matchAll(LOG_RECORD)].flatMap(([, header, blob, file = '']) => {
    commit = header ?? commit;
    const path = blob && blobByFile.get(file) === blob ? pathsByMainFile.get(file) : undefined;
    return path && listCommitPaths(commit)?.has(toPortablePath(root, path)) === false ? path : [];
  });
}

function getTopDirectory(portable: string): string {
  return portable.replace(/\/.*/s, '');
}

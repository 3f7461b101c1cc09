import { basename, dirname } from 'node:path';
import { getOwnProperty, isJsonEqual } from '../base/collections.ts';
import type { Env } from '../base/context.ts';
import { SkillyardError, tryOrUndefined } from '../base/errors.ts';
import { limits } from '../base/limits.ts';
import { runProgram } from '../base/programs.ts';
import { splitBom } from '../base/text.ts';
import {
  createCorruptLockfileError,
  isSameRelease,
  type Lockfile,
  type Pin,
  type Pins,
  parsePins,
} from '../model/lockfile.ts';
import {
  getDataFormat,
  type ManifestFile,
  PACKAGE_KEY,
  parseManifestDocument,
} from '../model/manifest.ts';
import { getEntrySpec, type Manifest } from '../model/manifest-schema.ts';
import { mergeExtensionEntry, mergePin } from '../model/merge-extension.ts';
import {
  joinMergeSegments,
  type MergeSegment,
  splitAtMarkers,
} from '../model/syntax/conflict-markers.ts';
import { DataSyntaxError, jsonFormat, rewriteData } from '../model/syntax/data-file.ts';
import {
  type EntryConflict,
  type MergeSides,
  mergeEntries,
} from '../model/syntax/merge-entries.ts';

/** Returns the result of `parseSide` for `text`, or undefined if `text` is missing or invalid. */
function tryParse<T>(parseSide: (text: string) => T, text: string | undefined): T | undefined {
  return text === undefined ? undefined : tryOrUndefined(() => parseSide(text));
}

/** The index stage numbers of the versions that git stores until the merge is finished. */
const STAGES = { base: 1, ours: 2, theirs: 3 };

export function readIndexStage(side: keyof MergeSides, path: string, env: Env): string | undefined {
  return readGitVersion(`:${STAGES[side]}`, path, env);
}

/** Returns the text of `path` at `revision`, or undefined if git has none. */
export function readGitVersion(revision: string, path: string, env: Env): string | undefined {
  const object = `${revision}:./${basename(path)}`;
  const { status, stdout } = runProgram('git', ['cat-file', 'blob', object], {
    cwd: dirname(path),
    env,
    maxBuffer: limits.dataFile.max,
  });
  return status === 0 ? stdout.toString() : undefined;
}

/**
 * Only the base distinguishes a removal on one side from an addition on the other, so git is
 * queried for it.
 */
function parseSidesFromMarkers<T>(
  segments: MergeSegment[],
  path: string,
  env: Env,
  parseSide: (text: string) => T,
): MergeSides<T> {
  const hasBase = segments.every(
    (segment) => typeof segment === 'string' || segment.base !== undefined,
  );
  const baseText = hasBase ? joinMergeSegments(segments, ({ base = '' }) => base) : undefined;
  return {
    ours: parseSide(joinMergeSegments(segments, ({ ours }) => ours)),
    theirs: parseSide(joinMergeSegments(segments, ({ theirs }) => theirs)),
    base: tryParse(parseSide, readIndexStage('base', path, env)) ?? tryParse(parseSide, baseText),
  };
}

/**
 * Lockfile entries are so similar that a line-based merge can pair the wrong ones. The file is not
 * edited manually, so the complete sides in git's index are preferred while they exist.
 */
function readSidesFromIndex<T>(
  path: string,
  env: Env,
  parseSide: (text: string) => T,
): MergeSides<T> | undefined {
  const [base, ours, theirs] = (['base', 'ours', 'theirs'] as const).map((side) =>
    tryParse(parseSide, readIndexStage(side, path, env)),
  );
  return ours && theirs && { base, ours, theirs };
}

function createMergeConflictError(path: string, details: string[], hint: string): SkillyardError {
  const message = `Both sides of the merge changed these entries of ${path}:`;
  return new SkillyardError('merge-conflict', message, { details, hint });
}

/** Merges both sides of a manifest with conflict markers, and returns the text. */
export function mergeManifest({ path, text: conflictText = '' }: ManifestFile, env: Env): string {
  const segments = splitAtMarkers(conflictText, path);
  const parseSide = (side: string) => parseManifestDocument({ path, text: side }) ?? {};
  const sides = parseSidesFromMarkers(segments, path, env, parseSide);
  const conflicts: EntryConflict[] = [];
  const isEntry = (keys: readonly string[]) => keys.length === (keys[0] === PACKAGE_KEY ? 3 : 2);
  const merged = mergeEntries(sides, isEntry, conflicts, (entry, keys) =>
    keys.at(-2) === 'extensions' ? mergeExtensionEntry(entry) : undefined,
  );
  if (conflicts.length > 0) {
    const formatValue = (value: unknown) => JSON.stringify(value) ?? 'removed';
    const details = conflicts.map(
      ({ path, ours, theirs }) =>
        `${path.join('.')}: ours ${formatValue(ours)}, theirs ${formatValue(theirs)}`,
    );
    throw createMergeConflictError(
      path,
      details,
      'Keep one side of each in that file, then run skillyard install.',
    );
  }
  const [bom, oursText] = splitBom(joinMergeSegments(segments, (hunk) => hunk.ours));
  const text = rewriteData(getDataFormat(path), oursText, [], sides.ours, merged);
  const commentedText = segments.reduce<string>(
    (result, segment) =>
      typeof segment === 'string' ? result : restoreComments(result, segment.theirs),
    text,
  );
  return bom + (isJsonEqual(tryParse(parseSide, commentedText), merged) ? commentedText : text);
}

const COMMENT_PATTERN = /(?:^|\s)((?:\/\/|#|\/\*).*)/;

/** Inserts each comment of `theirsText` that `text` lacks above the entry that it belonged to. */
function restoreComments(text: string, theirsText: string): string {
  const lines = text.split(/(?<=\n)/);
  const parseKey = (line: string) => /^\s*["']?([^\s"':#/][^"':]*)["']?\s*:/.exec(line)?.[1];
  const theirLines = theirsText.split(/\r?\n/);
  for (const [index, line] of theirLines.entries()) {
    const comment = COMMENT_PATTERN.exec(line)?.[1];
    if (!comment || text.includes(comment)) continue;
    const key = theirLines.slice(index).map(parseKey).find(Boolean);
    const insertIndex = Math.max(
      0,
      lines.findIndex((existingLine) => key && parseKey(existingLine) === key),
    );
    const [, indent = '', lineEnd = '\n'] =
      /^([ \t]*).*(\r?\n)?/.exec(lines[insertIndex] ?? '') ?? [];
    lines.splice(insertIndex, 0, indent + comment + lineEnd);
  }
  return lines.join('');
}

/** A pin that one side only upgraded to the current format does not count as changed by that side. */
function normalizePinFormats({ base, ours, theirs }: MergeSides<Pins>): MergeSides<Pins> {
  const upgradePin = (name: string, pin: Pin) =>
    [getOwnProperty(ours, name), getOwnProperty(theirs, name)].find(
      (candidate) =>
        candidate &&
        !candidate.format &&
        candidate.spec === pin.spec &&
        isSameRelease(candidate, pin),
    ) ?? pin;
  const upgradePins = (pins: Pins): Pins =>
    Object.fromEntries(
      Object.entries(pins).map(([name, pin]) => [name, pin.format ? upgradePin(name, pin) : pin]),
    );
  return { base: base && upgradePins(base), ours: upgradePins(ours), theirs: upgradePins(theirs) };
}

/**
 * Merges the pins of a lockfile with conflict markers. If both sides pinned one extension, the
 * merged `manifest` may select the pin. `isRepinned` matches the extensions that the command is
 * about to pin again.
 */
export function mergeLockfile(
  { path, text = '' }: Lockfile,
  manifest: Manifest,
  env: Env,
  isRepinned: (name: string) => boolean,
): Pins {
  function parseSide(side: string): Pins {
    try {
      return parsePins(jsonFormat.parse(side.trimStart()), path);
    } catch (error) {
      throw error instanceof DataSyntaxError
        ? createCorruptLockfileError(path, [`${error.message}.`])
        : error;
    }
  }
  const conflicts: EntryConflict[] = [];
  const sides =
    readSidesFromIndex(path, env, parseSide) ??
    parseSidesFromMarkers(splitAtMarkers(text, path), path, env, parseSide);
  const pins = {
    ...(mergeEntries(
      normalizePinFormats(sides),
      (keys) => keys.length === 1,
      conflicts,
      mergePin,
    ) as Pins),
  };
  const unresolvedConflicts: string[] = [];
  for (const conflict of conflicts) {
    const [name = ''] = conflict.path;
    const candidatePins = [conflict.ours, conflict.theirs].filter(
      (pin) => pin !== undefined,
    ) as Pin[];
    const manifestEntry = getOwnProperty(manifest.extensions, name);
    const matchingPins = candidatePins.filter(
      ({ spec }) =>
        candidatePins.length === 1 || (manifestEntry && spec === getEntrySpec(manifestEntry)),
    );
    if (matchingPins[0] && matchingPins.length === 1) pins[name] = matchingPins[0];
    else if (!isRepinned(name))
      unresolvedConflicts.push(
        `${name}: ours ${candidatePins[0]?.version}, theirs ${candidatePins[1]?.version}`,
      );
  }
  if (unresolvedConflicts.length === 0) return pins;
  const hint = 'Pin each again with skillyard update <name>, or skillyard add <name>@<version>.';
  throw createMergeConflictError(path, unresolvedConflicts, hint);
}

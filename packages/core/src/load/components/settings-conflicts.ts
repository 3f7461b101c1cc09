import {
  parseSettingsEntries,
  updateSettingsEntries,
} from '../../agents/components/settings-entries.ts';
import type { Env } from '../../base/context.ts';
import { tryOrUndefined } from '../../base/errors.ts';
import { detectLineEnding } from '../../base/text.ts';
import type { ServerRow, SettingsEntry } from '../../model/server-settings.ts';
import { joinMergeSegments, splitAtMarkers } from '../../model/syntax/conflict-markers.ts';
import { readGitVersion, readIndexStage } from '../merge-conflicts.ts';

interface SideTexts {
  ours: string;
  theirs: string;
  base?: string;
}

interface ResolvedSettings {
  /** The side that has all of the user's settings. */
  text: string;
  /** The entries of that side, and the managed entries of the other. */
  entries: Map<string, SettingsEntry>;
}

/**
 * Selects a side of the merge conflict in `text`. Returns undefined if that would lose a user's
 * change, or if a side is invalid or has an edited managed entry.
 */
export function resolveSettingsConflict(
  row: ServerRow,
  path: string,
  text: string,
  env: Env,
): ResolvedSettings | undefined {
  return (
    selectSide(row, parseMarkerSides(path, text)) ??
    selectSide(row, readIndexSides(path, text, env))
  );
}

function parseMarkerSides(path: string, text: string): SideTexts | undefined {
  const segments = tryOrUndefined(() => splitAtMarkers(text, path));
  return (
    segments && {
      ours: joinMergeSegments(segments, ({ ours }) => ours),
      theirs: joinMergeSegments(segments, ({ theirs }) => theirs),
    }
  );
}

/**
 * Git merges by line, so the text around the markers can mix two entries. The index has the exact
 * sides, which apply only while `text` equals git's output, `AUTO_MERGE`.
 */
function readIndexSides(path: string, text: string, env: Env): SideTexts | undefined {
  const normalizeLineEndings = (source: string | undefined) =>
    source?.replace(/\r?\n/g, detectLineEnding(text));
  const mergeOutput = readGitVersion('AUTO_MERGE', path, env);
  if (normalizeLineEndings(mergeOutput) !== normalizeLineEndings(text)) return undefined;
  const [ours, theirs, base = ''] = (['ours', 'theirs', 'base'] as const).map((side) => {
    const blob = readIndexStage(side, path, env);
    // They differ if git converts line endings on checkout.
    return mergeOutput === text ? blob : normalizeLineEndings(blob);
  });
  return ours === undefined || theirs === undefined ? undefined : { ours, theirs, base };
}

function selectSide(row: ServerRow, sides: SideTexts | undefined): ResolvedSettings | undefined {
  if (!sides) return undefined;
  const managedEntries: Array<[string, SettingsEntry]> = [];
  const [ours, theirs] = [sides.ours, sides.theirs].map((text) => {
    const entries = parseSettingsEntries(row, text);
    if ('parseError' in entries || entries.values().some(({ isEdited }) => isEdited))
      return undefined;
    managedEntries.push(...entries.entries().filter(([, { isManaged }]) => isManaged));
    return { text, entries };
  });
  if (!ours || !theirs) return undefined;
  const [ourUserText, theirUserText, baseUserText] = [ours.text, theirs.text, sides.base].map(
    (text) =>
      text === undefined ? undefined : (updateSettingsEntries(row, text, new Map()) ?? ''),
  );
  const isOursComplete = theirUserText === ourUserText || theirUserText === baseUserText;
  if (!isOursComplete && ourUserText !== baseUserText) return undefined;
  const { text, entries } = isOursComplete ? ours : theirs;
  return { text, entries: new Map([...managedEntries, ...entries]) };
}

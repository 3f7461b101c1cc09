import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { CLAUDE_PLUGIN_SETTINGS } from '../../agents/components/component-paths.ts';
import { listServerRows } from '../../agents/components/rows.ts';
import {
  parseSettingsEntries,
  updateSettingsEntries,
} from '../../agents/components/settings-entries.ts';
import type { Context } from '../../base/context.ts';
import { resolveRealPath, tryStat } from '../../base/files/disk.ts';
import { joinPath } from '../../base/files/paths.ts';
import type { Stat } from '../../base/files/stat-cache.ts';
import { formatLimitMessage, limits } from '../../base/limits.ts';
import type { Layer } from '../../model/layer.ts';
import { isWriteAllowed } from '../../model/layer.ts';
import type { SettingsFile, SettingsText } from '../../model/snapshot/components.ts';
import type { LayerContents } from '../../model/snapshot/layer.ts';
import { hasConflictMarkers } from '../../model/syntax/conflict-markers.ts';
import { resolveRowPaths } from './row-paths.ts';
import { resolveSettingsConflict } from './settings-conflicts.ts';

export function readSettingsFiles(
  context: Context,
  { layer, scan }: Pick<LayerContents, 'layer' | 'scan'>,
  stat: Stat,
): SettingsFile[] {
  const targets = listServerRows(scan.declaredRows).flatMap((row) => {
    const paths = resolveRowPaths(row, layer, context);
    const activePath = paths.find((path) => stat(path)) ?? paths.at(-1);
    return paths.map((path) => ({ row, path, isInUse: path === activePath && !row.isFormer }));
  });
  return targets.flatMap((target): SettingsFile | [] => {
    const { row, path } = target;
    // A path has one result, so its former rows are merged into the row that edits it.
    const rows = targets.flatMap((other) => (other.path === path ? other.row : []));
    if (row.isFormer && row !== (rows.find(({ isFormer }) => !isFormer) ?? rows[0])) return [];
    const file = { ...target, ...readSettingsText(path, layer) };
    const isConflicted =
      file.text !== undefined &&
      hasConflictMarkers(file.text) &&
      // A multi-line TOML string may contain marker lines.
      'parseError' in parseSettingsEntries(row, file.text);
    const conflictedText = isConflicted ? file.text : undefined;
    const resolved = conflictedText
      ? resolveSettingsConflict(row, path, conflictedText, context.env)
      : undefined;
    const baseText = rows
      .filter(({ isFormer, format }) => isFormer && format !== row.format)
      .reduce(
        (text, formerRow) => updateSettingsEntries(formerRow, text, new Map()),
        resolved?.text ?? file.text,
      );
    const entries = baseText === undefined ? new Map() : parseSettingsEntries(row, baseText);
    return 'parseError' in entries
      ? {
          ...file,
          text: undefined,
          conflictedText,
          baseText,
          entries: new Map(),
          errorMessage: entries.parseError,
        }
      : { ...file, conflictedText, baseText, entries: resolved?.entries ?? entries };
  });
}

/** Reads the file in which a project disables Claude Code's plugins. */
export function readPluginSettings(layer: Layer, stat: Stat): SettingsText {
  const path = resolveRealPath(joinPath(layer.root, CLAUDE_PLUGIN_SETTINGS.path));
  return readSettingsText(path, layer, stat);
}

function readSettingsText(path: string, layer: Layer, stat: Stat = tryStat): SettingsText {
  const createErrorResult = (errorMessage: string) => ({ path, text: undefined, errorMessage });
  if (!isWriteAllowed(layer, path)) return createErrorResult('It is outside the project.');
  const stats = stat(path);
  if (!stats) return { path, text: undefined };
  if (!stats.isFile()) return createErrorResult('It is not a file.');
  if (stats.size > limits.dataFile.max)
    return createErrorResult(formatLimitMessage(limits.dataFile, 'It'));
  const bytes = readFileSync(path);
  return isUtf8(bytes)
    ? { path, text: bytes.toString() }
    : createErrorResult('It is not UTF-8 text.');
}

import { parseEntryMarker } from '../../agents/components/entry-markers.ts';
import { listTargetDirectories } from '../../agents/directories.ts';
import { createErrorDiagnostic, type Diagnostic } from '../../base/diagnostic.ts';
import type { Item } from '../../model/item.ts';
import type { LayerSnapshot } from '../../model/snapshot/layer.ts';
import type { Workspace } from '../../model/snapshot/workspace.ts';
import { getBlockedReason } from '../../plan/components/consent.ts';
import { describeSettingsConflict } from '../../plan/components/servers.ts';

/**
 * Finds conflict markers in the settings files that have managed entries or are due to get some.
 * `pinnedItems` come from the lockfile, so nothing needs to be installed.
 */
export function findSettingsConflicts(
  workspace: Workspace,
  snapshot: LayerSnapshot,
  pinnedItems: readonly Item[],
): Diagnostic[] {
  const { layer, manifest } = snapshot;
  const servers = pinnedItems.filter(({ kind }) => kind === 'mcp');
  if (servers.length === 0) return [];
  const hasAllowedServer = servers.some(({ origin }) => !getBlockedReason(manifest, origin, 'mcp'));
  const agentIds = listTargetDirectories(layer, manifest, workspace).map(({ agent }) => agent.id);
  return workspace.scanComponents(snapshot).settings.flatMap((file) => {
    const { row, path, isInUse, conflictedText } = file;
    const isTarget =
      hasAllowedServer && isInUse && (row.isDeclared || agentIds.includes(row.agent));
    return conflictedText && (isTarget || parseEntryMarker(conflictedText))
      ? createErrorDiagnostic('bad-settings', describeSettingsConflict(file, layer), path)
      : [];
  });
}

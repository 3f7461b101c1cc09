import type { Context } from '../../base/context.ts';
import { joinPath } from '../../base/files/paths.ts';
import type { ComponentRow } from '../../model/component-row.ts';
import { isGlobal, type Layer } from '../../model/layer.ts';
import { claudeAdapter } from '../adapters/claude.ts';
import { findAgent, getAgentSettingsDirectory } from '../directories.ts';
import { AGENTS } from '../table.ts';
import type { FileRow } from './rows.ts';

/**
 * Claude Code loads plugins from its skills directory. Skillyard places one there with only the
 * components that Claude Code cannot load otherwise. No skill name can have this suffix.
 */
export const CLAUDE_PLUGIN_SUFFIX = '+plugin';

/** The user's per-project settings that enable and disable Claude Code's plugins. */
export const CLAUDE_PLUGIN_SETTINGS = {
  path: '.claude/settings.local.json',
  fileType: 'json',
  key: 'enabledPlugins',
} as const;

export function getClaudePluginsDirectory(layer: Layer, context: Context): string {
  return joinPath(getAgentSettingsDirectory(claudeAdapter, layer, context), 'skills');
}

/** Returns the paths of `row` in `layer`. Symlinks are not resolved. */
export function listRowPaths(
  row: Pick<ComponentRow, 'agent' | 'isDeclared'> &
    Record<Layer['scope'], string | readonly string[]>,
  layer: Layer,
  context: Context,
): string[] {
  const base =
    isGlobal(layer) && !row.isDeclared
      ? getAgentSettingsDirectory(findAgent(AGENTS, row.agent), layer, context)
      : layer.base;
  return [row[layer.scope]].flat().map((path) => joinPath(base, path));
}

/** Lists the ids of the agents that load a row's files in `layer`. */
export function listRowReaders({ agent, alsoReadBy = [] }: FileRow, layer: Layer): string[] {
  return isGlobal(layer) ? [agent] : [agent, ...alsoReadBy];
}

import {
  CLAUDE_PLUGIN_SUFFIX,
  getClaudePluginsDirectory,
} from '../../agents/components/component-paths.ts';
import type { Context } from '../../base/context.ts';
import { listDirectoryNames, tryStat } from '../../base/files/disk.ts';
import type { Stat } from '../../base/files/stat-cache.ts';
import { isGlobal, type Layer } from '../../model/layer.ts';
import type { ComponentScan } from '../../model/snapshot/components.ts';
import type { LayerContents } from '../../model/snapshot/layer.ts';
import { scanComponentFiles } from './files.ts';
import { readPluginSettings, readSettingsFiles } from './settings.ts';

export function scanComponents(
  context: Context,
  contents: Pick<LayerContents, 'layer' | 'scan'>,
  stat: Stat = tryStat,
): ComponentScan {
  return {
    ...scanComponentFiles(context, contents, stat),
    settings: readSettingsFiles(context, contents, stat),
    pluginSettings: isGlobal(contents.layer) ? undefined : readPluginSettings(contents.layer, stat),
  };
}

/** Whether `layer` has a plugin directory for Claude Code. */
export function hasClaudePlugin(context: Context, layer: Layer): boolean {
  const directory = getClaudePluginsDirectory(layer, context);
  const names = tryStat(directory)?.isDirectory() ? listDirectoryNames(directory) : [];
  return names.some((name) => name.endsWith(CLAUDE_PLUGIN_SUFFIX));
}

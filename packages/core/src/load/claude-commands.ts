import { join } from 'node:path';
import { claudeAdapter } from '../agents/adapters/claude.ts';
import { getAgentSettingsDirectory } from '../agents/directories.ts';
import { indexBy } from '../base/collections.ts';
import type { Context } from '../base/context.ts';
import { listDirectoryNames, tryStat } from '../base/files/disk.ts';
import { joinPath } from '../base/files/paths.ts';
import type { Stat } from '../base/files/stat-cache.ts';
import { type Command, formatLocalOrigin } from '../model/item.ts';
import { createGlobalLayer, createProjectLayer, isGlobal, type Layer } from '../model/layer.ts';
import { normalizeName } from '../model/skill-name.ts';
import { isPlacedComponent } from './components/files.ts';
import { listProjectAncestors } from './nesting.ts';
import { ignorePermissionDenied } from './read-entries.ts';

/**
 * Returns, by name, the commands that a skill placed in `layer` would override. Project commands
 * take precedence over personal ones.
 */
export function readClaudeCommands(context: Context, layer: Layer, stat: Stat = tryStat) {
  const listAncestorLayers = () =>
    listProjectAncestors(context, layer.root).reverse().map(createProjectLayer);
  const layers = isGlobal(layer)
    ? [layer]
    : [createGlobalLayer(context), ...listAncestorLayers(), layer];
  const commands = layers.flatMap((commandLayer): Command[] => {
    const directory = join(
      getAgentSettingsDirectory(claudeAdapter, commandLayer, context),
      'commands',
    );
    // Claude Code cannot read an inaccessible directory either.
    return (
      ignorePermissionDenied(() =>
        (stat(directory) ? listDirectoryNames(directory) : [])
          .filter((name) => /^[^.].*\.md$/i.test(name) && stat(joinPath(directory, name))?.isFile())
          .filter((name) => !isPlacedComponent(joinPath(directory, name)))
          .map((fileName) => {
            const file = joinPath(directory, fileName);
            const name = normalizeName(fileName.slice(0, -'.md'.length));
            return {
              name,
              layer: commandLayer,
              origin: formatLocalOrigin(commandLayer, file),
              file,
            };
          }),
      ) ?? []
    );
  });
  return indexBy(commands, 'name');
}

// If two plugins share a name, Claude Code loads only the one in the home directory. So a global
// plugin is aliased while a project has a different plugin with its name, and that project disables
// the alias.
import { getOwnProperty } from '../../base/collections.ts';
import { KIND_HANDLERS } from '../../kinds/table.ts';
import { formatItemId } from '../../model/kind.ts';
import type { LayerContents } from '../../model/snapshot/layer.ts';
import { getBlockedReason } from '../components/consent.ts';
import { getGoverningManifest } from '../desired/skill-consent.ts';

/** Maps a plugin's name to a signature of its content and allowed components. */
export type ClaudePlugins = ReadonlyMap<string, string>;

const ALIAS_KEY_PREFIX = 'plugin:';

/** Agent Plugins forbids `--` in a name, which makes a collision with a real plugin unlikely. */
export const PLUGIN_ALIAS_SUFFIX = '--global';

/** The plugins of a layer that have allowed hooks, servers, workflows or styles. */
export function getClaudePlugins(contents: LayerContents): ClaudePlugins {
  const signatures = new Map<string, string>();
  for (const extension of contents.extensions) {
    const { name, content, components = [] } = extension;
    const allowedComponents = components.filter(
      ({ kind }) =>
        KIND_HANDLERS[kind].placement !== 'file' &&
        !getBlockedReason(getGoverningManifest(contents, extension), name, kind),
    );
    if (allowedComponents[0])
      signatures.set(
        allowedComponents[0].plugin,
        `${content} ${allowedComponents.map(formatItemId)}`,
      );
  }
  return signatures;
}

/** The names under which `global` and `project` have different plugins. */
export function findPluginCollisions(
  global: ClaudePlugins | undefined,
  project: ClaudePlugins | undefined,
): string[] {
  return [...(project ?? [])].flatMap(([name, signature]) =>
    (global?.get(name) ?? signature) === signature ? [] : name,
  );
}

/** The key in a layer's `aliases` for the plugin `name`. No item has such an id. */
export function toPluginAliasKey(name: string): string {
  return ALIAS_KEY_PREFIX + name;
}

/** The alias for a key of `toPluginAliasKey`. Undefined for any other key. */
export function toPluginAlias(key: string): string | undefined {
  return key.startsWith(ALIAS_KEY_PREFIX)
    ? key.slice(ALIAS_KEY_PREFIX.length) + PLUGIN_ALIAS_SUFFIX
    : undefined;
}

/** Returns the Claude Code alias of the layer's plugin `name`, if any. */
export function getPluginAlias({ aliases }: LayerContents, name: string): string | undefined {
  return getOwnProperty(aliases, toPluginAliasKey(name))?.alias;
}

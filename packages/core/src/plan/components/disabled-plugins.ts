import { CLAUDE_PLUGIN_SETTINGS } from '../../agents/components/component-paths.ts';
import { createJsonSettingsFormat, setJsonEntry } from '../../agents/components/settings-json.ts';
import { createWarning, type Diagnostic } from '../../base/diagnostic.ts';
import { splitBom } from '../../base/text.ts';
import type { DesiredSettings } from '../../model/plan.ts';
import type { SettingsText } from '../../model/snapshot/components.ts';
import { DataSyntaxError } from '../../model/syntax/data-file.ts';
import {
  type ClaudePlugins,
  findPluginCollisions,
  PLUGIN_ALIAS_SUFFIX,
} from '../names/claude-plugins.ts';

const ID_SUFFIX = `${PLUGIN_ALIAS_SUFFIX}@skills-dir`;

/**
 * Disables, in a project's Claude Code settings, the alias of each global plugin that collides with
 * one of `projectPlugins`. An entry remains while the project has its plugin, so that the result of
 * `check` does not depend on the home directory.
 */
export function planDisabledPlugins(
  { path, text: before, errorMessage }: SettingsText,
  projectPlugins: ClaudePlugins,
  globalPlugins: ClaudePlugins | undefined,
): { files: DesiredSettings[]; diagnostics: Diagnostic[] } {
  const collisions = findPluginCollisions(globalPlugins, projectPlugins);
  function reportError(reason: string) {
    const diagnostics = collisions.map((name) => {
      const message = `${reason} The file is left unchanged, so Claude Code also loads your global plugin "${name}" here. Correct it, then run skillyard install.`;
      return createWarning('bad-settings', message, path);
    });
    return { files: [], diagnostics };
  }
  if (errorMessage) return reportError(errorMessage);
  try {
    const after = editEntries(before, collisions, projectPlugins);
    return {
      files: after === before ? [] : [{ path, before, after }],
      diagnostics: [],
    };
  } catch (error) {
    if (!(error instanceof DataSyntaxError)) throw error;
    return reportError(`${error.message}.`);
  }
}

function editEntries(
  before: string | undefined,
  collisions: readonly string[],
  projectPlugins: ClaudePlugins,
): string | undefined {
  if (collisions.length === 0 && !before?.includes(ID_SUFFIX)) return before;
  const format = createJsonSettingsFormat(CLAUDE_PLUGIN_SETTINGS);
  const [bom, original] = splitBom(before);
  const { entries } = format.read(original);
  let text = original;
  for (const id of collisions.map((name) => name + ID_SUFFIX))
    if (!entries.has(id)) text = setJsonEntry(CLAUDE_PLUGIN_SETTINGS, text, id, false);
  for (const [id, { value }] of entries) {
    const isStale = id.endsWith(ID_SUFFIX) && !projectPlugins.has(id.slice(0, -ID_SUFFIX.length));
    if (isStale && value === false)
      text = format.removeEmptyContainer(format.remove(text, id), 'file');
  }
  if (text === original) return before;
  return text.trim() === '' ? undefined : bom + text;
}

import { getOwnProperty } from '../base/collections.ts';
import { maskCredentials, tryOrUndefined } from '../base/errors.ts';
import { isInside } from '../base/files/paths.ts';
import { quoteShellArgument } from '../base/format.ts';
import { ROOT_PLUGIN } from '../model/component.ts';
import { createLocalLayer, isGlobal } from '../model/layer.ts';
import type { LayerContents } from '../model/snapshot/layer.ts';
import { createPins, type PinnedExtension } from '../model/state.ts';
import { getGoverningManifest } from '../plan/desired/skill-consent.ts';
import { rebasePath } from '../sources/path/spec.ts';
import { formatSourceArgument, parseArgument } from '../sources/spec.ts';
import { findPinnedName, formatAddCommand, formatPluginFlag } from './add-command.ts';
import type { Change } from './open.ts';

/**
 * Formats the `add` command that grants `consentTypes` to `extension` and keeps its pin. Uses
 * `rawArgument` only if it identifies the pin, which a tag or a marketplace with an external source
 * does not.
 */
export function formatAllowCommand(
  { context }: Change,
  contents: LayerContents,
  extension: PinnedExtension,
  consentTypes: readonly string[],
  rawArgument: string | undefined,
): string {
  const { name, isLocal, only } = extension;
  const { layer } = contents;
  // A note for a nested manifest instructs the user to run the command in that manifest's
  // directory.
  const cwd = isGlobal(layer) || isInside(layer.root, context.cwd) ? context.cwd : layer.root;
  const pins = createPins(contents.extensions.filter((candidate) => candidate.isLocal === isLocal));
  const plugin = extension.plugin === ROOT_PLUGIN ? undefined : extension.plugin;
  const identifiesPin = (text: string) => {
    const argument = tryOrUndefined(() => parseArgument(text, cwd, layer.root));
    return argument && findPinnedName(argument, plugin, pins) === name;
  };
  const source = formatSourceArgument(name, extension.spec, (path) =>
    rebasePath(path, layer.root, cwd),
  );
  const argument =
    [maskCredentials(rawArgument ?? source), source].find(identifiesPin) ?? `${name}@${source}`;
  // Without `--skill`, a dependency's new entry would select all of its default skills.
  const isDependency = !getOwnProperty(getGoverningManifest(contents, extension).extensions, name);
  const selection = isDependency && only ? `--skill ${quoteShellArgument(only.join(','))} ` : '';
  const flags = `${formatPluginFlag(plugin)}${selection}--allow ${consentTypes.join(',')}`;
  return formatAddCommand(argument, isLocal ? createLocalLayer(layer) : layer, flags);
}

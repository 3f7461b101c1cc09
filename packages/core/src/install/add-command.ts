import { quoteShellArgument } from '../base/format.ts';
import { ROOT_PLUGIN } from '../model/component.ts';
import type { Layer } from '../model/layer.ts';
import { getLayerFlag } from '../model/layer.ts';
import type { Pins } from '../model/lockfile.ts';
import type { Spec } from '../sources/source.ts';
import type { SourceArgument } from '../sources/spec.ts';
import { parseSpec } from '../sources/spec.ts';

/** `source` is a raw argument of `add`. */
export function formatAddCommand(source: string, layer: Layer, flags: string): string {
  return `skillyard add${getLayerFlag(layer)} ${quoteShellArgument(source)} ${flags}`.trimEnd();
}

/**
 * The `--plugin` flag that selects `plugin` from a marketplace, with a trailing space for further
 * flags.
 */
export function formatPluginFlag(plugin: string | undefined): string {
  if (!plugin || plugin === ROOT_PLUGIN) return '';
  return `--plugin ${/^[\w.-]+$/.test(plugin) ? plugin : '<name>'} `;
}

/** Whether `requestedSpec` has the source of `savedSpec`, and requests no other version. */
export function isSameSource(requestedSpec: Spec, savedSpec: Spec): boolean {
  const { origin, selector, ref, range } = requestedSpec;
  if (origin !== savedSpec.origin) return false;
  if (selector) return selector === savedSpec.selector;
  return (ref ?? range) === undefined || (ref === savedSpec.ref && range === savedSpec.range);
}

/**
 * Finds the extension in `pins` that `argument` and `plugin` identify without requesting another
 * version.
 */
export function findPinnedName(
  argument: SourceArgument,
  plugin: string | undefined,
  pins: Pins,
): string | undefined {
  return Object.entries(pins).find(([name, pin]) => {
    const pinnedPlugin = pin.plugin === ROOT_PLUGIN ? undefined : pin.plugin;
    const isNameMatch =
      argument.name === undefined ||
      argument.name === name ||
      (plugin && argument.spec.packageName);
    return (
      isNameMatch &&
      pinnedPlugin?.toLowerCase() === plugin?.toLowerCase() &&
      isSameSource(argument.spec, parseSpec(name, pin.spec))
    );
  })?.[0];
}

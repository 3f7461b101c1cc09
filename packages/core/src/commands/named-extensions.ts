import type { Context } from '../base/context.ts';
import { tryOrUndefined } from '../base/errors.ts';
import { isSameSource } from '../install/add-command.ts';
import type { OpenLayer } from '../install/open.ts';
import { getLockedPins, listLayerExtensions } from '../load/workspace.ts';
import type { Layer } from '../model/layer.ts';
import type { Pins } from '../model/lockfile.ts';
import type { Manifest } from '../model/manifest-schema.ts';
import { getEntrySpec } from '../model/manifest-schema.ts';
import { createPins } from '../model/state.ts';
import { hasConflictMarkers } from '../model/syntax/conflict-markers.ts';
import { parseArgument, parseSpec } from '../sources/spec.ts';

/** Returns the current pins, for a command that needs them only to interpret its arguments. */
export function getCurrentPins(target: OpenLayer): Pins {
  return hasConflictMarkers(target.files.lockfile.text ?? '')
    ? createPins(listLayerExtensions(target))
    : getLockedPins(target);
}

/** Finds the extension named `rawArgument`, or else the extensions that were added from that source. */
export function findExtensionsByArgument(
  rawArgument: string,
  specs: ReadonlyArray<{ name: string; spec: string }>,
  { cwd }: Context,
  { root }: Layer,
): string[] {
  if (specs.some(({ name }) => name === rawArgument)) return [rawArgument];
  const argument = tryOrUndefined(() => parseArgument(rawArgument, cwd, root));
  // A bare word parses as an npm package, but may be a skill name.
  if (!argument || argument.name !== undefined) return [];
  return specs.flatMap(({ name, spec }) =>
    isSameSource(argument.spec, parseSpec(name, spec)) ? name : [],
  );
}

/** Lists the extensions of a manifest in the format that `findExtensionsByArgument` accepts. */
export function listManifestSpecs({ extensions = {} }: Manifest) {
  return Object.entries(extensions).map(([name, entry]) => ({ name, spec: getEntrySpec(entry) }));
}

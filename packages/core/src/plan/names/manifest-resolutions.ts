import { getOwnProperty } from '../../base/collections.ts';
import { getOriginExtension } from '../../model/item.ts';
import { formatItemId } from '../../model/kind.ts';
import { getLayerFlag } from '../../model/layer.ts';
import { withManifestEntry } from '../../model/manifest.ts';
import type { Manifest, Resolutions } from '../../model/manifest-schema.ts';
import type { Note } from '../../model/notes.ts';
import type { LayerContents } from '../../model/snapshot/layer.ts';
import type { Workspace } from '../../model/snapshot/workspace.ts';
import { resolvePinnedItems } from '../components/names.ts';
import { listUnresolvedConflicts } from './conflict-diagnostics.ts';
import { computeNewOrigin, type PinTransition, withMovedOrigins } from './moved-origins.ts';

export type ManifestResolution = Resolutions[string];

/** A manifest with edited `resolutions`, and a note for the user about each edit. */
export interface ResolutionEdit {
  manifest: Manifest;
  notes: Array<Note | string>;
}

/**
 * For each conflict that the new pins create or extend, records a resolution for the extension that
 * currently has the name. A new name resolves to the first extension in the manifest.
 */
export function preserveNameOwners(
  workspace: Workspace,
  contents: LayerContents,
  requestedManifest: Manifest,
  pins: PinTransition,
): ResolutionEdit {
  const result: ResolutionEdit = withMovedOrigins(requestedManifest, pins);
  const { manifest } = result;
  const conflicts = listUnresolvedConflicts(
    resolvePinnedItems(workspace, { ...contents, manifest }, pins.after),
  ).filter(({ conflicting }) => conflicting[0]?.provider === 'extension');
  const previousResolutions =
    conflicts.length > 0
      ? resolvePinnedItems(workspace, contents, pins.before).resolutions
      : undefined;
  const order = Object.keys(manifest.extensions ?? {});
  const getManifestIndex = (origin: string) => {
    const index = order.indexOf(getOriginExtension(origin));
    return index < 0 ? order.length : index;
  };
  for (const { winner, conflicting, candidates } of conflicts) {
    const name = formatItemId(winner);
    const previous = previousResolutions?.get(name);
    const origins = conflicting
      .map(({ origin }) => origin)
      .sort((a, b) => getManifestIndex(a) - getManifestIndex(b));
    if (
      previous &&
      origins.every((origin) =>
        previous.conflicting.some((candidate) => candidate.origin === origin),
      )
    )
      continue;
    const previousOwner = previous && computeNewOrigin(name, previous.winner.origin, pins);
    const use = candidates.find(({ origin }) => origin === previousOwner)?.origin ?? origins[0];
    const otherOrigins = origins.filter((origin) => origin !== use);
    const resolution = { ...getOwnProperty(manifest.resolutions, name), use };
    result.manifest = withManifestEntry(result.manifest, 'resolutions', name, resolution);
    const command = `skillyard resolve ${name}${getLayerFlag(contents.layer)}`;
    result.notes.push({
      retainedName: name,
      message: `"${name}" stays with ${use}; ${otherOrigins.join(' and ')} has one too. To switch: ${command} --use ${otherOrigins[0]}. To have both: ${command} --from ${otherOrigins[0]} --as <name>`,
    });
  }
  return result;
}

/** Removes the resolutions that refer to `removedExtensions`. */
export function removeExtensionResolutions(
  removedExtensions: readonly string[],
  manifest: Manifest,
): ResolutionEdit {
  const result: ResolutionEdit = { manifest, notes: [] };
  for (const [name, resolution] of Object.entries(manifest.resolutions ?? {})) {
    const { use = [], rename = {}, exclude = [] } = resolution;
    const removedOrigins = [use, Object.keys(rename), exclude]
      .flat()
      .filter((origin) => removedExtensions.includes(getOriginExtension(origin)));
    if (removedOrigins.length === 0) continue;
    const remaining = removedOrigins.reduce<ManifestResolution | undefined>(
      withoutOrigin,
      resolution,
    );
    result.manifest = withManifestEntry(result.manifest, 'resolutions', name, remaining);
    result.notes.push(
      `The resolution for "${name}" no longer applies because its extension was removed, and was dropped.`,
    );
  }
  return result;
}

/** Returns `resolution` without its references to `origin`, or undefined if it becomes empty. */
export function withoutOrigin(
  resolution: ManifestResolution | undefined,
  origin: string,
): ManifestResolution | undefined {
  const rename = Object.entries(resolution?.rename ?? {}).filter(([from]) => from !== origin);
  const exclude = (resolution?.exclude ?? []).filter((from) => from !== origin);
  const remaining = {
    ...(resolution?.use && resolution.use !== origin && { use: resolution.use }),
    ...(rename.length > 0 && { rename: Object.fromEntries(rename) }),
    ...(exclude.length > 0 && { exclude }),
  };
  return Object.keys(remaining).length > 0 ? remaining : undefined;
}

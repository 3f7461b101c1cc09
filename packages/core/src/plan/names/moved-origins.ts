import { getOwnProperty, isJsonEqual } from '../../base/collections.ts';
import { getOriginExtension, getSkillIdentity } from '../../model/item.ts';
import type { Pins } from '../../model/lockfile.ts';
import { withManifestEntry } from '../../model/manifest.ts';
import type { Manifest } from '../../model/manifest-schema.ts';

/** A lockfile's pins before and after a command. */
export type PinTransition = Record<'before' | 'after', Pins>;

/**
 * Returns the origin of an extension's skill under the new pins. An origin includes the plugin name
 * only while the extension has another skill with the same name.
 */
export function computeNewOrigin(name: string, origin: string, pins: PinTransition): string {
  const extension = getOriginExtension(origin);
  const listSameNamedSkills = (sidePins: Pins) =>
    Object.entries(getOwnProperty(sidePins, extension)?.skills ?? {})
      .map(([skill, { hash }]) => ({ ...getSkillIdentity(extension, skill), hash }))
      .filter((skill) => skill.name === name);
  const previousSkill = listSameNamedSkills(pins.before).find((skill) => skill.origin === origin);
  const currentSkills = listSameNamedSkills(pins.after);
  if (!previousSkill || currentSkills.some((skill) => skill.origin === origin)) return origin;
  const successor =
    currentSkills.find(({ hash }) => hash === previousSkill.hash) ??
    (origin === extension ? currentSkills[0] : undefined);
  return successor?.origin ?? origin;
}

/** Updates each resolution whose skill's origin changes. */
export function withMovedOrigins(manifest: Manifest, pins: PinTransition) {
  const result = { manifest, notes: [] as string[] };
  for (const [name, resolution] of Object.entries(manifest.resolutions ?? {})) {
    const moveOrigin = (origin: string) => computeNewOrigin(name, origin, pins);
    const { use, rename, exclude } = resolution;
    const movedResolution = {
      ...resolution,
      ...(use && { use: moveOrigin(use) }),
      ...(rename && {
        rename: Object.fromEntries(
          Object.entries(rename).map(([from, to]) => [moveOrigin(from), to]),
        ),
      }),
      ...(exclude && { exclude: exclude.map(moveOrigin) }),
    };
    if (isJsonEqual(movedResolution, resolution)) continue;
    result.manifest = withManifestEntry(result.manifest, 'resolutions', name, movedResolution);
    result.notes.push(
      `The resolution for "${name}" was updated, because its extension has gained or lost another skill with that name.`,
    );
  }
  return result;
}

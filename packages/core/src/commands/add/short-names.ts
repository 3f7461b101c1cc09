import { getOwnProperty } from '../../base/collections.ts';
import { getEntrySpec } from '../../model/manifest-schema.ts';
import { parseSpec } from '../../sources/spec.ts';
import type { Addition, FetchContext } from './addition.ts';

/**
 * Renames each addition to its source's short name, unless another source uses that name. An
 * addition that the manifest has under its full name keeps it, so that adding it again creates no
 * duplicate.
 */
export function withShortNames(target: FetchContext, additions: readonly Addition[]): Addition[] {
  const usedNames = new Set(additions.map(({ name }) => name));
  return additions.map((addition) => {
    const { name, spec, release, isNamed } = addition;
    const { shortName = name } = release;
    if (isNamed || shortName === name || usedNames.has(shortName)) return addition;
    const { extensions } = target.manifest;
    if (getOwnProperty(extensions, name)) return addition;
    const existingEntry = getOwnProperty(extensions, shortName);
    const isAvailable = existingEntry
      ? parseSpec(shortName, getEntrySpec(existingEntry)).origin ===
        parseSpec(shortName, release.spec ?? spec.text).origin
      : !target.extensions.some((extension) => extension.name === shortName);
    if (!isAvailable) return addition;
    usedNames.add(shortName);
    return { ...addition, name: shortName };
  });
}

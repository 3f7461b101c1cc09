import { getOwnProperty } from '../base/collections.ts';
import { DEFAULT_SKILLS } from '../model/extension.ts';
import { withManifestEntry } from '../model/manifest.ts';
import type { ExtensionEntryFields } from '../model/manifest-schema.ts';
import {
  type ExtensionEntry,
  getEntryFields,
  type Manifest,
  toEntry,
} from '../model/manifest-schema.ts';

export function getExtensionFields({ extensions }: Manifest, name: string) {
  return getEntryFields(getOwnProperty(extensions, name));
}

/** Lists the selectors of an entry. Empty if there is no entry. */
export function listSelectors(entry: ExtensionEntry | undefined): readonly string[] {
  return entry === undefined ? [] : (getEntryFields(entry).skills ?? [DEFAULT_SKILLS]);
}

/** Returns `manifest` with `fields` merged into the entry of the extension `name`. */
export function withExtensionFields(
  manifest: Manifest,
  name: string,
  fields: ExtensionEntryFields,
): Manifest {
  return withManifestEntry(
    manifest,
    'extensions',
    name,
    toEntry({ ...getExtensionFields(manifest, name), ...fields }),
  );
}

/** Returns the shortest `skills` field that selects `skills`. */
export function normalizeSelection(skills: readonly string[]) {
  const names = [...new Set(skills)].sort();
  return names.length === 1 && names[0] === DEFAULT_SKILLS ? undefined : names;
}

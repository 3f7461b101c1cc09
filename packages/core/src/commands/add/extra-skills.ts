import { getOwnProperty } from '../../base/collections.ts';
import type { Change } from '../../install/open.ts';
import type { SolvedRequest } from '../../install/request.ts';
import { ROOT_PLUGIN } from '../../model/component.ts';
import type { Manifest } from '../../model/manifest-schema.ts';
import { normalizeSelection, withExtensionFields } from '../extension-entries.ts';
import type { Addition } from './addition.ts';
import { fetchAdditionContents } from './selection.ts';

/**
 * Some repositories are a plugin with commands, and have all their skills outside a plugin's skill
 * directories, such as at the top level. A new entry for such a plugin selects the skills that the
 * source provides when it is not read as a plugin.
 */
export async function withExtraSkills(
  { target }: Change,
  { manifest, extensions }: SolvedRequest,
  additions: readonly Addition[],
): Promise<Manifest> {
  let updatedManifest = manifest;
  for (const { extension, getContents } of extensions) {
    const { name, plugin, only, skills } = extension;
    if (plugin !== ROOT_PLUGIN || only || skills.length > 0) continue;
    const addition = additions.find((candidate) => candidate.name === name);
    if (!addition || getOwnProperty(target.manifest.extensions, name)) continue;
    const availableNames = new Set((await getContents()).skills.map((skill) => skill.name));
    if (availableNames.size === 0) continue;
    const nonPluginContents = await fetchAdditionContents(
      { ...addition, plugin: undefined },
      target.session,
    );
    const extraNames = nonPluginContents.skills.flatMap((skill) =>
      !skill.isOptIn && availableNames.has(skill.name) ? skill.name : [],
    );

    if (extraNames.length > 0)
      updatedManifest = withExtensionFields(updatedManifest, name, {
        plugin,
        skills: normalizeSelection(extraNames),
      });
  }
  return updatedManifest;
}

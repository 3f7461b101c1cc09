import { getOwnProperty } from '../../base/collections.ts';
import type { Context } from '../../base/context.ts';
import { createUnknownNameError, SkillyardError } from '../../base/errors.ts';
import { applyChange, withChange } from '../../install/change.ts';
import { withLocalExtensions } from '../../install/local.ts';
import { assertExtensionInTarget, assertSkillInTarget } from '../../install/other-manifests.ts';
import { planChange } from '../../install/plan.ts';
import { solveRequest, withManifest } from '../../install/request.ts';
import type { ChangeReport } from '../../model/api/changes.ts';
import type { ChangeOptions } from '../../model/api/options.ts';
import type { Item } from '../../model/item.ts';
import { withManifestEntry } from '../../model/manifest.ts';
import type { LayerSnapshot } from '../../model/snapshot/layer.ts';
import { removeExtensionResolutions } from '../../plan/names/manifest-resolutions.ts';
import {
  findExtensionsByArgument,
  getCurrentPins,
  listManifestSpecs,
} from '../named-extensions.ts';
import {
  assertSkillsUnedited,
  findMatchingSkills,
  noteBrokenCalls,
  withExclusions,
  withoutSelected,
} from './skills.ts';

/** Removes extensions and their orphaned dependencies, or individual skills by name or by pattern. */
export function removeExtensions(
  context: Context,
  names: readonly string[],
  options: ChangeOptions = {},
): Promise<ChangeReport> {
  return withChange(context, options, async (change) => {
    const { target } = change;
    const extensions: string[] = [];
    const skills: Item[] = [];
    for (const rawName of names) {
      const matchedExtensions = findExtensionsByArgument(
        rawName,
        listManifestSpecs(target.manifest),
        context,
        target.layer,
      );
      const isDependency = target.extensions.some(
        ({ name, via }) => name === rawName && via.length > 0,
      );
      const matchedSkills =
        matchedExtensions.length > 0 || isDependency ? [] : findMatchingSkills(rawName, change);
      if (matchedExtensions.length + matchedSkills.length === 0) {
        assertExtensionInTarget(change, rawName);
        assertSkillInTarget(change, rawName);
        throw createNotInManifestError(rawName, target);
      }
      extensions.push(...matchedExtensions);
      skills.push(...matchedSkills);
    }
    const manifest = extensions.reduce(
      (result, name) => withManifestEntry(result, 'extensions', name, undefined),
      withoutSelected(target.manifest, skills, getCurrentPins(target)),
    );
    const initialRequest = await solveRequest(change, manifest);
    const { before, after } = initialRequest.solved.pins;
    const removedNames = Object.keys(before).filter((name) => !getOwnProperty(after, name));
    const editedResolutions = withExclusions(
      removeExtensionResolutions(removedNames, manifest),
      skills,
      after,
    );
    editedResolutions.notes.forEach(change.note);
    const request = withManifest(change, initialRequest, editedResolutions.manifest);
    await noteBrokenCalls(change, request, skills);
    for (const name of extensions.filter((extensionName) => getOwnProperty(after, extensionName))) {
      change.note(`${name} stays installed, because another extension needs it.`);
    }
    // A local extension of the same name was shadowed by the removed shared extension.
    const hasShadowedLocalExtension = removedNames.some((name) =>
      getOwnProperty(target.local?.manifest.extensions, name),
    );
    const plannedChange = await planChange(
      change,
      hasShadowedLocalExtension ? await withLocalExtensions(change, request) : request,
    );
    if (!options.force) assertSkillsUnedited(plannedChange, skills);
    return applyChange(change, plannedChange);
  });
}

function createNotInManifestError(
  name: string,
  { manifest, state, local, scan }: LayerSnapshot,
): SkillyardError {
  if (getOwnProperty(local?.manifest.extensions, name)) {
    return new SkillyardError(
      'unknown-extension',
      `${name} is a local extension, and is not in the shared manifest.`,
      { hint: `Remove it with: skillyard remove --local ${name}` },
    );
  }
  const dependency = state?.extensions.find(
    (extension) => extension.name === name && extension.via.length > 0,
  );
  if (dependency) {
    return new SkillyardError(
      'unknown-extension',
      `${name} is installed because ${dependency.via.join(' → ')} needs it.`,
      {
        hint: `Remove ${dependency.via[0]}, or name the single skills to remove.`,
      },
    );
  }
  const unmanagedSkill = scan.skills.find((skill) => skill.name === name);
  if (unmanagedSkill) {
    return new SkillyardError(
      'hand-written-wins',
      `"${name}" is unmanaged, in ${unmanagedSkill.origin}.`,
      {
        hint: `Delete that directory yourself, or disable it with: skillyard disable ${name}`,
      },
    );
  }
  const skills = (state?.extensions ?? []).flatMap((extension) =>
    extension.skills.map((skill) => skill.name),
  );
  const { code, hint } = createUnknownNameError('extension', name, [
    ...Object.keys(manifest.extensions ?? {}),
    ...skills,
  ]);
  return new SkillyardError(
    code,
    `There is no extension called "${name}" here, and none has such a skill.`,
    { hint },
  );
}

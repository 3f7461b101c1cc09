import { resolve as resolvePath } from 'node:path';
import { stageSkillRename } from '../apply/rename-skill.ts';
import { getOwnProperty } from '../base/collections.ts';
import type { Context } from '../base/context.ts';
import { createUnknownNameError, SkillyardError } from '../base/errors.ts';
import { applyRequest } from '../install/apply-request.ts';
import { withChange } from '../install/change.ts';
import { enableRequestedSkills, getCurrentEnabledStates } from '../install/enabled-states.ts';
import type { Change } from '../install/open.ts';
import { assertSkillInTarget } from '../install/other-manifests.ts';
import { type ChangeRequest, solveRequest } from '../install/request.ts';
import { findProject } from '../load/find-project.ts';
import { findEjectedSkill } from '../load/unresolved-merges.ts';
import { getLockedPins, loadLayer } from '../load/workspace.ts';
import type { ChangeReport } from '../model/api/changes.ts';
import type { ConflictResolution } from '../model/api/conflicts.ts';
import type { ChangeOptions } from '../model/api/options.ts';
import { normalizeItemId, splitComponentId } from '../model/component.ts';
import { getStoredIdentity } from '../model/enabled-states.ts';
import { type Item, isUnmanaged, type SkillItem } from '../model/item.ts';
import { formatItemId } from '../model/kind.ts';
import { createGlobalLayer, isGlobal } from '../model/layer.ts';
import { withManifestEntry } from '../model/manifest.ts';
import type { LayerSnapshot } from '../model/snapshot/layer.ts';
import { resolvePinnedItems } from '../plan/components/names.ts';
import { type ManifestResolution, withoutOrigin } from '../plan/names/manifest-resolutions.ts';
import { listAllItems, type NameResolutions } from '../plan/names/resolve.ts';
import { findItemId } from './components/explain.ts';
import { withEjectedRenamed } from './eject/renamed-base.ts';
import { validateNewName } from './rename-skill.ts';

/** Records `resolution` for the name `skill` in the manifest, and installs the result. */
export async function resolveConflict(
  context: Context,
  skill: string,
  resolution: ConflictResolution,
  options: ChangeOptions = {},
): Promise<ChangeReport> {
  const name = normalizeItemId(skill);
  const isGlobalChange =
    options.global || ('as' in resolution && isPersonalDirectory(context, name, resolution.from));
  const askedIn = isGlobalChange && !options.global ? findProject(context)?.root : undefined;
  return withChange(
    context,
    { ...options, global: isGlobalChange, askedIn, affectsProjects: true },
    async (change) => {
      const edit =
        'forget' in resolution
          ? removeResolution(change.target, name)
          : applyResolution(change, name, resolution);
      return applyRequest(change, { ...(await solveRequest(change, edit.manifest)), ...edit });
    },
  );
}

/**
 * A user may rename a personal skill from inside a project, so that it no longer shadows the
 * project's skill.
 */
function isPersonalDirectory(context: Context, name: string, rawOrigin: string): boolean {
  const { skills } = loadLayer(context, createGlobalLayer(context)).scan;
  return skills.some((skill) => skill.name === name && matchesOrigin(skill, rawOrigin, context));
}

function matchesOrigin(
  { origin, directory, file }: Item & Partial<SkillItem>,
  rawOrigin: string,
  { cwd }: Context,
): boolean {
  return (
    origin === rawOrigin.replace(/^\.\/|\/$/g, '') ||
    [directory, file].includes(resolvePath(cwd, rawOrigin))
  );
}

type ResolutionEdit = Pick<
  ChangeRequest,
  'manifest' | 'paths' | 'renamedDirectory' | 'enabledStates'
>;

function removeResolution({ manifest }: LayerSnapshot, rawName: string): ResolutionEdit {
  const names = Object.keys(manifest.resolutions ?? {});
  const name = findItemId(rawName, names);
  if (getOwnProperty(manifest.resolutions, name))
    return { manifest: withManifestEntry(manifest, 'resolutions', name, undefined) };
  throw createUnknownNameError('choice', name, names);
}

function applyResolution(
  change: Change,
  rawName: string,
  resolution: Exclude<ConflictResolution, { forget: true }>,
): ResolutionEdit {
  const { target } = change;
  const rawOrigin = 'use' in resolution ? resolution.use : resolution.from;
  assertSkillInTarget(change, rawName, rawOrigin);
  const names = resolvePinnedItems(change.context, target, getLockedPins(target));
  const name = findItemId(rawName, new Set(listAllItems(names).flatMap(listItemIds)));
  const targetItem = findTargetItem(change, names, name, rawOrigin);
  const { origin } = targetItem;
  const unmanagedSkill = target.scan.skills.find((candidate) => candidate === targetItem);
  const { winner } = names.resolutions.get(formatItemId(targetItem)) ?? {};
  // A rename or an exclusion is recorded under the skill's original name.
  const key = 'use' in resolution ? name : (listItemIds(targetItem).at(-1) ?? name);
  if (isUnmanaged(targetItem) && !unmanagedSkill && !('use' in resolution))
    throw new SkillyardError('hand-written-wins', `${origin} is an unmanaged file.`, {
      hint: 'Rename it or remove it yourself, then run skillyard install.',
    });
  const otherOrigins = withoutOrigin(getOwnProperty(target.manifest.resolutions, key), origin);
  const recordResolution = (entry: ManifestResolution | undefined) =>
    withManifestEntry(target.manifest, 'resolutions', key, entry);
  const renameCommand = `skillyard resolve ${name} --from ${origin} --as <name>`;

  if ('as' in resolution) {
    const newName = validateNewName(change, resolution.as, names, targetItem);
    const hasEnabledState =
      winner === targetItem ||
      getCurrentEnabledStates(change).shadowedDisabled?.some(
        ({ identity }) => identity === getStoredIdentity(targetItem),
      );
    if (unmanagedSkill) {
      const manifest = recordResolution(otherOrigins);
      const isEjected = findEjectedSkill(target, targetItem.name) === targetItem;
      return {
        manifest: isEjected ? withEjectedRenamed(manifest, targetItem.name, newName) : manifest,
        paths: stageSkillRename(change.context, target, unmanagedSkill, newName),
        renamedDirectory: { origin, name: newName },
      };
    }
    return {
      manifest: recordResolution(
        formatItemId({ kind: targetItem.kind, name: newName }) === key
          ? otherOrigins
          : { ...otherOrigins, rename: { ...otherOrigins?.rename, [origin]: newName } },
      ),
      // The enabled state moves with its item. A shadowed skill that was never disabled counts as
      // requested.
      enabledStates:
        hasEnabledState || targetItem.kind !== 'skill'
          ? undefined
          : enableRequestedSkills(change, () => [newName]),
    };
  }
  if ('exclude' in resolution) {
    if (unmanagedSkill)
      throw createUnmanagedPrecedenceError(
        `${origin} is unmanaged, and agents read its directory directly.`,
        renameCommand,
      );
    return {
      manifest: recordResolution({
        ...otherOrigins,
        exclude: [...(otherOrigins?.exclude ?? []), origin].sort(),
      }),
    };
  }
  const currentWinner = names.resolutions.get(name)?.winner;
  if (currentWinner && isUnmanaged(currentWinner) && !isUnmanaged(targetItem)) {
    throw createUnmanagedPrecedenceError(
      `The unmanaged ${currentWinner.origin} always takes precedence.`,
      renameCommand,
    );
  }
  return { manifest: recordResolution({ ...otherOrigins, use: origin }) };
}

/** Returns the current id of an item, then its original id if it was renamed. */
function listItemIds({ kind, name, formerName }: Item): string[] {
  return [name, formerName ?? []].flat().map((itemName) => formatItemId({ kind, name: itemName }));
}

/** Finds the item from `rawOrigin` whose current or original id is `name`. */
function findTargetItem(
  { context, target: { layer } }: Change,
  resolved: NameResolutions<Item>,
  name: string,
  rawOrigin: string,
): Item {
  const items = listAllItems(resolved);
  const candidates = items.filter((item) => listItemIds(item).includes(name));
  const noun = splitComponentId(name) ? 'part' : 'skill';
  const location = isGlobal(layer) ? 'among the global skills' : 'in this project';

  if (candidates.length === 0)
    throw createUnknownNameError(noun, name, items.map(formatItemId), location);
  const targetItem = candidates.find((candidate) => matchesOrigin(candidate, rawOrigin, context));
  if (targetItem) return targetItem;
  const origins = candidates.map(({ origin }) => origin).sort();
  throw new SkillyardError(
    'unknown-extension',
    `"${rawOrigin}" has no ${noun} called "${name}" ${location}.`,
    {
      hint: `Choose from: ${origins.join(', ')}${isGlobal(layer) ? '' : '. For a global extension, add -g.'}`,
    },
  );
}

function createUnmanagedPrecedenceError(message: string, renameCommand: string): SkillyardError {
  return new SkillyardError('hand-written-wins', message, {
    hint: `Remove that directory, or keep both skills with: ${renameCommand}`,
  });
}

import { RESERVED_NAMES } from '../agents/components/reserved-names.ts';
import { formatChoices, SkillyardError } from '../base/errors.ts';
import type { Change } from '../install/open.ts';
import { countCharacters, MAX_NAME_CHARACTERS } from '../kinds/skill/parse.ts';
import { loadKnownProjects } from '../load/workspace.ts';
import { type Item, isFromProject, isPersonal } from '../model/item.ts';
import { normalizeName } from '../model/skill-name.ts';
import { resolveLayers } from '../plan/names/layers.ts';
import type { NameResolutions } from '../plan/names/resolve.ts';
import { listWinners } from '../plan/names/resolve.ts';

/**
 * Returns `rawName` normalised. Throws if it is invalid, or if `renamedItem` would shadow or be
 * shadowed under it.
 */
export function validateNewName(
  change: Change,
  rawName: string,
  names: NameResolutions<Item>,
  renamedItem: Item,
): string {
  const name = normalizeName(rawName);
  if (name === '' || countCharacters(name) > MAX_NAME_CHARACTERS || /[/\\]/.test(rawName)) {
    throw new SkillyardError('bad-name', `"${rawName}" cannot be the name of a skill.`, {
      hint: `Use letters, digits and hyphens, ${MAX_NAME_CHARACTERS} at most.`,
    });
  }
  const { kind } = renamedItem;
  if (kind !== 'skill' && (!/^[a-z0-9-]+$/.test(name) || RESERVED_NAMES[kind]?.has(name))) {
    throw new SkillyardError(
      'bad-name',
      `"${rawName}" cannot be the name of this ${kind} in every agent.`,
      {
        hint: 'Use letters from a to z, digits and hyphens, and no name that is built into an agent.',
      },
    );
  }
  const otherItems = [
    ...[...names.resolutions.values()].flatMap(({ candidates }) => candidates),
    ...listSkillsInOtherLayers(change, renamedItem),
  ];
  const conflictingItem = otherItems.find(
    (item) => item !== renamedItem && item.kind === kind && item.name === name,
  );
  if (!conflictingItem) return name;
  const location =
    isFromProject(conflictingItem) && conflictingItem.layer.root !== renamedItem.layer.root
      ? ` in ${conflictingItem.layer.root}`
      : '';
  throw new SkillyardError(
    'name-taken',
    `The name "${name}" is taken by ${conflictingItem.origin}${location}.`,
    {
      hint: `Choose one that is not among: ${formatChoices(
        otherItems.map((item) => item.name),
        name,
      )}`,
    },
  );
}

/**
 * A personal skill and a project's skill shadow each other. A global extension's skill gets an
 * alias instead.
 */
function listSkillsInOtherLayers(
  { context, lowerPriorityLayers }: Change,
  renamedItem: Item,
): Item[] {
  if (!isPersonal(renamedItem)) return lowerPriorityLayers.flatMap(({ scan }) => scan.skills);
  return loadKnownProjects(context).flatMap((project) =>
    'scan' in project ? listWinners(resolveLayers([project])) : [],
  );
}

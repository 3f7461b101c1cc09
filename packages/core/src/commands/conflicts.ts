import type { Context } from '../base/context.ts';
import {
  type Catalog,
  type CatalogOptions,
  readCatalog,
  readCatalogEnabledStates,
} from '../install/catalog.ts';
import type { ComponentConflict, Conflict, ConflictCandidate } from '../model/api/conflicts.ts';
import type { LayerEnabledStates } from '../model/enabled-states.ts';
import { createEnabledMatcher, type IsEnabled } from '../model/enabled-states.ts';
import type { Item } from '../model/item.ts';
import {
  compareRank,
  isFromProject,
  isPersonal,
  isUnmanaged,
  type SkillItem,
} from '../model/item.ts';
import type { NameResolution } from '../plan/names/resolve.ts';
import { findItemId, listCatalogIds } from './components/explain.ts';
import { groupComponentCandidates } from './components/list.ts';
import { findResolution } from './explain.ts';
import { toSkill } from './list.ts';

function getConflictKind({
  winner,
  shadowed,
  conflicting,
}: NameResolution<SkillItem>): Conflict['kind'] {
  if (conflicting.length > 0) return 'tie';
  return isFromProject(winner) && shadowed.some(isPersonal) ? 'personal' : 'settled';
}

function describeCandidate(item: Item, { candidates }: NameResolution<Item>) {
  const highestRanked = candidates.find(isFromProject) ?? candidates[0];
  const can: ConflictCandidate['can'] = [];
  if (item.provider !== 'claude-plugin' && (!isUnmanaged(item) || item.kind === 'skill')) {
    if (highestRanked && compareRank(item, highestRanked) === 0) can.push('use');
    can.push('rename');
    if (!isUnmanaged(item)) can.push('exclude');
  }
  return { isGlobal: !isFromProject(item), can };
}

export function listSkillConflicts({ resolutions }: Catalog, isEnabled: IsEnabled): Conflict[] {
  return [...resolutions.values()]
    .filter(({ shadowed }) => shadowed.length > 0)
    .map((resolution) => ({
      name: resolution.winner.aliasOf ?? resolution.name,
      kind: getConflictKind(resolution),
      rivals: [resolution.winner, ...resolution.shadowed].map((candidate) => ({
        ...toSkill(candidate, isEnabled),
        ...describeCandidate(candidate, resolution),
      })),
    }));
}

export function listComponentConflicts(
  catalog: Catalog,
  enabledStates: readonly LayerEnabledStates[],
): ComponentConflict[] {
  const candidatesById = groupComponentCandidates(catalog, enabledStates);
  return [...catalog.components.resolutions]
    .filter(([, { shadowed }]) => shadowed.length > 0)
    .map(([id, resolution]) => ({
      name: id,
      kind: resolution.conflicting.length > 0 ? 'tie' : 'settled',
      rivals: (candidatesById.get(id) ?? []).flatMap((component) => {
        const item = resolution.candidates.find(
          ({ file, origin }) => file === component.path && origin === component.origin,
        );
        return item
          ? {
              ...component,
              ...describeCandidate(item, resolution),
            }
          : [];
      }),
    }));
}

/** Without `skill`, returns the conflicts that still need a resolution. */
export async function findConflicts(
  context: Context,
  skill: string | undefined,
  options: CatalogOptions,
): Promise<Array<Conflict | ComponentConflict>> {
  const catalog = readCatalog(context, options);
  const enabledStates = await readCatalogEnabledStates(catalog);
  const conflicts = [
    ...listSkillConflicts(catalog, createEnabledMatcher(enabledStates)),
    ...listComponentConflicts(catalog, enabledStates),
  ];
  if (skill === undefined) return conflicts.filter(({ kind }) => kind !== 'settled');
  const id = findItemId(skill, listCatalogIds(catalog));
  if (catalog.components.resolutions.has(id)) return conflicts.filter(({ name }) => name === id);
  const { name, winner } = findResolution(catalog, skill);
  return conflicts.filter((conflict) => conflict.name === (winner.aliasOf ?? name));
}

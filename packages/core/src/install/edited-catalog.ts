import { rereadSkill } from '../load/directory-scan.ts';
import { isUnmanaged, type SkillItem } from '../model/item.ts';
import type { ActualLayer } from '../model/snapshot/layer.ts';
import { NO_COMPONENT_NAMES } from '../plan/components/names.ts';
import type { Catalog } from './catalog.ts';

/**
 * In a copied project, or one with untracked agent copies, ownership can depend on a skill's
 * content.
 */
function isOwnershipDetermined({ state, isVerified, ownership }: ActualLayer): boolean {
  return (
    (!state || isVerified) &&
    ownership.entryOverrides.size + ownership.unknownSourceCopies.size === 0
  );
}

/**
 * Updates `catalog` after an edit in `directory`, without rescanning. Supports only an unmanaged skill
 * that keeps its name, has no other candidate, and is valid before and after. Otherwise returns
 * undefined, and the caller must reread the catalog.
 */
export function withEditedSkill(catalog: Catalog, directory: string): Catalog | undefined {
  const { layers, resolutions, components, skillDiagnostics, stat } = catalog;
  const matchingResolutions = [...resolutions.values()].filter(({ candidates }) =>
    candidates.some((skill) => skill.directory === directory),
  );
  const [resolution] = matchingResolutions;
  if (!resolution || matchingResolutions.length > 1 || resolution.candidates.length > 1)
    return undefined;
  const previous = resolution.winner;
  const isSimpleEdit =
    isUnmanaged(previous) &&
    components === NO_COMPONENT_NAMES &&
    layers.every(isOwnershipDetermined) &&
    !skillDiagnostics.some(({ path }) => path === previous.file);
  const winner = isSimpleEdit ? rereadSkill(previous, stat) : undefined;
  if (!winner) return undefined;
  const replaceSkill = (skills: SkillItem[]) =>
    skills.map((skill) => (skill === previous ? winner : skill));
  return {
    ...catalog,
    resolutions: new Map(resolutions).set(previous.name, {
      ...resolution,
      winner,
      candidates: [winner],
    }),
    layers: layers.map((snapshot) => ({
      ...snapshot,
      scan: { ...snapshot.scan, skills: replaceSkill(snapshot.scan.skills) },
    })),
  };
}

import { joinPath } from '../base/files/paths.ts';
import { getSkillIdentity, type SkillItem } from './item.ts';
import { createLocalLayer } from './layer.ts';
import { SKILL_FILE } from './skill-name.ts';
import type { LayerContents } from './snapshot/layer.ts';
import { getCopyPath } from './state.ts';

/**
 * Lists the skills of a layer's extensions, as pinned. Their paths are invalid if there is no
 * installed copy.
 */
export function listExtensionSkills({
  layer: sharedLayer,
  extensions,
}: Pick<LayerContents, 'layer' | 'extensions'>): SkillItem[] {
  return extensions.flatMap(({ name, version, via, skills, copy = '', isVendored, isLocal }) => {
    const layer = isLocal ? createLocalLayer(sharedLayer) : sharedLayer;
    const root = isVendored ? layer.root : getCopyPath(layer, copy);
    const extension = { name, version, via };
    return skills.map((skill): SkillItem => {
      const directory = joinPath(root, skill.directory);
      const identity = getSkillIdentity(name, skill.name);
      return {
        kind: 'skill',
        name: identity.name,
        layer,
        provider: 'extension',
        origin: identity.origin,
        order: 0,
        hash: () => skill.hash,
        summary: identity.name === skill.name ? skill : { ...skill, name: identity.name },
        directory,
        file: joinPath(directory, SKILL_FILE),
        boundaryDirectory: isVendored ? directory : root,
        extension,
        installed: skill,
      };
    });
  });
}

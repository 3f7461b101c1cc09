import { listExtensionSkills } from '../../model/extension-skills.ts';
import { getSkillIdentity, type Item, type SkillItem } from '../../model/item.ts';
import type { Pins } from '../../model/lockfile.ts';
import type { LayerContents } from '../../model/snapshot/layer.ts';
import { getLayerResolutions } from '../../model/snapshot/layer.ts';
import { getClaudePlugins } from './claude-plugins.ts';
import { type NameResolutions, resolveNames } from './resolve.ts';

/** Resolves the names of the items that `getItems` returns for each of `layers`. */
export function resolveLayerItems<L extends LayerContents, T extends Item>(
  layers: readonly L[],
  getItems: (contents: L) => T[],
): NameResolutions<T> {
  const names = resolveNames(
    layers.map((contents) => ({
      layer: contents.layer,
      items: getItems(contents),
      manifestResolutions: getLayerResolutions(contents),
      aliases: contents.aliases,
    })),
  );
  const [highestPriorityLayer] = layers;
  return {
    ...names,
    commands: highestPriorityLayer?.scan.commands,
    claudePlugins: highestPriorityLayer && getClaudePlugins(highestPriorityLayer),
  };
}

export function resolveLayers(layers: readonly LayerContents[]): NameResolutions<SkillItem> {
  return resolveLayerItems(layers, (contents) => [
    ...contents.scan.skills,
    ...listExtensionSkills(contents),
  ]);
}

/** Resolves a single layer from its lockfile's pins, without installing or fetching anything. */
export function resolvePinnedSkills(
  contents: LayerContents,
  pins: Pins,
): NameResolutions<Item & Partial<SkillItem>> {
  return resolveLayerItems([{ ...contents, aliases: {} }], ({ layer, scan }) => [
    ...scan.skills,
    ...Object.entries(pins).flatMap(([extension, { skills, version }]) =>
      Object.entries(skills).map(([name, { hash }]): Item & Partial<SkillItem> => ({
        kind: 'skill',
        ...getSkillIdentity(extension, name),
        layer,
        provider: 'extension',
        order: 0,
        hash: () => hash,
        extension: { name: extension, version, via: [] },
      })),
    ),
  ]);
}

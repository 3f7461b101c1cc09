import { createWarning, type Diagnostic } from '../../base/diagnostic.ts';
import { splitComponentId } from '../../model/component.ts';
import { type Item, isFromProject, isUnmanaged } from '../../model/item.ts';
import { formatItemId } from '../../model/kind.ts';
import { filterByLayer, getLayerFlag, isGlobal } from '../../model/layer.ts';
import type { LayerContents } from '../../model/snapshot/layer.ts';
import { listAllItems, type NameResolution, type NameResolutions } from './resolve.ts';

export function listUnresolvedConflicts<T>({
  resolutions,
}: NameResolutions<T>): NameResolution<T>[] {
  return [...resolutions.values()].filter(({ conflicting }) => conflicting.length > 0);
}

export function describeUnresolvedConflict({
  winner,
  conflicting,
}: NameResolution<Item & { file?: string }>): Diagnostic {
  const [first = winner] = conflicting;
  const name = formatItemId(winner);
  const resolveCommand = `skillyard resolve ${first.aliasOf ?? name}${getLayerFlag(first.layer)} --use ${first.origin}`;
  const origins = conflicting.map(({ origin }) => origin).join(' and ');
  const message =
    first.provider === 'claude-plugin'
      ? `"${name}" has an unresolved conflict between the Claude Code plugins ${origins}; the first is used.`
      : `"${name}" has an unresolved conflict between ${origins}; the first is used. Resolve it with: ${resolveCommand}`;
  return createWarning(
    'open-tie',
    message,
    isUnmanaged(first) && isFromProject(first) ? first.file : undefined,
  );
}

/** Warns about each resolution in a layer's manifest that no longer matches an item. */
export function findStaleResolutions(
  { layer, manifest }: Pick<LayerContents, 'layer' | 'manifest'>,
  names: NameResolutions<Item>,
): Diagnostic[] {
  const manifestResolutions = Object.entries(manifest.resolutions ?? {});
  if (manifestResolutions.length === 0) return [];
  const items = filterByLayer(listAllItems(names), layer);
  const collectKeys = (nameField: 'formerName' | 'aliasOf') =>
    new Set(
      items.map(
        (item) => `${formatItemId({ ...item, name: item[nameField] ?? item.name })} ${item.origin}`,
      ),
    );
  const [originalKeys, currentKeys] = [collectKeys('formerName'), collectKeys('aliasOf')];
  return manifestResolutions.flatMap(([name, { use, rename = {}, exclude = [] }]) => {
    const reasons = [...Object.keys(rename), ...exclude]
      .filter((origin) => !originalKeys.has(`${name} ${origin}`))
      .concat(use && !currentKeys.has(`${name} ${use}`) ? [use] : [])
      .map((origin) => `${origin} has no such ${splitComponentId(name) ? 'component' : 'skill'}`);
    const winner = names.resolutions.get(name)?.winner;
    const isOverridden =
      winner && isUnmanaged(winner) && isFromProject(winner) && winner.origin !== use;
    if (use && isOverridden && !isGlobal(layer) && reasons.length === 0) {
      reasons.push(`the project's local ${winner.origin} takes precedence over ${use}`);
    }
    const forgetCommand = `skillyard resolve ${name}${getLayerFlag(layer)} --forget`;
    return reasons.map((reason) =>
      createWarning(
        'stale-choice',
        `The resolution for "${name}" no longer applies: ${reason}. Drop it with: ${forgetCommand}`,
      ),
    );
  });
}

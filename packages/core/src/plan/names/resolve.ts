import {
  compareStrings,
  getOwnProperty,
  selectFirstPerKey,
  sortBy,
} from '../../base/collections.ts';
import {
  type Command,
  compareRank,
  type Item,
  isFromProject,
  isOtherVariant,
  isUnmanaged,
} from '../../model/item.ts';
import { formatItemId } from '../../model/kind.ts';
import type { Layer } from '../../model/layer.ts';
import type { Resolutions } from '../../model/manifest-schema.ts';

/** One layer's items, and its manifest's resolutions for them. */
export interface LayerItems<T> {
  layer: Layer;
  items: readonly T[];
  manifestResolutions?: Resolutions | undefined;
  /** The aliases of this layer's extension items, by the name that a project also uses. */
  aliases?: Readonly<Record<string, { alias: string }>> | undefined;
}

/** The item that a name resolves to, and the deciding rule. */
export interface NameResolution<T> {
  name: string;
  winner: T;
  /** The other items in priority order, excluding duplicates by content and the winner's editions. */
  shadowed: T[];
  /** All items with this name, highest priority first. */
  candidates: T[];
  /** The items in an unresolved conflict, the one in use first. Empty if there is no conflict. */
  conflicting: T[];
  rule: 'only' | 'rank' | 'choice' | 'tie';
}

export interface NameResolutions<T> {
  /** By `formatItemId`, sorted. */
  resolutions: Map<string, NameResolution<T>>;
  excluded: T[];
  /** See `Scan.commands`, for the highest-priority layer. */
  commands?: ReadonlyMap<string, Command> | undefined;
  /** See `getClaudePlugins`, for the highest-priority layer. */
  claudePlugins?: ReadonlyMap<string, string> | undefined;
}

/**
 * Resolves each name to an item, regardless of input order. A manifest's resolutions apply only to
 * its layer's items, so a team's result never depends on one user's home directory.
 */
export function resolveNames<T extends Item>(layers: readonly LayerItems<T>[]): NameResolutions<T> {
  const excluded: T[] = [];
  const namedItems: T[] = [];
  for (const { items, manifestResolutions, aliases } of layers) {
    for (const item of items) {
      const manifestResolution = isUnmanaged(item)
        ? undefined
        : getOwnProperty(manifestResolutions, formatItemId(item));
      if (manifestResolution?.exclude?.includes(item.origin)) excluded.push(item);
      else
        namedItems.push(
          withFinalName(item, getOwnProperty(manifestResolution?.rename, item.origin), aliases),
        );
    }
  }
  const resolutionsByRoot = new Map(
    layers.map(({ layer, manifestResolutions }) => [layer.root, manifestResolutions]),
  );
  const isChosen = ({ kind, name, aliasOf = name, layer, origin }: T) =>
    getOwnProperty(resolutionsByRoot.get(layer.root), formatItemId({ kind, name: aliasOf }))
      ?.use === origin;
  const resolutions = new Map<string, NameResolution<T>>();
  Map.groupBy(sortBy(namedItems, formatItemId), formatItemId).forEach((competingItems, id) => {
    resolutions.set(id, pickWinner(competingItems, isChosen));
  });
  excluded.sort((a, b) => compareStrings(formatItemId(a), formatItemId(b)) || compareItems(a, b));
  return { resolutions, excluded };
}

/** Lists all candidates, followed by the excluded items. */
export function listAllItems<T>({ resolutions, excluded }: NameResolutions<T>): T[] {
  return [...[...resolutions.values()].flatMap(({ candidates }) => candidates), ...excluded];
}

function withFinalName<T extends Item>(
  item: T,
  newName: string | undefined,
  aliases: LayerItems<T>['aliases'],
): T {
  const { kind, provider, name: formerName } = item;
  const name = newName ?? formerName;
  const alias =
    provider === 'extension' && getOwnProperty(aliases, formatItemId({ kind, name }))?.alias;
  if (alias) return { ...item, name: alias, formerName, aliasOf: name };
  return name === formerName ? item : { ...item, name, formerName };
}

function compareItems(a: Item, b: Item): number {
  return (
    compareRank(a, b) ||
    +!!a.isMiscased - +!!b.isMiscased ||
    a.order - b.order ||
    compareStrings(a.origin, b.origin) ||
    compareStrings(a.formerName ?? '', b.formerName ?? '')
  );
}

function pickWinner<T extends Item>(
  competingItems: [T, ...T[]],
  isChosen: (item: T) => boolean,
): NameResolution<T> {
  const [first] = competingItems;
  const { name } = first;
  if (competingItems.length === 1) {
    return {
      name,
      winner: first,
      shadowed: [],
      candidates: competingItems,
      conflicting: [],
      rule: 'only',
    };
  }
  const sortedItems = competingItems.toSorted(
    (a, b) => compareRank(a, b) || +isChosen(b) - +isChosen(a) || compareItems(a, b),
  );
  // A project item that is selected or renamed by a resolution overrides a personal skill. A
  // project's unmanaged skill overrides all others.
  const projectItem = sortedItems.find(isFromProject);
  const isPreferred =
    projectItem && (isChosen(projectItem) || projectItem.formerName !== undefined);
  const candidates = isPreferred
    ? [projectItem, ...sortedItems.filter((item) => item !== projectItem)]
    : sortedItems;
  const [winner = first, ...others] = dedupeItems(candidates);
  const shadowed = others.filter((item) => !isOtherVariant(item, winner));

  // A conflict in the repository is reported to every user, even if a personal skill wins locally.
  const leader = projectItem ?? winner;
  const peers = dedupeItems(
    sortedItems.filter((item) => compareRank(item, leader) === 0),
    (item) => item.getVariantGroup?.() ?? item.hash(),
  );
  const conflicting =
    peers.length > 1 && !isChosen(leader) && !leader.isFromHostDirectory ? peers : [];
  const isWonByResolution = winner !== sortedItems[0] || (isChosen(winner) && peers.length > 1);
  const contestedRule = conflicting[0] === winner ? 'tie' : isWonByResolution ? 'choice' : 'rank';
  return {
    name,
    winner,
    shadowed,
    candidates,
    conflicting,
    rule: shadowed.length > 0 ? contestedRule : 'only',
  };
}

/** Keeps the first item for each key, which defaults to the content hash. */
function dedupeItems<T extends Item>(items: readonly T[], getKey = (item: T) => item.hash()): T[] {
  if (items.length < 2) return [...items];
  return selectFirstPerKey(items, getKey);
}

export function listWinners<T>({ resolutions }: NameResolutions<T>): T[] {
  return [...resolutions.values()].map(({ winner }) => winner);
}

import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createResolutionsArbitrary } from '../../../../../test/support/resolution-arbitraries.ts';
import { isFromProject } from '../../model/item.ts';
import { createGlobalLayer, createProjectLayer } from '../../model/layer.ts';
import { resolveNames } from './resolve.ts';

const PROPERTY_OPTIONS = { seed: 20270103, numRuns: 500 };
const [project, global] = [
  createProjectLayer('/p'),
  createGlobalLayer({ skillyardHome: '/g', home: '/h' }),
];
const RANKS = {
  project: { layer: project, provider: 'hand-written' },
  global: { layer: global, provider: 'hand-written' },
  'project-extension': { layer: project, provider: 'extension' },
  'global-extension': { layer: global, provider: 'extension' },
  'claude-plugin': { layer: global, provider: 'claude-plugin' },
};
const LEVELS = Object.keys(RANKS);

function resolveItems(allItems, layerResolutions) {
  const listLayerItems = (layer) => allItems.filter((item) => item.layer === layer);
  return resolveNames([
    {
      layer: project,
      items: listLayerItems(project),
      manifestResolutions: layerResolutions.project,
    },
    {
      layer: global,
      items: listLayerItems(global),
      manifestResolutions: layerResolutions.global,
      aliases: layerResolutions.aliases,
    },
  ]);
}

const name = fc.constantFrom('a', 'b', 'constructor');
const origin = fc.constantFrom('x', 'y', 'z');
const items = fc
  .uniqueArray(
    fc.record({
      name,
      origin,
      level: fc.constantFrom(...LEVELS),
      content: fc.nat(3),
      order: fc.nat(1),
    }),
    {
      selector: (item) => `${item.name} ${item.level} ${item.origin}`,
      maxLength: 12,
    },
  )
  .map((allItems) =>
    allItems.map((item) => ({
      kind: 'skill',
      ...item,
      ...RANKS[item.level],
      hash: () => String(item.content),
    })),
  );
const resolutions = createResolutionsArbitrary(name, origin);
const layerResolutions = fc.record({
  project: resolutions,
  global: resolutions,
  aliases: fc.dictionary(name, fc.constant({ alias: 'alias' }), { maxKeys: 1 }),
});

const serializeResult = ({ resolutions, excluded }) => JSON.stringify([[...resolutions], excluded]);

test('the result does not depend on input order', async () => {
  const shuffled = items.chain((allItems) =>
    fc.tuple(fc.constant(allItems), fc.shuffledSubarray(allItems, { minLength: allItems.length })),
  );
  await fc.assert(
    fc.property(shuffled, layerResolutions, ([allItems, shuffledItems], manifestResolutions) => {
      expect(serializeResult(resolveItems(shuffledItems, manifestResolutions))).toBe(
        serializeResult(resolveItems(allItems, manifestResolutions)),
      );
    }),
    PROPERTY_OPTIONS,
  );
});

test('an unmanaged project skill always wins its name', async () => {
  await fc.assert(
    fc.property(items, layerResolutions, (allItems, manifestResolutions) => {
      const result = resolveItems(allItems, manifestResolutions);
      for (const localItem of allItems.filter(({ level }) => level === 'project')) {
        expect(result.resolutions.get(localItem.name).winner.level).toBe('project');
      }
    }),
    PROPERTY_OPTIONS,
  );
});

test('every skill appears exactly once in the result', async () => {
  await fc.assert(
    fc.property(items, layerResolutions, (allItems, manifestResolutions) => {
      const { resolutions, excluded } = resolveItems(allItems, manifestResolutions);
      const hashes = [
        ...excluded,
        ...[...resolutions.values()].flatMap((resolution) => resolution.candidates),
      ].map(({ hash }) => hash);
      expect(hashes.length).toBe(allItems.length);
      expect(new Set(hashes)).toEqual(new Set(allItems.map(({ hash }) => hash)));
    }),
    PROPERTY_OPTIONS,
  );
});

test("the repository's unresolved conflicts do not depend on personal skills", async () => {
  const listProjectConflicts = ({ resolutions }) =>
    [...resolutions.values()]
      .filter(({ conflicting }) => conflicting.some(isFromProject))
      .map(({ name, conflicting }) => [name, conflicting.map((item) => item.origin)]);
  await fc.assert(
    fc.property(items, layerResolutions, (allItems, manifestResolutions) => {
      expect(listProjectConflicts(resolveItems(allItems, manifestResolutions))).toEqual(
        listProjectConflicts(
          resolveItems(allItems.filter(isFromProject), { project: manifestResolutions.project }),
        ),
      );
    }),
    PROPERTY_OPTIONS,
  );
});

test('orders candidates by rank and manifest resolution', () => {
  const allItems = LEVELS.map((level) => ({
    kind: 'skill',
    name: 'a',
    ...RANKS[level],
    level,
    origin: level,
    order: 0,
    hash: () => level,
  }));
  const listLevelsByPriority = (subset, manifestResolutions = {}) =>
    resolveItems(subset, manifestResolutions)
      .resolutions.get('a')
      .candidates.map(({ level }) => level);
  const manifestResolutions = { project: { a: { use: 'project-extension' } } };
  expect(listLevelsByPriority(allItems.toReversed())).toEqual([
    'project',
    'global',
    'project-extension',
    'global-extension',
    'claude-plugin',
  ]);
  expect(listLevelsByPriority(allItems, manifestResolutions)[0]).toBe('project');
  expect(listLevelsByPriority(allItems.slice(1), manifestResolutions).slice(0, 2)).toEqual([
    'project-extension',
    'global',
  ]);
});

test('items of different kinds do not compete for a name, and have separate resolutions', () => {
  const item = (kind, origin) => ({
    kind,
    name: 'a',
    ...RANKS['project-extension'],
    origin,
    order: 0,
    hash: () => origin,
  });
  const allItems = [item('skill', 'x'), item('command', 'x'), item('command', 'y')];
  const { resolutions } = resolveItems(allItems, { project: { 'command:a': { use: 'y' } } });
  expect(
    [...resolutions].map(([id, { winner: getWinnerRank, rule }]) => [
      id,
      getWinnerRank.origin,
      rule,
    ]),
  ).toEqual([
    ['a', 'x', 'only'],
    ['command:a', 'y', 'choice'],
  ]);
});

test('the highest-priority layer wins among extensions, and an unmanaged skill overrides it', () => {
  const layers = [0, 1, 2].map((rank) => ({ ...createProjectLayer(`/${rank}`), rank }));
  const getWinnerRank = (providers) =>
    resolveNames(
      layers.map((layer, index) => ({
        layer,
        items: [
          {
            kind: 'skill',
            name: 'a',
            layer,
            provider: providers[index],
            origin: 'x',
            order: 0,
            hash: () => layer.root,
          },
        ],
      })),
    ).resolutions.get('a').winner.layer.rank;
  expect(getWinnerRank(['extension', 'extension', 'extension'])).toBe(0);
  expect(getWinnerRank(['extension', 'hand-written', 'hand-written'])).toBe(1);
});

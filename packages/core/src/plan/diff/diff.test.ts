import { basename, dirname } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createProjectLayer } from '../../model/layer.ts';
import { getCopyPath } from '../../model/state.ts';
import { NO_DESIRED_COMPONENTS } from '../components/outcomes.ts';
import { diffLayer } from './diff.ts';

const layer = createProjectLayer('/p');
const [LINK_DIRECTORY, COPY_DIRECTORY] = ['/p/.claude/skills', '/p/.kiro/skills'];
const NO_DRIFT = {
  edited: new Map(),
  missing: [],
  damaged: [],
  generated: [],
  isIndexStale: false,
};
const KIT_COPY_PATH = '/p/.skillyard/copies/kit@1';

const EMPTY_LAYER = {
  layer,
  files: { manifest: { path: '/p/skillyard.json' }, lockfile: { path: '/p/skillyard.lock' } },
  entries: new Map(),
  copyNames: new Set(),
  generationNames: new Set(),
  drift: new Map(),
  fingerprints: new Map(),
  untrustedCopies: new Map(),
  componentEntries: new Map(),
  isVerified: true,
  ownership: {
    entryOverrides: new Map(),
    orphanedFiles: [],
    adoptedCopies: [],
    unknownSourceCopies: new Set(),
    trackedDirectories: new Set(),
  },
};

/** The desired layer for extensions given as `{ name: [version, ...skills] }`. */
function createDesiredLayer(extensionsByName, overrides = {}) {
  const extensions = Object.entries(extensionsByName).map(([name, [version, ...skills]]) => ({
    name,
    version,
    content: `${name} ${version} ${skills}`,
    renamedSkills: {},
    skills: skills.map((skill) => ({
      name: skill,
      directory: `skills/${skill}`,
      hash: `${skill} ${version}`,
    })),
  }));
  const skills = extensions.flatMap(({ name, skills }) =>
    skills.map((skill) => ({ ...skill, extension: name, excludedDirectories: [] })),
  );
  const text = JSON.stringify(extensionsByName);
  const winners = [...new Map(skills.map((skill) => [skill.name, skill])).values()];
  return {
    extensions,
    skills: winners,
    components: NO_DESIRED_COMPONENTS,
    copiedSkills: winners,
    diagnostics: [],
    isSolved: true,
    directories: [
      { path: LINK_DIRECTORY, mode: 'link', currentLinkTarget: '../../.skillyard/current' },
      { path: COPY_DIRECTORY, mode: 'copy' },
    ],
    aliases: {},
    canLink: true,
    fileContents: [{ manifest: text, lockfile: text }],
    settings: text,
    appliedLockfile: text,
    paths: [],
    edits: {},
    ...overrides,
  };
}

const selectOperations = (operations, type) =>
  operations.filter((operation) => operation.type === type);

/** Returns the actual layer that results from applying a plan. */
function simulateApply(actual, { operations, state, generation, newCopies }) {
  const entries = new Map(
    [LINK_DIRECTORY, COPY_DIRECTORY].map((directory) => [
      directory,
      new Map(actual.entries.get(directory)),
    ]),
  );
  const drift = new Map(actual.drift);
  const getParentEntries = (path) => entries.get(dirname(path));
  for (const { path } of selectOperations(operations, 'remove')) {
    getParentEntries(path).delete(basename(path));
    drift.delete(path);
  }
  for (const { path, target } of selectOperations(operations, 'link'))
    getParentEntries(path).set(basename(path), { type: 'link', skill: basename(target), target });
  for (const { path, skill, source } of selectOperations(operations, 'copy-skill')) {
    getParentEntries(path).set(basename(path), { type: 'copy', skill, source });
    drift.set(path, NO_DRIFT);
  }
  const copies = newCopies.map(({ extension }) => extension.copy);
  for (const copy of copies) drift.set(getCopyPath(layer, copy), NO_DRIFT);
  const getWrittenFile = (file) => {
    const write = operations.find(({ path }) => path === file.path);
    return write ? { path: write.path, text: write.content } : file;
  };
  return {
    ...actual,
    files: {
      manifest: getWrittenFile(actual.files.manifest),
      lockfile: getWrittenFile(actual.files.lockfile),
    },
    ...(generation && {
      state,
      ...generation,
      generationNames: new Set(Object.keys(state.targets)),
    }),
    copyNames: new Set([...actual.copyNames, ...copies.flatMap((copy) => [copy, `${copy}.json`])]),
    entries,
    drift,
  };
}

const V1 = { kit: ['1', 'a', 'b'] };
const createInstalledLayer = () =>
  simulateApply(EMPTY_LAYER, diffLayer(EMPTY_LAYER, createDesiredLayer(V1), 0));

function createDriftedLayer(directory, { edited = [], missing = [], isIndexStale = true }) {
  const actual = createInstalledLayer();
  actual.drift.set(directory, {
    edited: new Map(edited.map((path) => [path, 'mine'])),
    missing,
    damaged: [],
    generated: [],
    isIndexStale,
  });
  return actual;
}

function summarizePlan({ operations, generation, newCopies, losses, undo, directoriesToReindex }) {
  const lists = {
    files: selectOperations(operations, 'write').map(({ path }) => basename(path)),
    copies: newCopies.map(({ extension, preserved }) =>
      [extension.copy, ...(preserved?.edited ?? [])].join(' with '),
    ),
    links: selectOperations(operations, 'link').map(({ path }) => basename(path)),
    agentCopies: selectOperations(operations, 'copy-skill').map(({ path }) => basename(path)),
    removed: selectOperations(operations, 'remove').map(({ path }) => path),
    lost: losses.flatMap(({ directory, files }) => files.map((file) => `${directory}/${file}`)),
    directoriesToReindex,
  };
  const nonEmptyLists = Object.entries(lists).filter(([, list]) => list.length > 0);
  return {
    ...Object.fromEntries(nonEmptyLists),
    ...(generation?.isRefresh === false && { isNewGeneration: true }),
    ...(undo && { undo: true }),
  };
}

const BOTH_FILES = {
  files: ['skillyard.json', 'skillyard.lock'],
  isNewGeneration: true,
  undo: true,
};
const EDIT = { edited: ['skills/a/SKILL.md'] };

test.each([
  [
    'a first install',
    EMPTY_LAYER,
    createDesiredLayer(V1),
    { ...BOTH_FILES, copies: ['kit@1'], links: ['a', 'b'], agentCopies: ['a', 'b'] },
  ],
  ['nothing to do', createInstalledLayer(), createDesiredLayer(V1), {}],
  [
    'an update reuses unchanged links',
    createInstalledLayer(),
    createDesiredLayer({ kit: ['2', 'a', 'c'] }),
    {
      ...BOTH_FILES,
      copies: ['kit@2'],
      links: ['c'],
      agentCopies: ['a', 'c'],
      removed: [`${LINK_DIRECTORY}/b`, `${COPY_DIRECTORY}/b`],
    },
  ],
  [
    'an edit is preserved and propagated to the agent copy',
    createDriftedLayer(KIT_COPY_PATH, EDIT),
    createDesiredLayer(V1),
    { agentCopies: ['a'], isNewGeneration: true },
  ],
  [
    'an update would lose an edit',
    createDriftedLayer(KIT_COPY_PATH, EDIT),
    createDesiredLayer({ kit: ['2', 'a', 'b'] }),
    {
      ...BOTH_FILES,
      copies: ['kit@2'],
      agentCopies: ['a', 'b'],
      lost: [`${KIT_COPY_PATH}/skills/a/SKILL.md`],
    },
  ],
  [
    'a missing file is restored, and an edit to another skill is preserved',
    createDriftedLayer(KIT_COPY_PATH, { ...EDIT, missing: ['skills/b/x.md'] }),
    createDesiredLayer(V1),
    { copies: ['kit@1_2 with skills/a/SKILL.md'], agentCopies: ['a'], isNewGeneration: true },
  ],
  [
    'a reset loses the edit of an agent copy',
    createDriftedLayer(`${COPY_DIRECTORY}/a`, { edited: ['SKILL.md'] }),
    createDesiredLayer(V1, { edits: { shouldResetAll: true } }),
    { agentCopies: ['a'], isNewGeneration: true, lost: [`${COPY_DIRECTORY}/a/SKILL.md`] },
  ],
  [
    'an ejected edit is not reported as a loss',
    createDriftedLayer(KIT_COPY_PATH, EDIT),
    createDesiredLayer(V1, { edits: { ejected: [{ extension: 'kit', directory: 'skills/a' }] } }),
    { copies: ['kit@1_2'], isNewGeneration: true },
  ],
  [
    'a stale index is rebuilt without changing placements',
    createDriftedLayer(KIT_COPY_PATH, {}),
    createDesiredLayer(V1),
    { directoriesToReindex: [KIT_COPY_PATH] },
  ],
  [
    'a requested change of enabled state can be undone',
    createInstalledLayer(),
    createDesiredLayer(V1, {
      enabledStates: { before: { disabled: [] }, after: { disabled: ['x'] }, isRequested: true },
    }),
    { undo: true },
  ],
])('%s', (_, actual, desired, expected) => {
  expect(summarizePlan(diffLayer(actual, desired, 0))).toEqual(expected);
});

test('every path that a plan removes has a precondition', () => {
  const actual = {
    ...createInstalledLayer(),
    fingerprints: new Map([
      [KIT_COPY_PATH, 'kit'],
      [`${COPY_DIRECTORY}/b`, 'b'],
    ]),
  };
  const { preconditions } = diffLayer(actual, createDesiredLayer({}), 0);
  expect(preconditions.copies).toEqual([{ path: KIT_COPY_PATH, fingerprint: 'kit' }]);
  expect(preconditions.paths).toContainEqual({ path: `${COPY_DIRECTORY}/b`, fingerprint: 'b' });
  expect(preconditions.files).toEqual(Object.values(actual.files));
});

const names = fc.subarray(['a', 'b', 'c']);
const extensions = fc.dictionary(
  fc.constantFrom('x', 'y'),
  fc.tuple(fc.constantFrom('1', '2'), names).map(([version, skills]) => [version, ...skills]),
);

test('a plan is plain data, converges in one step, and never modifies unmanaged entries', async () => {
  const property = fc.property(
    fc.array(extensions, { maxLength: 4 }),
    names,
    (history, unmanagedNames) => {
      const entries = new Map([
        [LINK_DIRECTORY, new Map(unmanagedNames.map((name) => [name, { type: 'other' }]))],
      ]);
      let actual = { ...EMPTY_LAYER, entries };
      for (const desired of history.map((extensionsByName) =>
        createDesiredLayer(extensionsByName),
      )) {
        const inputs = structuredClone([actual, desired]);
        const plan = diffLayer(actual, desired, 0);
        expect([actual, desired]).toEqual(inputs);
        expect(JSON.parse(JSON.stringify(plan))).toEqual(plan);
        actual = simulateApply(actual, plan);
        expect(summarizePlan(diffLayer(actual, desired, 0))).toEqual({});
        for (const name of unmanagedNames)
          expect(actual.entries.get(LINK_DIRECTORY).get(name).type).toBe('other');
        for (const directory of actual.entries.values()) {
          const placedSkills = [...directory.values()].flatMap(({ skill }) => skill ?? []);
          expect(placedSkills.sort()).toEqual(desired.skills.map(({ name }) => name).sort());
        }
      }
    },
  );
  await fc.assert(property, { seed: 20270104, numRuns: 200 });
});

import { expect, test } from 'vitest';
import { createTextFile } from '../base/files/tree.ts';
import { createGlobalLayer, createProjectLayer } from '../model/layer.ts';
import { planLayer } from './plan-layer.ts';

// No path in this file exists: the planner reads only the snapshot.
const CONTEXT = { cwd: '/p', home: '/h', skillyardHome: '/h/.skillyard', env: {} };
const [PROJECT, GLOBAL] = [createProjectLayer('/p'), createGlobalLayer(CONTEXT)];
const NO_STATES = { enabled: [], disabled: [] };

/** Answers each query from a table. */
function createWorkspace({ realPaths = {}, directories = {}, skillFiles = {} } = {}) {
  return {
    ...CONTEXT,
    getRealPath: (path) => realPaths[path] ?? path,
    isDirectory: (path) => directories[path],
    findGitRoot: () => '/p',
    readCodexConfig: () => ({ rules: [] }),
    readSkillFiles: ({ directory }) =>
      new Map(
        Object.entries(skillFiles[directory] ?? {}).map(([path, text]) => [
          path,
          createTextFile(text),
        ]),
      ),
  };
}

function createExtension(name, skillNames, version = '1.0.0') {
  const skills = skillNames.map((skill) => ({
    name: skill,
    directory: skill,
    hash: `${name} ${skill} ${version}`,
    scripts: [],
  }));
  return { name, version, content: `${name} ${version}`, via: [], diagnostics: [], skills };
}

function createLocalSkill(layer, name) {
  const root = `${layer.base}/.agents/skills`;
  return {
    kind: 'skill',
    name,
    layer,
    provider: 'hand-written',
    origin: `.agents/skills/${name}`,
    order: 0,
    hash: () => `local ${name}`,
    summary: { name, scripts: [] },
    directory: `${root}/${name}`,
    file: `${root}/${name}/SKILL.md`,
    roots: [{ root, isNested: false }],
  };
}

function createLayer(layer, { skills = [], ...fields } = {}) {
  return {
    layer,
    manifest: {},
    hasManifest: true,
    files: {
      manifest: { path: `${layer.root}/skillyard.json` },
      lockfile: { path: `${layer.root}/skillyard.lock` },
    },
    extensions: [],
    aliases: {},
    enabledStates: NO_STATES,
    scan: { skills: skills.map((name) => createLocalSkill(layer, name)), entries: new Map() },
    isVerified: true,
    ownership: {
      entryOverrides: new Map(),
      orphanedFiles: [],
      adoptedCopies: [],
      unknownSourceCopies: new Set(),
      trackedDirectories: new Set(),
    },
    ...fields,
  };
}

/** Plans `contents` for the first of `layers`, in an empty directory unless `actual` says otherwise. */
function planFixture({
  layers = [createLayer(PROJECT), createLayer(GLOBAL)],
  contents = {},
  actual = {},
  request = {},
  queries = {},
  knownProjects = [],
}) {
  const [before] = layers;
  return planLayer(
    {
      workspace: createWorkspace(queries),
      layers,
      knownProjects,
      time: 0,
      actual: {
        ...before,
        entries: new Map(),
        componentEntries: new Map(),
        copyNames: new Set(),
        generationNames: new Set(),
        drift: new Map(),
        fingerprints: new Map(),
        untrustedCopies: new Map(),
        ...actual,
      },
    },
    {
      contents: { ...before, ...contents },
      fileContents: [{ manifest: '{}', lockfile: '{}' }],
      paths: [],
      edits: {},
      canLink: true,
      plannedLayers: new Map(),
      ...request,
    },
  );
}

function listPlacements({ operations }) {
  return operations
    .filter(({ type }) => type === 'link' || type === 'copy-skill')
    .map(({ type, path }) => `${type} ${path}`)
    .sort();
}

const KIT = createExtension('kit', ['pdf']);
const PDF_LINKS = ['link /p/.agents/skills/pdf', 'link /p/.claude/skills/pdf'];

test.for([
  ['links a skill for the default agents', { contents: { extensions: [KIT] } }, PDF_LINKS],
  [
    'copies a skill if the file system has no symlinks',
    { contents: { extensions: [KIT] }, request: { canLink: false } },
    ['copy-skill /p/.agents/skills/pdf', 'copy-skill /p/.claude/skills/pdf'],
  ],
  [
    'omits an agent that the manifest excludes',
    { contents: { extensions: [KIT], manifest: { agents: ['!claude'] } } },
    ['link /p/.agents/skills/pdf'],
  ],
  [
    'places a skill once in directories with the same real path',
    {
      contents: { extensions: [KIT] },
      queries: { realPaths: { '/p/.claude/skills': '/p/.agents/skills' } },
    },
    ['link /p/.agents/skills/pdf'],
  ],
  [
    'omits a disabled skill',
    {
      contents: { extensions: [KIT] },
      request: { enabledStates: { enabled: [], disabled: ['pdf'] } },
    },
    [],
  ],
  [
    'omits a skill that the global layer disables',
    {
      layers: [
        createLayer(PROJECT),
        createLayer(GLOBAL, { enabledStates: { enabled: [], disabled: ['pdf'] } }),
      ],
      contents: { extensions: [KIT] },
    },
    [],
  ],
  [
    'places a renamed skill under its new name',
    {
      contents: {
        extensions: [KIT],
        manifest: { resolutions: { pdf: { rename: { kit: 'doc' } } } },
      },
    },
    ['link /p/.agents/skills/doc', 'link /p/.claude/skills/doc'],
  ],
  [
    'links a local skill only where it is absent',
    { layers: [createLayer(PROJECT, { skills: ['pdf'] })] },
    ['link /p/.claude/skills/pdf'],
  ],
  [
    'places nothing in a layer that was never installed, unless the request is solved',
    { layers: [createLayer(PROJECT, { skills: ['pdf'] })], request: { fileContents: [] } },
    [],
  ],
])('%s', ([, fixture, expected]) => {
  expect(listPlacements(planFixture(fixture).plan)).toEqual(expected);
});

test.for([
  ['outside-project', { realPaths: { '/p/.claude/skills': '/elsewhere' } }],
  ['outside-project', { realPaths: { '/p/.claude/skills': '/p/.git/hooks' } }],
  ['not-a-folder', { realPaths: { '/p/.claude/skills': '/p/.skillyard/copies' } }],
  ['not-a-folder', { directories: { '/p/.claude/skills': false } }],
])('throws %s for the agent directory in %j', ([code, queries]) => {
  expect(() => planFixture({ contents: { extensions: [KIT] }, queries })).toThrow(
    expect.objectContaining({ code }),
  );
});

test.for([
  [
    'a known project',
    { knownProjects: [createLayer(PROJECT, { skills: ['pdf'] })] },
    ['pdf-global'],
  ],
  ['no project', { knownProjects: [createLayer(PROJECT)] }, ['pdf']],
  [
    'only the former contents of a planned project',
    {
      knownProjects: [createLayer(PROJECT, { skills: ['pdf'] })],
      request: { plannedLayers: new Map([['/p', createLayer(PROJECT)]]) },
    },
    ['pdf'],
  ],
])('names a global skill whose name is used by %s', ([, fixture, expected]) => {
  const { plan } = planFixture({
    ...fixture,
    layers: [createLayer(GLOBAL)],
    contents: { extensions: [KIT] },
  });
  expect(Object.keys(plan.state.targets)).toEqual(expected);
});

test('keeps a skill disabled when it is renamed', () => {
  const { plan } = planFixture({
    layers: [
      createLayer(PROJECT, {
        extensions: [KIT],
        enabledStates: { enabled: [], disabled: ['pdf'] },
      }),
    ],
    contents: { manifest: { resolutions: { pdf: { rename: { kit: 'doc' } } } } },
  });
  expect(plan.enabledStates.disabled).toEqual(['doc']);
  expect(listPlacements(plan)).toEqual([]);
});

test('identifies the copy of a local skill by its files', () => {
  const getCopySource = (text) =>
    planFixture({
      layers: [createLayer(PROJECT, { skills: ['pdf'] })],
      request: { canLink: false },
      queries: { skillFiles: { '/p/.agents/skills/pdf': { 'SKILL.md': text } } },
    }).plan.operations.find(({ type }) => type === 'copy-skill').source;
  expect(getCopySource('a')).toBe(getCopySource('a'));
  expect(getCopySource('a')).not.toBe(getCopySource('b'));
});

const { state } = planFixture({ contents: { extensions: [KIT] } }).plan;
const [{ copy }] = state.extensions;
const COPY_PATH = `/p/.skillyard/copies/${copy}`;

/** Plans `extension` in a project that has `KIT` installed. */
function planUpdate(extension, { editedFiles = [], request, ...actual }) {
  const drift = {
    edited: new Map(editedFiles.map((path) => [path, 'edited'])),
    missing: [],
    damaged: [],
    generated: [],
  };
  return planFixture({
    layers: [createLayer(PROJECT, { state, extensions: state.extensions })],
    contents: { extensions: [extension] },
    actual: {
      copyNames: new Set([copy, `${copy}.json`]),
      drift: new Map([[COPY_PATH, drift]]),
      ...actual,
    },
    request,
  });
}

const NEXT_KIT = createExtension('kit', ['pdf'], '2.0.0');
const ALL_VERIFIED = {
  copyDirectories: [],
  extensions: [],
  dependsOnTrackedStore: false,
  unhashedDirectories: [],
};

test.for([
  ['nothing if the state is verified and unchanged', KIT, {}, {}],
  [
    'the index of a reused copy if the state is unverified',
    KIT,
    { isVerified: false },
    { extensions: [expect.objectContaining({ copy })], dependsOnTrackedStore: true },
  ],
  [
    'the hashes of a replaced copy',
    NEXT_KIT,
    {},
    { unhashedDirectories: [COPY_PATH], dependsOnTrackedStore: true },
  ],
  [
    'no hashes that it already has',
    NEXT_KIT,
    { fingerprints: new Map([[COPY_PATH, 'fingerprint']]) },
    { dependsOnTrackedStore: true },
  ],
  [
    'the hashes of every copy for a reset',
    KIT,
    { request: { edits: { shouldResetAll: true } } },
    { unhashedDirectories: [COPY_PATH] },
  ],
])('requests %s', ([, extension, fixture, expected]) => {
  expect(planUpdate(extension, fixture).unverified).toEqual({ ...ALL_VERIFIED, ...expected });
});

test.for([
  ['a loss', {}, [1, 0]],
  ['a backup if the skills become project files', { isFinal: true }, [0, 1]],
])('an edit in a replaced copy is %s', ([, request, expected]) => {
  const { losses, backups } = planUpdate(NEXT_KIT, { editedFiles: ['pdf/SKILL.md'], request }).plan;
  expect([losses.length, backups.length]).toEqual(expected);
});

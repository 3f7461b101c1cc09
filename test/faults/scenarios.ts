import * as fs from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { expect } from 'vitest';
import { buildSkillFiles } from '../support/archive.ts';
import { buildCompletePlugin } from '../support/plugin.ts';
import { createSandbox, createTempDirectory } from '../support/sandbox.ts';
import { readFileTree, readLoadedSkills, runWithFault, SYMLINK_DENIED_FAULT } from './harness.ts';

const createScriptFile = (text) => ({ 'skills/deploy/scripts/go.sh': { data: text, mode: 0o755 } });

/** These paths change atomically with the skills. */
const COMPONENT_LINKS = [
  '.claude/agents/checker.md',
  '.claude/commands/ship.md',
  '.claude/skills/kit+plugin/.claude-plugin/plugin.json',
];
/** Each of these files changes in a separate step. */
const COMPONENT_FILES = [
  '.gemini/agents/checker.md',
  '.gemini/settings.json',
  '.codex/config.toml',
];

/** Creates a user with two published extensions, and an agent that receives copies. */
export async function createFaultFixture(scope = 'project') {
  const fixture = await createSandbox();
  const { registry, project, home } = fixture;
  const flags = scope === 'global' ? ['-g'] : [];
  const scopeRoot = scope === 'global' ? home : project;
  const root = scope === 'global' ? home.path('.skillyard') : project.root;
  fs.mkdirSync(scopeRoot.path('.kiro'));
  registry.publish('@acme/kit', '1.0.0', {
    ...buildSkillFiles({ deploy: 'Old.', review: 'Ours.' }),
    ...createScriptFile('old'),
  });
  registry.publish('other', '1.0.0', buildSkillFiles({ review: 'Theirs.', lint: 'Lint.' }));
  const readLayerFile = (name) => readTextIfExists(join(root, name));
  return {
    ...fixture,
    flags,
    scopeRoot,
    ok: (...args) => project.ok(...args, ...flags),
    publishUpdate: () =>
      registry.publish('@acme/kit', '1.1.0', {
        ...buildSkillFiles({ deploy: 'New.', release: 'Release.' }),
        ...createScriptFile('new'),
      }),
    editSkill: (directory = '.claude/skills/deploy') =>
      fs.appendFileSync(scopeRoot.path(`${directory}/SKILL.md`), 'My edit.\n'),
    /** Returns what the agents load, the manifest and the lockfile. */
    getSnapshot: () => ({
      linked: ['.agents', '.claude'].map((agent) =>
        readLoadedSkills(scopeRoot.path(`${agent}/skills`)),
      ),
      copied: readLoadedSkills(scopeRoot.path('.kiro/skills')),
      manifest: readLayerFile('skillyard.json'),
      lockfile: readLayerFile('skillyard.lock'),
      components: COMPONENT_LINKS.map((path) => readTextIfExists(scopeRoot.path(path))),
      ...Object.fromEntries(
        COMPONENT_FILES.map((path) => [path, readTextIfExists(scopeRoot.path(path))]),
      ),
      otherLayer: readLoadedSkills((scope === 'global' ? project : home).path('.claude/skills')),
    }),
  };
}

function readTextIfExists(path) {
  return fs.existsSync(path) ? fs.readFileSync(path, 'utf8') : undefined;
}

const addKit = (fixture) => fixture.ok('add', '@acme/kit');
const addBothExtensions = (fixture) => fixture.ok('add', '@acme/kit', 'other');
const setUpOutdatedKit = (fixture) => addKit(fixture).then(fixture.publishUpdate);
const setUpEditedSkill = async (fixture) => {
  await addKit(fixture);
  fixture.editSkill();
  await fixture.ok('install');
};

async function addKitWithoutSymlinks(fixture) {
  const run = await runWithFault(fixture.project, SYMLINK_DENIED_FAULT, [
    'add',
    '@acme/kit',
    ...fixture.flags,
  ]);
  expect(run).toMatchObject({ code: 0 });
  fixture.publishUpdate();
}

async function setUpMerge(fixture) {
  await setUpOutdatedKit(fixture);
  await fixture.ok('eject', 'deploy');
  await fixture.ok('update', '--yes');
}

/** In a project, `add` then renames a global skill. With -g, `disable` then modifies the project. */
async function addKitInOtherLayer(fixture) {
  if (fixture.flags.length === 0) return fixture.project.ok('add', '-g', '@acme/kit');
  await fixture.project.ok('add', '@acme/kit');
  await fixture.ok('add', 'other');
}

const ADD_PLUGIN = ['add', 'kit', '--allow', 'hooks,mcp'];

async function setUpSettings(fixture) {
  fixture.scopeRoot.write({
    '.gemini/settings.json': '// Mine.\n{ "theme": "dark" }\n',
    '.codex/.keep': '',
  });
  fixture.registry.publish('kit', '1.0.0', buildCompletePlugin());
  await fixture.ok('add', 'other');
}

const addPlugin = (fixture) => setUpSettings(fixture).then(() => fixture.ok(...ADD_PLUGIN));

const withVendoring = (prepare) => (fixture) => prepare(fixture).then(() => fixture.ok('vendor'));
/** Vendored directories change one at a time, and exist only in a project. */
const VENDORING_OPTIONS = { isCopied: true, scopes: ['project'] };

/**
 * `repeatErrorCode` is the error of repeating the command after recovery completed the killed run's
 * change.
 */
export const FAULT_SCENARIOS = {
  'first add': { prepare: () => {}, args: ['add', '@acme/kit'] },
  add: { prepare: addKit, args: ['add', 'other'] },
  update: { prepare: setUpOutdatedKit, args: ['update', '--yes'] },
  'update where links are denied': {
    prepare: addKitWithoutSymlinks,
    args: ['update', '--yes'],
    isCopied: true,
  },
  remove: {
    prepare: addBothExtensions,
    args: ['remove', '@acme/kit'],
    repeatErrorCode: 'unknown-extension',
  },
  resolve: { prepare: addBothExtensions, args: ['resolve', 'review', '--use', 'other'] },
  eject: {
    prepare: setUpEditedSkill,
    args: ['eject', 'deploy'],
    repeatErrorCode: 'already-ejected',
  },
  disable: { prepare: addKit, args: ['disable', 'deploy'] },
  'eject --merge': {
    prepare: setUpMerge,
    args: ['eject', 'deploy', '--merge'],
    isFileByFile: true,
  },
  'a change across two layers': {
    prepare: addKitInOtherLayer,
    args: (scope) => (scope === 'global' ? ['disable', 'review'] : ['add', 'other']),
  },
  'add of a plugin': { prepare: setUpSettings, args: ADD_PLUGIN },
  'update of a plugin': {
    prepare: (fixture) =>
      addPlugin(fixture).then(() =>
        fixture.registry.publish('kit', '1.1.0', buildCompletePlugin('two')),
      ),
    args: ['update', '--yes'],
  },
  'remove of a plugin': {
    prepare: addPlugin,
    args: ['remove', 'kit'],
    repeatErrorCode: 'unknown-extension',
  },
  vendor: { ...VENDORING_OPTIONS, prepare: addPlugin, args: ['vendor'] },
  'vendored update': {
    ...VENDORING_OPTIONS,
    prepare: withVendoring(setUpOutdatedKit),
    args: ['update', '--yes'],
  },
  'vendor --off': {
    ...VENDORING_OPTIONS,
    prepare: withVendoring(addKit),
    args: ['vendor', '--off'],
  },
  'add --local': { scopes: ['project'], prepare: addKit, args: ['add', '--local', 'other'] },
  'undo of update': {
    prepare: (fixture) => setUpOutdatedKit(fixture).then(() => fixture.ok('update', '--yes')),
    args: ['undo'],
  },
  'undo of eject': {
    prepare: (fixture) => setUpEditedSkill(fixture).then(() => fixture.ok('eject', 'deploy')),
    args: ['undo'],
  },
};

export const RECOVERY_COMMANDS = ['install', 'frozen', 'repeat'];

/**
 * Sets up a scenario and runs it once without faults. Returns its steps, and assertions for runs
 * with faults.
 */
export async function recordSteps(name, scope) {
  const {
    prepare,
    args: scenarioArgs,
    repeatErrorCode,
    isCopied,
    isFileByFile,
  } = FAULT_SCENARIOS[name];
  const commandArgs = Array.isArray(scenarioArgs) ? scenarioArgs : scenarioArgs(scope);
  const fixture = await createFaultFixture(scope);
  await prepare(fixture);
  const args = [...commandArgs, ...fixture.flags];
  const backupPath = join(createTempDirectory(), 'saved');
  const copyDirectory = (from, to) =>
    fs.cpSync(from, to, { recursive: true, verbatimSymlinks: true });
  fs.rmSync(fixture.project.path('.git/hooks'), { recursive: true, force: true });
  copyDirectory(fixture.base, backupPath);
  function reset() {
    fs.rmSync(fixture.base, { recursive: true });
    copyDirectory(backupPath, fixture.base);
  }
  const listPaths = () =>
    Object.keys(readFileTree(fixture.base)).map((path) =>
      path.replace(/generation-\d+/, 'generation'),
    );
  const takeSnapshot = () => ({
    ...fixture.getSnapshot(),
    status: fixture.project.git('status', '--porcelain', '-uall'),
  });

  reset();
  const [before, pathsBefore] = [takeSnapshot(), listPaths()];
  const baselineRun = runWithFault(fixture.project, { shouldLogSteps: true }, args);
  const stepTimes = [];
  baselineRun.child.stderr.on('data', () => stepTimes.push(performance.now()));
  const { code, stderr } = await baselineRun;
  expect(code, stderr).toBe(0);
  const after = takeSnapshot();
  expect(after).not.toEqual(before);
  const expectedPaths = new Set([...pathsBefore, ...listPaths()]);
  // A second undo is a redo, which stores its own files for a third undo.
  if (commandArgs[0] === 'undo')
    for (const path of await fixture.ok('undo').then(listPaths)) expectedPaths.add(path);

  function expectConsistent(label) {
    const current = fixture.getSnapshot();
    const selectBeforeAndAfter = (select) => [select(before), select(after)];
    const getLinkedState = ({ linked, components }) => [linked, components];
    if (isFileByFile) expectConsistentFiles(current.linked, label);
    else if (!isCopied)
      expect(selectBeforeAndAfter(getLinkedState), label).toContainEqual(getLinkedState(current));
    for (const [skill, files] of [current.copied, ...(isFileByFile ? [] : current.linked)].flatMap(
      Object.entries,
    )) {
      const versions = selectBeforeAndAfter(({ copied }) => copied[skill]);
      expect(versions, label).toContainEqual(files);
    }
    for (const file of ['manifest', 'lockfile', 'otherLayer', ...COMPONENT_FILES]) {
      expect(
        selectBeforeAndAfter((state) => state[file]),
        label,
      ).toContainEqual(current[file]);
    }
  }

  /** A merge replaces the files of the ejected directory one at a time. */
  function expectConsistentFiles(directories, label) {
    for (const skills of directories) {
      expect(Object.keys(skills), label).toEqual(Object.keys(before.linked[0]));
      for (const [skill, files] of Object.entries(skills)) {
        for (const [path, text] of Object.entries(files)) {
          expect(
            [before, after].map(({ linked }) => linked[0][skill][path]),
            label,
          ).toContain(text);
        }
      }
    }
  }

  async function expectRecovery(recoveryCommand, label) {
    const command = {
      install: ['install', ...fixture.flags],
      frozen: ['install', '--frozen', '--offline', ...fixture.flags],
      repeat: args,
    }[recoveryCommand];
    const { code, stdout } = await fixture.project.invoke(...command, '--json');
    const allowedErrorCode = {
      repeat: repeatErrorCode,
      frozen: before.manifest ? undefined : 'no-manifest',
    }[recoveryCommand];
    if (code !== 0)
      expect(JSON.parse(stdout).error, label).toMatchObject({ code: allowedErrorCode ?? '' });
    const current = takeSnapshot();
    const canBeUnchanged = recoveryCommand !== 'repeat' || commandArgs[0] === 'undo';
    const { diagnostics } =
      commandArgs[0] === 'disable' ? await fixture.project.json('list') : { diagnostics: [] };
    expect(diagnostics, label).toEqual([]);
    expect(current, label).toEqual(
      canBeUnchanged && isDeepStrictEqual(current, before) ? before : after,
    );
    expect(
      listPaths().filter((path) => !expectedPaths.has(path)),
      `orphaned paths: ${label}`,
    ).toEqual([]);
  }

  return {
    ...fixture,
    args,
    after,
    reset,
    expectConsistent,
    expectRecovery,
    steps: [...stderr.matchAll(/<step (.*)>/g)].map(([, step]) =>
      step.replaceAll(fixture.base, ''),
    ),
    /** From the first step to the last. */
    durationMs: stepTimes.at(-1) - stepTimes[0],
  };
}

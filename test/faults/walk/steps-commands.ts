// Steps that run one Skillyard command. Each step takes `(fixture, pick)`, where `pick` chooses an
// element of an array, and resolves to whether it took effect.
import { basename } from 'node:path';
import { DIRECTORY_SOURCE, getLayer, NESTED_LAYER } from './layout.ts';
import { listEntries } from './ownership.ts';
import { findAdviceToAddSecrets, findSecretsInTarball } from './rules-secrets.ts';
import { runCommand } from './run-command.ts';
import { getSnapshot } from './snapshot.ts';
import { EXTENSIONS, formatRelease, getSourceSpec } from './sources.ts';

const SOURCES = Object.keys(EXTENSIONS);
const COMPONENTS = ['subagent:checker', 'command:ship', 'mcp:docs', 'hook:tools'];
export const SKILL_NAMES = ['deploy', 'review', 'notes', 'lint', 'mine'];

/** Runs `skillyard <args> --yes`, and resolves to whether it succeeded. */
export async function runChange(fixture, args, layer = '') {
  return (await runCommand(fixture, `${args} --yes`, layer)).code === 0;
}

/** Returns the extensions that the manifest at `path` names, or else `['kit']`. */
function listExtensions(fixture, path = 'skillyard.json', root = fixture.current) {
  const manifest = getSnapshot(fixture, root).files.get(path) ?? '';
  const names = SOURCES.filter((name) => manifest.includes(`${fixture.base}/${name}`));
  return names.length > 0 ? names : ['kit'];
}

const listInstalledSkills = (...args) =>
  listExtensions(...args).flatMap((name) => EXTENSIONS[name]);
const listUnmanagedEntries = (fixture) =>
  listEntries(getSnapshot(fixture), 'own').filter((entry) => getLayer(entry) === '');

function formatAdd(pick, source = pick(SOURCES)) {
  const allowFlag =
    source === 'tools'
      ? pick([' --allow hooks,mcp', ' --allow mcp', ' --allow hooks,mcp', ''])
      : '';
  return `add ${getSourceSpec(source)}${allowFlag}`;
}

export async function updateExtension(fixture, source, flags = '', layer = '') {
  await fixture.runShell(formatRelease(source, fixture.nextId()));
  return runChange(fixture, `update${flags}`, layer);
}

/** Runs a random command in `layer` of `root`, which is the current checkout or its home directory. */
async function changeLayer(fixture, pick, root, layer) {
  const isGlobal = root !== fixture.current;
  const flags = isGlobal ? ' -g' : '';
  const manifestPath = `${isGlobal ? '.skillyard/' : layer}skillyard.json`;
  if (!fixture.lstat(manifestPath, root)) {
    await runChange(fixture, formatAdd(pick) + (flags || ' --here'), layer);
  }
  const source = pick(listExtensions(fixture, manifestPath, root));
  const [skill] = EXTENSIONS[source];
  const args = pick([
    'update',
    'install',
    `remove ${source}`,
    `eject ${skill}`,
    `disable ${skill}`,
    'undo',
  ]);
  if (args === 'update') return updateExtension(fixture, source, flags, layer);
  return runChange(fixture, args + flags, layer);
}

/** Runs `step`. If it fails, runs `skillyard <args>` to meet its precondition, and retries. */
function withPrecondition(args, step) {
  return async (fixture, pick) =>
    (await step(fixture, pick)) || ((await runChange(fixture, args)) && step(fixture, pick));
}

export const ADD_EXTRA = `add ${getSourceSpec('extra')}`;
export const ADD_PLUGIN = `add ${getSourceSpec('tools')} --allow hooks,mcp`;

export const COMMAND_STEPS = {
  add: (fixture, pick) => runChange(fixture, formatAdd(pick, pick(['kit', 'extra']))),
  'add a plugin': (fixture, pick) => runChange(fixture, formatAdd(pick, 'tools')),
  'add a directory': (fixture) => runChange(fixture, `add ./${DIRECTORY_SOURCE}`),
  'add --local': (fixture, pick) =>
    runChange(fixture, `${formatAdd(pick, pick(['extra', 'tools']))} --local`),
  'add -g': (fixture, pick) => runChange(fixture, `${formatAdd(pick)} -g`),
  'add --here': (fixture, pick) => runChange(fixture, `${formatAdd(pick)} --here`, NESTED_LAYER),
  'remove --local': withPrecondition(`${ADD_EXTRA} --local`, (fixture, pick) =>
    runChange(fixture, `remove ${pick(listExtensions(fixture, 'skillyard.local.json'))} --local`),
  ),
  'change the global layer': (fixture, pick) =>
    changeLayer(fixture, pick, fixture.current.home, ''),
  'change the nested layer': (fixture, pick) =>
    changeLayer(fixture, pick, fixture.current, NESTED_LAYER),
  update: (fixture, pick) => updateExtension(fixture, pick(listExtensions(fixture))),
  remove: (fixture, pick) => runChange(fixture, `remove ${pick(listExtensions(fixture))}`),
  install: (fixture) => runChange(fixture, 'install'),
  'install --force': (fixture) => runChange(fixture, 'install --force'),
  vendor: (fixture) => runChange(fixture, 'vendor'),
  'vendor --off': withPrecondition('install --force', (fixture) =>
    runChange(fixture, 'vendor --off'),
  ),
  resolve(fixture, pick) {
    const source = pick(listExtensions(fixture));
    const fromFlag = `--from ${source}`;
    const flags = pick([
      `--use ${source}`,
      `${fromFlag} --as audit`,
      `${fromFlag} --exclude`,
      '--forget',
    ]);
    return runChange(fixture, `resolve ${source === 'tools' ? 'lint' : 'review'} ${flags}`);
  },
  'resolve a component': withPrecondition(ADD_PLUGIN, (fixture, pick) => {
    const flags = pick(['--from tools --as other', '--from tools --exclude', '--forget']);
    return runChange(fixture, `resolve ${pick(COMPONENTS.slice(0, 3))} ${flags}`);
  }),
  eject: withPrecondition(ADD_EXTRA, (fixture, pick) =>
    runChange(fixture, `eject ${pick(listInstalledSkills(fixture))}`),
  ),
  async 'eject --merge'(fixture, pick) {
    const unmanagedNames = listUnmanagedEntries(fixture).map((entry) => basename(entry));
    const installedNames = listInstalledSkills(fixture);
    const ejectedName = pick(installedNames.filter((name) => unmanagedNames.includes(name)));
    if (!ejectedName) await runChange(fixture, `eject ${installedNames[0]}`);
    return runChange(fixture, `eject ${ejectedName ?? installedNames[0]} --merge`);
  },
  async 'eject --all'(fixture, pick) {
    const isEjected = await runChange(fixture, 'eject --all');
    // Without a manifest most other steps do nothing, so it is usually restored.
    if (isEjected && pick([true, true, false])) await runChange(fixture, 'undo');
    return isEjected;
  },
  disable: withPrecondition(ADD_EXTRA, (fixture, pick) =>
    runChange(fixture, `disable ${pick([...listInstalledSkills(fixture), 'mine'])}`),
  ),
  'disable a component': withPrecondition(ADD_PLUGIN, (fixture, pick) =>
    runChange(fixture, `disable ${pick(COMPONENTS)}`),
  ),
  enable: (fixture, pick) =>
    runChange(fixture, `enable ${pick([...listInstalledSkills(fixture), 'mine'])}`),
  undo: withPrecondition(ADD_EXTRA, (fixture) => runChange(fixture, 'undo')),
  'cache prune': (fixture) => runChange(fixture, 'cache prune --grace 0'),
  async check(fixture) {
    const { stdout } = await runCommand(fixture, 'check --json');
    const report = JSON.parse(stdout);
    fixture.violations.push(...findAdviceToAddSecrets(fixture, getSnapshot(fixture), report));
    return 'diagnostics' in report;
  },
  async pack(fixture) {
    const { code, stdout } = await runCommand(fixture, 'pack --out $W/tarballs --json');
    if (code === 0)
      fixture.violations.push(...findSecretsInTarball(fixture, JSON.parse(stdout).path));
    return code === 0;
  },
};

import { describe, expect, test } from 'vitest';
import { buildCompletePlugin, buildPluginFiles, buildSubagentFiles } from './support/plugin.ts';
import { createSandbox } from './support/sandbox.ts';

const declareAgent = (directory, settingsFile = `${directory}/settings.json`) => ({
  id: 'acme',
  project: `${directory}/skills`,
  subagents: { directory: `${directory}/agents`, format: 'gemini' },
  mcp: { file: settingsFile, format: 'gemini' },
});

function editManifest(project, fields) {
  const manifest = project.exists('skillyard.json') ? project.readJson('skillyard.json') : {};
  project.write({ 'skillyard.json': JSON.stringify({ ...manifest, ...fields }, null, 2) });
}

function commitAll(project) {
  project.git('add', '-A');
  project.git('commit', '--allow-empty', '-m', 'Change');
}

async function createFixture(files = {}) {
  const { project, registry } = await createSandbox();
  registry.publish('kit', '1.0.0', buildCompletePlugin());
  registry.publish('two', '1.0.0', buildPluginFiles('two', buildSubagentFiles('second')));
  project.write(files);
  editManifest(project, { agents: [declareAgent('.acme')] });
  await project.ok('add', 'kit', '--allow', 'mcp');
  return project;
}

describe('undo of a change that applied a manual edit fails, and changes nothing', () => {
  const movedAgent = { agents: [declareAgent('.corp')] };
  test.each([
    ['vendored', 'agent directories', movedAgent, ['install']],
    ['vendored', 'agent directories, applied by add', movedAgent, ['add', 'two']],
    ['vendored', 'MCP file', { agents: [declareAgent('.acme', '.acme/mcp.json')] }, ['install']],
    ['vendored', 'consent', { extensions: { kit: '^1.0.0' } }, ['install']],
    ['vendored', 'extensions', { extensions: { two: '^1.0.0' } }, ['install']],
    ['vendored', 'vendor', { vendor: undefined }, ['install']],
    ['linked', 'vendor', { vendor: true }, ['install']],
    ['linked', 'agent directories', movedAgent, ['install']],
    ['linked', 'extensions', { extensions: {} }, ['install']],
  ])('%s project: %s', async (mode, _label, fields, args) => {
    const project = await createFixture();
    if (mode === 'vendored') await project.ok('vendor');
    commitAll(project);
    editManifest(project, fields);
    await project.ok(...args);
    commitAll(project);
    expect((await project.fails('changed-by-hand', 'undo')).stderr).toContain('skillyard.json');
    expect(project.git('status', '--porcelain')).toBe('');
    await project.ok('check');
  });
});

test.each([
  ['add', 'two'],
  ['remove', 'kit'],
  ['eject', 'deploy'],
  ['eject', 'subagent:checker'],
  ['vendor', '--off'],
])('undo reverts %s %s in a vendored project, and a second undo reapplies it', async (...args) => {
  const project = await createFixture({ '.gemini/.keep': '', '.opencode/.keep': '' });
  await project.ok('vendor');
  commitAll(project);
  await project.ok(...args);
  const status = project.git('status', '--porcelain');
  await project.ok('undo');
  expect(project.git('status', '--porcelain')).toBe('');
  await project.ok('check');
  await project.ok('undo');
  expect(project.git('status', '--porcelain')).toBe(status);
});

test('undo reverts eject --all in a vendored project', async () => {
  const project = await createFixture();
  await project.ok('vendor');
  commitAll(project);
  await project.ok('eject', '--all', '--yes');
  await project.ok('undo');
  expect(project.git('status', '--porcelain')).toBe('');
  await project.ok('check');
});

test('check reports the servers of a removed declaration as out of date', async () => {
  const project = await createFixture();
  editManifest(project, { agents: [] });
  expect((await project.failsCheck(['not-installed'], '--json')).stdout).toContain('out of date');
  await project.ok('install');
  project.remove('.claude/agents/checker.md');
  expect((await project.failsCheck(['not-installed'], '--json')).stdout).toContain('are missing');
});

test.each([
  ['.acme', 'agents'],
  ['.gemini', 'commands'],
])('check fails while git sees a generated component in %s/%s', async (parent, name) => {
  const directory = `${parent}/${name}`;
  const project = await createFixture({
    [`${parent}/.gitignore`]: '*.log\n',
    [`${directory}/.gitignore`]: '*.log\n',
  });
  const getCheckOutput = async () =>
    (await project.failsCheck(['placements-in-git'], '--json')).stdout;
  expect(await getCheckOutput()).toContain(`${directory}"`);
  project.git('add', directory);
  expect(await getCheckOutput()).toContain(`git rm --cached ${directory}/`);
  project.git('rm', '-r', '--cached', directory);
  project.remove(`${directory}/.gitignore`);
  await project.ok('install');
  await project.ok('check');
});

test('add --local and remove --local do not report an unchanged team plugin', async () => {
  const project = await createFixture();
  for (const command of ['add', 'remove']) {
    const { stdout, stderr } = await project.ok(command, 'two', '--local');
    expect(stdout + stderr).toContain('two');
    expect(stdout + stderr).not.toContain('kit');
  }
});

import { lstatSync, readdirSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openProject } from '../packages/core/src/index.ts';
import {
  buildCompletePlugin,
  buildSubagentFiles,
  getComponentAgents,
  listExistingEntries,
} from './support/plugin.ts';
import { createSandbox, runProgram } from './support/sandbox.ts';

const ACME = {
  id: 'acme',
  project: '.acme/skills',
  subagents: { directory: '.acme/agents', format: 'gemini' },
  commands: { directory: '.acme/commands', format: 'gemini' },
  mcp: { file: '.acme/settings.json', format: 'gemini' },
};
const USER_SETTINGS = '{\n  "theme": "dark"\n}\n';

/** Sets `agents` in the manifest at `path`, and retains its other keys. */
function declareAgents(directory, agents, path = 'skillyard.json') {
  const manifest = directory.exists(path) ? directory.readJson(path) : {};
  directory.write({ [path]: JSON.stringify({ ...manifest, agents }, null, 2) });
}

async function createFixture(agents = [ACME], pluginFiles = {}) {
  const fixture = await createSandbox();
  fixture.registry.publish('kit', '1.0.0', { ...buildCompletePlugin(), ...pluginFiles });
  declareAgents(fixture.project, agents);
  return fixture;
}

const addPlugin = (directory, ...flags) => directory.ok('add', 'kit', '--allow', 'mcp', ...flags);

/** Lists the entries under `path` that are not directories, including dangling symlinks. */
const listFiles = (directory, path) =>
  directory.exists(path)
    ? readdirSync(directory.path(path), { recursive: true })
        .filter((name) => !lstatSync(directory.path(`${path}/${name}`)).isDirectory())
        .sort()
    : [];

function expectAcmeComponents(directory) {
  expect(directory.read('.acme/agents/checker.md')).toContain('Say one.');
  expect(directory.read('.acme/commands/ship.toml')).toContain('Say one about {{args}}.');
  expect(Object.keys(directory.readJson('.acme/settings.json').mcpServers)).toEqual([
    'local',
    'remote',
  ]);
}

describe('in a project', () => {
  test('a declared agent gets each kind, which disable, remove and undo apply to', async () => {
    const { project } = await createFixture();
    project.write({ '.acme/settings.json': USER_SETTINGS });
    await addPlugin(project);
    expectAcmeComponents(project);
    expect(lstatSync(project.path('.acme/agents/checker.md')).isFile()).toBe(true);
    expect(lstatSync(project.path('.acme/commands/ship.toml')).isSymbolicLink()).toBe(true);
    expect(project.git('status', '--porcelain', '-uall', '.acme')).toBe('?? .acme/settings.json\n');
    expect(project.exists('.gemini')).toBe(false);
    const { args } = project.readJson('.acme/settings.json').mcpServers.local;
    const { stdout } = await runProgram(process.execPath, args, {
      cwd: project.root,
      env: project.env,
    });
    expect(stdout).toMatch(/^one /);
    expect(await getComponentAgents(project)).toMatchObject({
      'subagent:checker': ['claude', 'acme'],
      'command:ship': ['claude', 'acme'],
      'mcp:local': ['claude', 'acme'],
    });
    expect((await project.ok('why', 'subagent:checker')).stdout).toContain('acme');
    await project.ok('check');

    await project.ok('disable', 'subagent:checker', 'mcp:local');
    expect(listFiles(project, '.acme/agents')).toEqual([]);
    expect(Object.keys(project.readJson('.acme/settings.json').mcpServers)).toEqual(['remote']);
    await project.ok('enable', 'subagent:checker', 'mcp:local');
    await project.ok('remove', 'kit');
    expect(readdirSync(project.path('.acme'))).toEqual(['settings.json']);
    expect(project.read('.acme/settings.json')).toBe(USER_SETTINGS);
    await project.ok('undo');
    expectAcmeComponents(project);
  });

  test.each([
    ['subagents', 'claude', 'checker.md'],
    ['subagents', 'codex', 'checker.toml'],
    ['subagents', 'copilot', 'checker.agent.md'],
    ['subagents', 'cline', 'checker.yml'],
    ['commands', 'opencode', 'ship.md'],
    ['commands', 'pi', 'ship.md'],
  ])('%s in the format %s need no skills directory', async (key, format, fileName) => {
    const { project } = await createFixture([
      { id: 'acme', [key]: { directory: 'tools', format } },
    ]);
    await addPlugin(project);
    expect(project.read(`tools/${fileName}`)).toContain('Say one');
    expect(project.git('status', '--porcelain', '-uall', 'tools')).toBe('');
  });

  test('an agent with copies gets no symlink, and an edited copy outlives its declaration', async () => {
    const { project } = await createFixture([{ ...ACME, copies: true }]);
    await addPlugin(project);
    expectAcmeComponents(project);
    expect(lstatSync(project.path('.acme/commands/ship.toml')).isFile()).toBe(true);
    const editedText = `${project.read('.acme/agents/checker.md')}Edited.\n`;
    project.remove('.acme/agents/checker.md');
    project.write({ '.acme/agents/checker.md': editedText });
    declareAgents(project, []);
    await project.ok('install');
    expect(listFiles(project, '.acme')).toEqual(['agents/checker.md']);
    expect(project.read('.acme/agents/checker.md')).toBe(editedText);
  });

  test('a settings file that cannot be parsed, and an entry of the user, are unchanged', async () => {
    const { project } = await createFixture();
    project.write({ '.acme/settings.json': 'not JSON' });
    expect((await addPlugin(project)).stderr).toContain('The file is left unchanged');
    expect(project.read('.acme/settings.json')).toBe('not JSON');
    project.write({
      '.acme/settings.json': '{ "mcpServers": { "local": { "command": "mine" } } }',
    });
    await project.ok('install');
    const { local, remote } = project.readJson('.acme/settings.json').mcpServers;
    expect([local, remote.url]).toEqual([{ command: 'mine' }, 'https://example.invalid/one']);
  });

  test("a local extension's servers stay out of a settings file that git sees", async () => {
    const { project } = await createFixture();
    await addPlugin(project, '--local');
    expect(listExistingEntries(project, '.acme/agents')).toEqual(['checker.md']);
    expect(project.exists('.acme/settings.json')).toBe(false);
  });

  test("the format's limits apply, and servers need consent", async () => {
    const { project } = await createFixture(
      [{ ...ACME, subagents: { directory: '.acme/agents', format: 'codex' } }],
      buildSubagentFiles('reader', 'Read.', { tools: 'Read' }),
    );
    await project.ok('add', 'kit');
    expect(listExistingEntries(project, '.acme/agents')).toEqual(['checker.toml']);
    const { parts } = await project.json('list');
    expect(parts.find(({ name }) => name === 'reader').leftOut).toEqual({
      acme: "it has no way to limit a subagent's tools",
    });
    expect(project.exists('.acme/settings.json')).toBe(false);
  });

  test("the project's own subagent is retained, and an installed one can be ejected", async () => {
    const { project } = await createFixture([ACME], buildSubagentFiles('writer'));
    project.write({ '.acme/agents/writer.md': 'Mine.\n' });
    await addPlugin(project);
    expect(project.read('.acme/agents/writer.md')).toBe('Mine.\n');
    await project.ok('eject', 'command:ship');
    await project.ok('remove', 'kit');
    expect(listFiles(project, '.acme')).toEqual(['agents/writer.md', 'commands/ship.toml']);
  });

  test('a declaration overrides the target of a built-in agent', async () => {
    const { project } = await createFixture(['gemini']);
    await addPlugin(project);
    declareAgents(project, [{ id: 'gemini', subagents: ACME.subagents }]);
    await project.ok('install');
    expect(listExistingEntries(project, '.acme/agents')).toEqual(['checker.md']);
    expect(listFiles(project, '.gemini/agents')).toEqual([]);
    expect(project.exists('.gemini/commands/ship.toml')).toBe(true);
  });

  test('a nested manifest inherits the declaration, relative to its own directory', async () => {
    const { project } = await createFixture();
    const nested = project.at('apps/web');
    nested.write({ 'skillyard.json': '{}' });
    await addPlugin(nested);
    expectAcmeComponents(nested);
    expect(nested.readJson('skillyard.json').agents).toBeUndefined();
    expect(project.exists('.acme/agents')).toBe(false);
  });
});

describe.each(['linked', 'vendored'])('%s', (mode) => {
  async function install() {
    const fixture = await createFixture();
    fixture.project.write({ '.acme/settings.json': USER_SETTINGS });
    await addPlugin(fixture.project);
    if (mode === 'linked') return fixture.project;
    await fixture.project.ok('vendor');
    // This clone has no state, so only the lockfile records what was declared.
    const clone = fixture.clone({ newUser: true });
    expectAcmeComponents(clone);
    await clone.ok('check');
    return clone;
  }

  test.each([
    ['dropping', []],
    ['excluding', [ACME, '!acme']],
  ])('%s the agent removes its placements', async (_, agents) => {
    const project = await install();
    declareAgents(project, agents);
    await project.reportsFailure('check');
    await project.ok('install');
    expect(listFiles(project, '.acme')).toEqual(['settings.json']);
    expect(project.read('.acme/settings.json')).toBe(USER_SETTINGS);
    await project.ok('check');
  });

  test('changing a path or a format replaces the placements', async () => {
    const project = await install();
    const changedAgent = {
      ...ACME,
      subagents: { directory: '.acme/agents', format: 'codex' },
      commands: { directory: '.other/prompts', format: 'gemini' },
    };
    for (const [format, key] of [
      ['pi', 'mcpServers'],
      ['opencode', 'mcp'],
      ['claude', 'mcpServers'],
      ['copilot', 'mcpServers'],
    ]) {
      declareAgents(project, [{ ...changedAgent, mcp: { ...ACME.mcp, format } }]);
      expect((await project.ok('install')).stderr).not.toContain('warning');
      const { [key]: servers, ...otherSettings } = project.readJson('.acme/settings.json');
      expect(Object.keys(servers)).toEqual(['local', 'remote']);
      expect(servers.local.description).toBeUndefined();
      expect(otherSettings).toEqual({ theme: 'dark' });
    }
    declareAgents(project, [
      { ...changedAgent, mcp: { file: '.other/config.toml', format: 'codex' } },
    ]);
    await project.ok('install');
    expect(project.read('.other/config.toml')).toContain('[mcp_servers.local]');
    expect(project.read('.acme/settings.json')).toBe(USER_SETTINGS);
    expect(listFiles(project, '.acme/agents')).toEqual(['checker.toml']);
    expect(listFiles(project, '.acme/commands')).toEqual([]);
    expect(project.exists('.other/prompts/ship.toml')).toBe(true);
    await project.ok('check');
  });
});

test('in the global manifest, paths are relative to the home directory', async () => {
  const { project, home } = await createFixture();
  const commands = { ...ACME.commands, global: '~/.config/acme/commands' };
  declareAgents(home, [{ ...ACME, commands }], '.skillyard/skillyard.json');
  await addPlugin(project, '-g');
  expect(listFiles(home, '.acme')).toEqual(['agents/checker.md', 'settings.json']);
  expect(listFiles(home, '.config/acme')).toEqual(['commands/ship.toml']);
  expect(project.exists('.acme/agents')).toBe(false);
  declareAgents(home, [], '.skillyard/skillyard.json');
  await project.ok('install', '-g');
  expect([...listFiles(home, '.acme'), ...listFiles(home, '.config/acme')]).toEqual([]);
});

describe("the library's agents option", () => {
  function openLibrary({ root, env }, agents) {
    const library = openProject({ cwd: root, env, agents });
    onTestFinished(library.close);
    return library;
  }

  test('declares an agent without writing it to the manifest', async () => {
    const { project } = await createFixture();
    project.remove('skillyard.json');
    const library = openLibrary(project, [ACME]);
    await library.add('kit', { allow: ['mcp'] });
    expectAcmeComponents(project);
    expect(project.readJson('skillyard.json').agents).toBeUndefined();
    const { parts } = await library.list();
    expect(parts.find(({ name }) => name === 'checker').agents).toEqual(['claude', 'acme']);
    await openLibrary(project, undefined).install();
    expect(listFiles(project, '.acme')).toEqual([]);
  });

  test('is validated like a manifest', async () => {
    const { project } = await createFixture([]);
    const error = expect.objectContaining({ code: 'bad-manifest' });
    const declareCommands = (commands) => openLibrary(project, [{ id: 'acme', commands }]);
    expect(() => declareCommands({ directory: '../x', format: 'pi' })).toThrow(error);
    await expect(declareCommands({ directory: 'x', format: 'none' }).add('kit')).rejects.toEqual(
      error,
    );
  });
});

test('a bad declaration names its key and writes nothing', async () => {
  const { base, project } = await createFixture();
  project.at('../outside').write({ 'kept.txt': '' });
  project.write({
    escape: { link: '../outside' },
    'dangling.json': { link: '../outside/new.json' },
    'alias.json': { link: '.mcp.json' },
    hooks: { link: '.git/hooks' },
    'README.md': 'Text.\n',
  });
  const directories = [
    ...[`${base}/outside`, '../outside', 'a/../..', '.', '', '.git/hooks', '.skillyard/x'],
    ...['escape/agents', 'hooks', 'README.md', '.agents/skillyard', '.acme/skills/x', '.acme'],
    ...['.claude/agents', '.Claude/Commands', '.acme/commands'],
    ...['~/.acme/agents', '$HOME/agents', '%APPDATA%/agents', 'README.md/agents'],
  ];
  const files = [
    ...['skillyard.json', 'skillyard.lock', 'skillyard.local.json', 'package.json', 'README.md'],
    ...['.gitignore', '.mcp.json', 'alias.json', 'dangling.json', '.claude/settings.local.json'],
    ...['.gemini/settings.json', '.acme/agents/x.json', 'x.toml'],
  ];
  const cases = [
    ...directories.map((directory) => [
      'subagents.directory',
      { subagents: { ...ACME.subagents, directory } },
    ]),
    ...files.map((file) => ['mcp.file', { mcp: { ...ACME.mcp, file } }]),
    ...['../x', '', '__proto__'].map((id) => ['"id"', { id }]),
    ['subagents.format', { subagents: { ...ACME.subagents, format: 'constructor' } }],
    ['commands.format', { commands: { ...ACME.commands, format: 'codex' } }],
    ['commands.global', { commands: { ...ACME.commands, global: '/tmp' } }],
    ['mcp.format', { mcp: { file: 'x.json' } }],
    ['"mcp"', { id: 'claude' }],
  ];
  const originalFiles = listFiles(project, '..');
  for (const [key, fields] of cases) {
    declareAgents(project, [{ ...ACME, ...fields }]);
    const { stderr } = await project.fails('bad-manifest', 'add', 'kit', '--allow', 'mcp');
    expect(stderr, JSON.stringify(fields)).toContain(key);
  }
  expect(listFiles(project, '..')).toEqual(originalFiles);
});

// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the plugins' placeholders
import { describe, expect, test } from 'vitest';
import { readFixture } from './contracts/read-fixture.ts';
import { createSandboxFromFixture } from './support/fixture.ts';
import {
  AGENT_MARKER_FILES,
  buildHookFiles,
  buildMcpServerFiles,
  buildPluginFiles,
  getComponentAgents,
  readClaudePluginManifest,
} from './support/plugin.ts';
import { createSandbox } from './support/sandbox.ts';

const createMarkdownFile = (header) => `---\ndescription: About\n${header}\n---\nBody.\n`;

async function installPlugin(files, ...flags) {
  const fixture = await createSandbox();
  fixture.project.write(AGENT_MARKER_FILES);
  fixture.registry.publish('kit', '1.0.0', buildPluginFiles('kit', files));
  const { stderr } = await fixture.project.ok('add', 'kit', '--allow', 'mcp', ...flags);
  return { ...fixture, stderr };
}

test('no agent receives a component whose header has an unparsable tool restriction', async () => {
  const headers = [
    'tools:Read',
    'tools:\u00a0Read',
    'tools\uff1a Read',
    'tools = Read',
    'Tools: Read',
    'disallowed_tools: Bash',
    'model: opus\n  tools: Read',
    'tools: Read, Bash\ntools: Read',
    'disallowedTools:Bash',
    'base: &base { tools: Read }\n<<: *base',
  ];
  const files = Object.fromEntries(
    headers.map((header, index) => [`agents/bad${index}.md`, createMarkdownFile(header)]),
  );
  const { project, stderr } = await installPlugin(
    {
      ...files,
      'agents/crlf.md': `\ufeff${createMarkdownFile('tools:Read').replaceAll('\n', '\r\n')}`,
      'commands/bad.md': createMarkdownFile('disallowed-tools:Bash'),
      'agents/valid.md': createMarkdownFile('metadata:\n  tools: none'),
    },
    '--verbose',
  );
  const deliveredComponents = Object.entries(await getComponentAgents(project)).filter(
    ([, ids]) => ids.length > 0,
  );
  expect(deliveredComponents.map(([id]) => id)).toEqual(['subagent:valid']);
  expect(stderr).toContain('"tools" is misspelled, repeated or not valid YAML');
});

test('a command with tool restrictions and a disabled server are omitted, with the reason', async () => {
  const { project, stderr } = await installPlugin({
    'commands/limited.md': createMarkdownFile('disallowed-tools: Bash'),
    ...buildMcpServerFiles({ off: { command: 'node', disabled: true } }),
  });
  expect(await getComponentAgents(project)).toEqual({
    'command:limited': ['claude'],
    'mcp:off': [],
  });
  expect(stderr).toMatch(/not for Copilot CLI, .*as it has no way to limit a command's tools/);
  expect(stderr.match(/the plugin disables the server/g)).toHaveLength(1);
  await project.ok('check');
});

describe.each(['linked', 'vendored'])(
  'an entry that Gemini CLI saved with a secret, %s',
  (mode) => {
    const SETTINGS_PATH = '.gemini/settings.json';
    async function saveExpandedEntries() {
      const { project } = await installPlugin(
        buildMcpServerFiles({
          local: { command: 'node', env: { KEY: '${KIT_TOKEN}' } },
          remote: {
            type: 'http',
            url: 'https://example.invalid',
            headers: { A: 'B ${KIT_TOKEN}' },
          },
        }),
      );
      project.git('add', '-A');
      if (mode === 'vendored') await project.ok('vendor', '--yes');
      const originalSettings = project.read(SETTINGS_PATH);
      project.write({ [SETTINGS_PATH]: originalSettings.replaceAll('${KIT_TOKEN}', 's3cret') });
      return { project, originalSettings };
    }

    test('fails check, until an install that has the value restores the reference', async () => {
      const { project, originalSettings } = await saveExpandedEntries();
      const { stdout } = await project.run('check', '--json');
      const { ok, diagnostics } = JSON.parse(stdout);
      expect([ok, stdout.includes('s3cret')]).toEqual([false, false]);
      expect(diagnostics.filter(({ code }) => code === 'bad-settings')).toHaveLength(2);
      await project.withEnv({ KIT_TOKEN: 'other' }).ok('install');
      expect(project.read(SETTINGS_PATH)).toContain('s3cret');
      await project.withEnv({ KIT_TOKEN: 's3cret' }).ok('install');
      expect(project.read(SETTINGS_PATH)).toBe(originalSettings);
      await project.ok('check');
    });

    test('is removed with its extension', async () => {
      const { project } = await saveExpandedEntries();
      await project.withEnv({ KIT_TOKEN: 's3cret' }).ok('remove', 'kit');
      expect(project.exists(SETTINGS_PATH)).toBe(false);
    });
  },
);

test('a global plugin is aliased only while a project has a plugin of the same name', async () => {
  const { project, home, registry } = await createSandbox();
  const SETTINGS_PATH = '.claude/settings.local.json';
  const userSettings = '{\n  "permissions": {}\n}\n';
  project.write({ [SETTINGS_PATH]: userSettings });
  registry.publish(
    'kit',
    '1.0.0',
    buildPluginFiles('kit', buildHookFiles('echo mcp__plugin_kit_docs')),
  );
  await project.ok('add', '-g', 'kit', '--allow', 'hooks');
  registry.publish('kit', '2.0.0', buildPluginFiles('kit', buildHookFiles('echo project')));
  await project.ok('add', 'kit@2', '--allow', 'hooks');
  expect([readClaudePluginManifest(project).name, readClaudePluginManifest(home).name]).toEqual([
    'kit',
    'kit--global',
  ]);
  expect(JSON.stringify(readClaudePluginManifest(home).hooks)).toContain(
    'mcp__plugin_kit--global_docs',
  );
  expect(project.readJson(SETTINGS_PATH).enabledPlugins).toEqual({
    'kit--global@skills-dir': false,
  });
  expect((await project.json('why', 'hook:kit')).winner.installedIn).toBeUndefined();
  expect((await project.json('install')).changed).toBe(false);
  await project.ok('check');
  await project.ok('remove', 'kit');
  expect(readClaudePluginManifest(home).name).toBe('kit');
  expect(project.read(SETTINGS_PATH)).toBe(userSettings);
});

test('summaries from an earlier cache record are upgraded offline', async () => {
  const { project } = await createSandboxFromFixture(readFixture('installed-project'));
  project.remove('.skillyard');
  await project.ok('install', '--frozen', '--offline');
  const { extensions } = project.readJson('.skillyard/current/.state.json');
  const { parts } = extensions.find(({ name }) => name === 'kit');
  expect(parts.map(({ revision }) => revision)).toEqual([1, 1, 1, 1]);
  await project.ok('check', '--offline');
});

import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  buildCompletePlugin,
  buildHookFiles,
  buildPluginFiles,
  buildSubagentFiles,
  listExistingEntries,
  prefixPaths,
  readClaudePluginManifest,
} from '../../test/support/plugin.ts';
import { writeFiles } from '../../test/support/sandbox.ts';
import { createRegistryFixture, createRegistryProject } from './support.ts';

const getPageText = ({ text }) => text.replace(/<[^>]+>/g, ' ').replace(/\s+/g, ' ');

const marketplace = {
  '.claude-plugin/marketplace.json': JSON.stringify({
    name: 'shop',
    owner: { name: 'shop' },
    plugins: [{ name: 'kit', source: './plugins/kit' }],
  }),
  ...prefixPaths('plugins/kit', buildCompletePlugin()),
};

test('a plugin without a skill is published, listed and installed', async () => {
  const { ada, adaToken, url } = await createRegistryFixture();
  await ada.publish(
    '@acme/kit',
    '1.0.0',
    buildPluginFiles('kit', buildSubagentFiles('checker'), buildHookFiles('echo hello')),
  );
  expect(getPageText(await ada.get('/'))).toContain('A plugin of 2 components');
  expect((await ada.get('/marketplace.json')).body.plugins).toMatchObject([{ name: 'acme-kit' }]);
  const page = getPageText(await ada.get('/-/web/@acme/kit'));
  expect(page).toMatch(/subagent checker .*Can run hooks kit : .*echo hello/);
  const project = createRegistryProject(url, adaToken);
  await project.ok('add', '@acme/kit@1.0.0');
  expect(project.exists('.claude/agents/checker.md')).toBe(true);
});

test('a comparison lists the changed components and their new commands', async () => {
  const { ada } = await createRegistryFixture();
  await ada.publish(
    'kit',
    '1.0.0',
    buildPluginFiles('kit', buildSubagentFiles('old'), buildHookFiles('echo one')),
  );
  await ada.publish(
    'kit',
    '1.1.0',
    buildPluginFiles('kit', buildSubagentFiles('new'), buildHookFiles('echo two')),
  );
  const page = getPageText(await ada.get('/-/web/kit/diff'));
  expect(page).toContain(
    'Components added subagent new Components removed subagent old Components changed hooks kit',
  );
  expect(page).toMatch(/hooks kit gains [^<]*echo two/);
});

test.each([
  ['a plugin', buildCompletePlugin(), [], 'hooks kit'],
  ['a marketplace', marketplace, ['--plugin', 'kit'], 'hooks kit in plugins/kit'],
])(
  'the mirror of %s keeps its components, and shows what they run',
  async (_, files, flags, componentLabel) => {
    const { ada, adaToken, url, ok, base } = await createRegistryFixture();
    writeFiles(join(base, 'source'), files);
    await ok('import', join(base, 'source'), '--as', '@acme/kit');
    expect(getPageText(await ada.get('/-/web/@acme/kit'))).toMatch(
      new RegExp(`${componentLabel} : .*start\\.sh`),
    );
    const project = createRegistryProject(url, adaToken);
    const { parts } = await project.json(
      'add',
      '@acme/kit@1.0.0',
      ...flags,
      '--allow',
      'hooks,mcp',
    );
    expect(parts.map(({ kind }) => kind).sort()).toEqual([
      'command',
      'hook',
      'mcp',
      'mcp',
      'subagent',
    ]);
    const [directory] = listExistingEntries(project, '.claude/skills').flatMap(
      (name) => /^(.*)\+plugin$/.exec(name)?.[1] ?? [],
    );
    const [{ command }] = readClaudePluginManifest(project, directory).hooks.SessionStart[0].hooks;
    expect(command).toContain('start.sh');
  },
);

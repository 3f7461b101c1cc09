import { expect, onTestFinished, test } from 'vitest';
import { openProject } from '../packages/core/src/index.ts';
import { createRegistryFixture, createRegistryProject } from '../registry/test/support.ts';
import {
  buildCommandFiles,
  buildHookFiles,
  buildMcpServerFiles,
  buildPluginFiles,
} from './support/plugin.ts';
import { startCliServer } from './support/serve.ts';
import { buildSkillText } from './support/skills.ts';

const HOOK_HEADER =
  '\n  Stop:\n    - hooks:\n        - type: command\n          command: echo done';
const SKILL_FILES = {
  'SKILL.md': buildSkillText('deploy', 'Check !`git status`, then read references/steps.md.', {
    hooks: HOOK_HEADER,
    'allowed-tools': 'Read',
  }),
  'scripts/go.sh': '#!/bin/sh\n',
  'scripts/README.md': 'Not a script.\n',
  'references/steps.md': 'Step. '.repeat(40),
};
const SKILL_CAPABILITIES = {
  hooks: ['Stop: echo done'],
  commands: ['git status'],
  tools: ['Read'],
  scripts: ['scripts/go.sh'],
};
const SKILL_CAPABILITY_LINES = [
  'hooks: Stop: echo done',
  'inline shell commands: git status',
  'allowed-tools: Read',
  'scripts: scripts/go.sh',
];
const COMPONENT_CAPABILITIES = {
  command: { commands: ['date'] },
  hook: { hooks: ['SessionStart (startup): echo hello'] },
  mcp: { servers: ['docs: docs-server --quiet'] },
};

const buildSkillFiles = (directory) =>
  Object.fromEntries(
    Object.entries(SKILL_FILES).map(([path, text]) => [`${directory}/${path}`, text]),
  );
const indexCapabilities = (components) =>
  Object.fromEntries(components.map(({ kind, powers }) => [kind, powers]));
const matchAll = (text, pattern) => [...text.matchAll(pattern)].map(([, value]) => value);
/** Returns the values of a page's token bar, by label. */
const parseTokenBar = (page) =>
  Object.fromEntries(
    [...page.matchAll(/<span>([^<]+)<\/span> <b>(\d+)<\/b>/g)].map(([, label, value]) => [
      label,
      Number(value),
    ]),
  );
const parseSkillCapabilities = (page) =>
  matchAll(/<h3>Can run<\/h3>(.*?)<\/section>/s.exec(page)[1], /<li>(.*?)<\/li>/g);
const buildTokenBar = ({ catalog, body, references }) => ({
  'In the catalog': catalog,
  'When loaded': body,
  References: references,
});

async function createViewsFixture() {
  const { ada, adaToken, url } = await createRegistryFixture();
  await ada.publish(
    'kit',
    '1.0.0',
    buildPluginFiles(
      'kit',
      buildSkillFiles('skills/deploy'),
      {
        'skills/manual/SKILL.md': buildSkillText('manual', 'On request.', {
          'disable-model-invocation': true,
        }),
      },
      buildCommandFiles('ship', 'Today is !`date`.'),
      buildHookFiles('echo hello'),
      buildMcpServerFiles({ docs: { command: 'docs-server', args: ['--quiet'] } }),
    ),
  );
  const project = createRegistryProject(url, adaToken);
  const library = openProject({ cwd: project.root, env: project.env });
  onTestFinished(library.close);
  const report = await library.add('kit@1.0.0');
  const server = await startCliServer(project);
  return {
    project,
    library,
    report,
    getSettingsPage: (path) => server.get(`/settings/fragments/${path}`),
    getRegistryPage: async (path = '') => (await ada.get(`/-/web/kit${path}`)).text,
  };
}

test('the CLI, the library, the settings page and the registry report the same token cost', async () => {
  const { project, library, getSettingsPage, getRegistryPage } = await createViewsFixture();
  const { skills } = await project.json('list');
  const [deploy, manual] = skills.map(({ tokens }) => tokens);
  expect(Math.min(...Object.values<number>(deploy), manual.catalog)).toBeGreaterThan(0);
  for (const view of [await library.list(), await project.json('info', 'kit')])
    expect(view.skills.map(({ tokens }) => tokens)).toEqual([deploy, manual]);

  // A manual-only skill is in no catalog.
  for (const [name, tokens] of Object.entries({ deploy, manual: { ...manual, catalog: 0 } })) {
    expect(parseTokenBar(await getSettingsPage(`skill/${name}`))).toEqual(buildTokenBar(tokens));
    expect(parseTokenBar(await getRegistryPage(`/skills/${name}`))).toEqual(buildTokenBar(tokens));
  }
  const total = { ...deploy, body: deploy.body + manual.body };
  const overview = await getRegistryPage();
  expect(parseTokenBar(overview)).toEqual(buildTokenBar(total));
  expect(matchAll(overview, /(\d+) tokens in the catalog/g)).toEqual([`${deploy.catalog}`, '0']);
  expect((await project.ok('info', 'kit')).stdout).toContain(
    `about ${total.catalog} tokens in the catalog`,
  );

  const { tokens: promptTokens } = await library.prompt();
  expect((await project.ok('list')).stdout.replace(/\s+/g, ' ')).toContain(
    `about ${promptTokens} in every prompt; on demand, ${total.body} in bodies and ${total.references} in references`,
  );
  expect(parseTokenBar(await getSettingsPage('overview'))).toEqual({
    'In every prompt': promptTokens,
    'When loaded': total.body,
    References: total.references,
  });
});

test('the CLI, the library, the settings page and the registry report the same capabilities', async () => {
  const { project, library, report, getSettingsPage, getRegistryPage } = await createViewsFixture();
  const list = await project.json('list', '--long');
  const info = await project.json('info', 'kit');
  expect([
    list.skills[0].powers,
    info.skills[0].powers,
    report.extensions[0].skills[0].gained,
  ]).toEqual(Array(3).fill(SKILL_CAPABILITIES));
  for (const page of [
    await getSettingsPage('skill/deploy'),
    await getRegistryPage('/skills/deploy'),
  ])
    expect(parseSkillCapabilities(page)).toEqual(SKILL_CAPABILITY_LINES);

  for (const { parts } of [list, info, await library.list()])
    expect(indexCapabilities(parts)).toEqual(COMPONENT_CAPABILITIES);
  const componentLines = Object.values(COMPONENT_CAPABILITIES).flatMap(Object.values).flat().sort();
  expect(matchAll(await getSettingsPage('parts'), /<dd><code>(.*?)<\/code>/g).sort()).toEqual(
    componentLines,
  );
  expect(
    matchAll(await getRegistryPage(), /<li><b>[^<]+ [^<]+<\/b>: [^:]+: (.*?)<\/li>/g).sort(),
  ).toEqual(componentLines);

  // An unmanaged skill has no record, and gets the same result from its files.
  project.write(buildSkillFiles('.agents/skills/deploy-copy'));
  project.write({
    '.agents/skills/deploy-copy/SKILL.md': SKILL_FILES['SKILL.md'].replace(
      'name: deploy',
      'name: deploy-copy',
    ),
  });
  expect((await project.json('list', '--long', 'deploy-copy')).skills[0].powers).toEqual(
    SKILL_CAPABILITIES,
  );
  expect((await project.ok('list', '--long', 'deploy-copy')).stdout).toContain(
    SKILL_CAPABILITY_LINES.join('\n    '),
  );
  expect(parseSkillCapabilities(await getSettingsPage('skill/deploy-copy'))).toEqual(
    SKILL_CAPABILITY_LINES,
  );
});

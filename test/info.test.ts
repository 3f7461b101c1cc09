import { readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openProject } from '../packages/core/src/index.ts';
import { buildNpmTarball } from './support/archive.ts';
import {
  buildCompletePlugin,
  buildHookFiles,
  buildPluginFiles,
  buildSubagentFiles,
  prefixPaths,
} from './support/plugin.ts';
import { createSandbox } from './support/sandbox.ts';
import { buildSkillsInDirectory, buildSkillText } from './support/skills.ts';
import { createUpstream, expectError, getCommandError, startSite } from './support/upstream.ts';

const KIT_FILES = {
  ...buildSkillsInDirectory('skills', 'grilling'),
  'skills/grill-me/SKILL.md': buildSkillText('grill-me', 'Run a `/grilling` session.'),
  'skills/grill-me/scripts/go.sh': '#!/bin/sh\n',
  'skills/secret/SKILL.md': buildSkillText('secret', 'Hush.', { metadata: '{ internal: true }' }),
};
const listSkillNames = (directory) => Object.keys(directory.readVisibleSkills());
const countDownloads = (registry) =>
  registry.requests.filter(({ path }) => path.endsWith('.tgz')).length;

/** Returns a function that counts the packs fetched from `kit`, using `uploadpack.packObjectsHook`. */
function createPackCounter({ base, project }, kit) {
  const logPath = join(base, 'packs.log');
  writeFileSync(logPath, '');
  project.write({
    '../hook.sh': { data: `#!/bin/sh\npwd >> '${logPath}'\nexec "$@"\n`, mode: 0o755 },
  });
  project.git('config', '--global', 'uploadpack.packObjectsHook', join(base, 'hook.sh'));
  return () =>
    project
      .read(logPath)
      .split('\n')
      .filter((directory) => directory.startsWith(kit.root)).length;
}

const SOURCES = {
  npm({ registry }) {
    registry.publish('kit', '1.0.0', KIT_FILES);
    return { spec: 'kit', countFetches: () => countDownloads(registry) };
  },
  git(fixture) {
    const kit = createUpstream(fixture, 'kit', KIT_FILES);
    return { spec: kit.spec, countFetches: createPackCounter(fixture, kit) };
  },
  'an annotated git tag'(fixture) {
    const kit = createUpstream(fixture, 'kit', KIT_FILES);
    kit.commit({}, 'v1.0.0');
    return { spec: `${kit.spec}#v1.0.0`, countFetches: createPackCounter(fixture, kit) };
  },
  async 'an archive on the web'() {
    let requestCount = 0;
    const archive = buildNpmTarball({ name: 'kit', version: '1.0.0' }, KIT_FILES);
    const site = await startSite((_, response) => response.end(++requestCount && archive));
    return { spec: `${site}/kit.tgz`, countFetches: () => requestCount };
  },
  folder({ project }) {
    project.write(prefixPaths('../kit', KIT_FILES));
    return { spec: '../kit' };
  },
  tarball({ project }) {
    project.write({ '../kit.tgz': buildNpmTarball({ name: 'kit', version: '1.0.0' }, KIT_FILES) });
    return { spec: '../kit.tgz' };
  },
};

test.each(Object.keys(SOURCES))(
  '%s: info lists the names that --skill accepts, and add does not fetch again',
  async (kind) => {
    const fixture = await createSandbox();
    const { project } = fixture;
    const { spec, countFetches } = await SOURCES[kind](fixture);
    const { content } = await project.json('show', 'Grill Me', '--from', spec);
    expect(content).toBe(KIT_FILES['skills/grill-me/SKILL.md']);
    const info = await project.json('info', spec);
    expect(info).toMatchObject({ name: 'kit', parts: [], plugins: [] });
    expect(info.skills).toMatchObject([
      {
        name: 'grill-me',
        needs: ['grilling'],
        powers: { scripts: ['scripts/go.sh'] },
        isDefault: true,
      },
      { name: 'grilling', description: 'Use for grilling.', needs: [], powers: {} },
      { name: 'secret', isDefault: false },
    ]);
    expect(readdirSync(project.root)).toEqual(['.git']);

    const initialFetchCount = countFetches?.();
    expect(initialFetchCount).not.toBe(0);
    await project.ok('add', spec, '--skill', info.skills.map(({ name }) => name).join(','));
    expect(countFetches?.()).toBe(initialFetchCount);
    expect(listSkillNames(project)).toEqual(['grill-me', 'grilling', 'secret']);
    expect((await project.json('list')).skills[0].tokens).toEqual(info.skills[0].tokens);
  },
);

describe('a cached preview', () => {
  test('is invalidated by a newer commit', async () => {
    const fixture = await createSandbox();
    const kit = createUpstream(fixture, 'kit', KIT_FILES);
    await fixture.project.ok('info', kit.spec);
    kit.commit(buildSkillsInDirectory('skills', 'new'));
    await fixture.project.ok('add', kit.spec);
    expect(listSkillNames(fixture.project)).toContain('new');
  });

  test.each(['npm', 'git'])('is fetched again if it is corrupt: %s', async (kind) => {
    const fixture = await createSandbox();
    const { spec, countFetches } = SOURCES[kind](fixture);
    await fixture.project.ok('info', spec);
    const previewPaths = readdirSync(fixture.home.path('.skillyard/plugins/previews'), {
      recursive: true,
    });
    for (const path of previewPaths.filter((previewPath) =>
      /(?:archive|\.pack)$/.test(previewPath),
    )) {
      fixture.home.remove(`.skillyard/plugins/previews/${path}`);
      fixture.home.write({ [`.skillyard/plugins/previews/${path}`]: 'damaged' });
    }
    await fixture.project.ok('add', spec);
    expect([countFetches(), listSkillNames(fixture.project)]).toEqual([
      2,
      ['grill-me', 'grilling'],
    ]);
  });

  test('expires after an hour, and is then pruned', async () => {
    const { project, home } = await createSandbox();
    const { spec, countFetches } = await SOURCES['an archive on the web']();
    await project.ok('info', spec);
    const directory = home.path('.skillyard/plugins/previews');
    utimesSync(join(directory, readdirSync(directory)[0]), 0, 0);
    await project.ok('add', spec);
    await project.ok('cache', 'prune');
    expect([countFetches(), readdirSync(directory)]).toEqual([2, []]);
  });
});

test("info lists a marketplace's plugins and components, and add --plugin does not fetch again", async () => {
  const fixture = await createSandbox();
  const { project, registry } = fixture;
  registry.publish('far', '1.0.0', buildCompletePlugin());
  const plugins = [
    { name: 'chat', source: './chat', description: 'Chats.' },
    { name: 'mail', source: './mail' },
    { name: 'far', source: { source: 'npm', package: 'far' } },
  ];
  const kit = createUpstream(fixture, 'kit', {
    '.claude-plugin/marketplace.json': JSON.stringify({ name: 'kit', plugins }),
    ...prefixPaths(
      'chat',
      buildPluginFiles(
        'chat',
        buildSkillsInDirectory('skills', 'talk'),
        buildSubagentFiles('host'),
      ),
    ),
    ...prefixPaths(
      'mail',
      buildPluginFiles('mail', buildSkillsInDirectory('skills', 'send'), buildHookFiles('echo hi')),
    ),
  });
  const getPackCount = createPackCounter(fixture, kit);
  expect(await project.json('info', kit.spec)).toMatchObject({
    skills: [
      { name: 'send', plugin: 'mail' },
      { name: 'talk', plugin: 'chat' },
    ],
    parts: [
      { kind: 'subagent', name: 'host', plugin: 'chat' },
      { kind: 'hook', plugin: 'mail', powers: { hooks: [expect.stringContaining('echo hi')] } },
    ],
    plugins: [
      { name: 'chat', description: 'Chats.' },
      { name: 'mail' },
      { name: 'far', source: expect.stringContaining('far') },
    ],
  });
  expect(registry.requests).toEqual([]);
  expect((await project.ok('info', kit.spec)).stdout).toContain('chat (1 subagent): Chats.');
  expect((await project.json('info', kit.spec, '--plugin', 'far')).skills).toMatchObject([
    { name: 'deploy' },
  ]);
  await project.ok('add', kit.spec, '--plugin', 'chat,far');
  expect([getPackCount(), countDownloads(registry), listSkillNames(project)]).toEqual([
    1,
    1,
    ['deploy', 'talk'],
  ]);
});

test('the policy is enforced before any request, and info requires no project', async () => {
  const { project, home, registry } = await createSandbox();
  registry.publish('kit', '1.0.0', KIT_FILES);
  project.write({ 'skillyard.json': '{ "policy": { "allowedSources": ["@acme"] } }' });
  expect((await getCommandError(project, 'info', 'kit')).code).toBe('source-not-allowed');
  expect((await getCommandError(project, 'show', 'grilling', '--from', 'kit')).code).toBe(
    'source-not-allowed',
  );
  expect(registry.requests).toEqual([]);
  expect((await home.ok('info', 'kit')).stdout).toMatch(
    /grill-me +\d+ {2}\[scripts\] Use for grill-me\.\n +calls grilling/,
  );
});

test('show --from reads other files, lists the valid names, and escapes control characters', async () => {
  const { project, registry } = await createSandbox();
  const skillWithEscapes = buildSkillText('loud', 'Clear \x1b[2J it.', {
    description: '"Red \\e[31m text"',
  });
  registry.publish('kit', '1.0.0', { ...KIT_FILES, 'skills/loud/SKILL.md': skillWithEscapes });
  expect((await project.ok('show', 'grill-me', 'scripts/go.sh', '--from', 'kit')).stdout).toBe(
    '#!/bin/sh\n',
  );
  expect(
    (await expectError(project, 'unknown-skill', 'show', 'grill', '--from', 'kit')).hint,
  ).toContain('grill-me, grilling');
  expect((await getCommandError(project, 'show', 'loud', '../../../x', '--from', 'kit')).code).toBe(
    'unknown-file',
  );
  expect((await project.ok('show', 'loud', '--from', 'kit')).stdout).toContain('Clear \\u001b[2J');
  expect((await project.ok('info', 'kit')).stdout).toContain('Red \\u001b[31m');
});

test('the library provides info, readFrom and the pick callback', async () => {
  const { project, registry } = await createSandbox();
  const skillNames = Array.from({ length: 20 }, (_, index) => `s${index}`);
  registry.publish('kit', '1.0.0', buildSkillsInDirectory('skills', ...skillNames));
  const library = openProject({ cwd: project.root, env: project.env });
  expect((await library.info('kit')).skills).toHaveLength(20);
  expect((await library.readFrom('kit', 's3')).bytes.toString()).toBe(buildSkillText('s3'));
  await expect(library.add('kit', { pick: () => [] })).rejects.toMatchObject({ code: 'cancelled' });
  await library.add('kit', { pick: ({ skills }) => [skills[0].name] });
  expect([listSkillNames(project), countDownloads(registry)]).toEqual([['s0'], 1]);
});

test.each([
  ['Run a `/helper` session.', true],
  ['Use kit:helper first.', true],
  ['Invoke the **helper** skill.', true],
  ['Load the skill `helper`.', true],
  ['Open /helper/index.html, src/helper or /helper.md.', false],
  ['It is a helper skill.', false],
  ['For letters, use `/helper` instead.', false],
  ['## Related skills\n\n- `/helper`', false],
  ['```js\nget("/helper")\n```', false],
])('%j is a call: %s', async (body, isCall) => {
  const { project } = await createSandbox();
  project.write({
    ...buildSkillsInDirectory('kit/skills', 'helper'),
    'kit/skills/a/SKILL.md': buildSkillText('a', body),
  });
  const { skills } = await openProject({ cwd: project.root, env: project.env }).info('./kit');
  expect(skills[0].needs).toEqual(isCall ? ['helper'] : []);
});

test("a call is detected before a negation, and by a skill's directory name", async () => {
  const { project, registry } = await createSandbox();
  registry.publish('kit', '1.0.0', {
    'skills/a/SKILL.md': buildSkillText('a', 'Run `/kit:plan`, never twice. Do not run /b.'),
    'skills/b/SKILL.md': buildSkillText('b'),
    'skills/plan/SKILL.md': buildSkillText('kit-plan'),
  });
  expect((await project.json('info', 'kit')).skills[0].needs).toEqual(['kit-plan']);
});

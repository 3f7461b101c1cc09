import { expect, test } from 'vitest';
import { buildSkillFiles, buildSkillMarkdown } from './support/archive.ts';
import { createSandbox } from './support/sandbox.ts';

const getSkillNames = ({ skills }) => skills.map(({ name }) => name);

test('every root is read, and listing writes nothing', async () => {
  const { project, home } = await createSandbox();
  const createRootSkills = (prefix, roots) =>
    Object.fromEntries(
      roots.map((root, index) => [
        `${root}/${prefix}${index}/SKILL.md`,
        buildSkillMarkdown(`${prefix}${index}`),
      ]),
    );
  project.write(
    createRootSkills('p', [
      '.agents/skills',
      '.elyra/skills',
      '.skills',
      '.proxyai/skills/deep/er',
      '.claude/skills',
      '.kiro/skills',
    ]),
  );
  home.write(
    createRootSkills('g', [
      '.agents/skills',
      '.elyra/agent/skills',
      '.kyma/skills',
      '.skills',
      '.claude/skills',
      '.pi/agent/skills',
    ]),
  );
  const { skills, diagnostics } = await project.at('src/deep').json('list');
  expect(skills.map(({ name, scope }) => `${name} ${scope}`)).toEqual([
    ...[0, 1, 2, 3, 4, 5].map((index) => `g${index} global`),
    ...[0, 1, 2, 3, 4, 5].map((index) => `p${index} project`),
  ]);
  expect(diagnostics).toEqual([]);
  expect([project, home].some((directory) => directory.exists('.skillyard'))).toBe(false);
});

test('symlinks are followed, each directory is one skill, and a broken skill does not affect the others', async () => {
  const { project } = await createSandbox();
  project.write({
    'dots/a.md': buildSkillMarkdown('a'),
    'dots/b/SKILL.md': buildSkillMarkdown('b'),
    '.agents/skills/a/SKILL.md': { link: '../../../dots/a.md' },
    '.agents/skills/b': { link: '../../dots/b' },
    '.agents/skills/c': { link: 'missing' },
    '.agents/skills/loop': { link: '.' },
    '.agents/skills/kit/SKILL.md': buildSkillMarkdown('kit'),
    '.agents/skills/kit/assets/sample/SKILL.md': buildSkillMarkdown('sample'),
    '.agents/skills/notes/skill.md': buildSkillMarkdown('notes'),
    '.agents/skills/hopeless/SKILL.md': '---\nname: hopeless\n---\n',
    '.claude/skills': { link: '../.agents/skills' },
    '.elyra/skills/b/SKILL.md': buildSkillMarkdown('b'),
  });
  const listing = await project.json('list');
  expect(getSkillNames(listing)).toEqual(['a', 'b', 'kit', 'notes']);
  expect(
    listing.diagnostics.map(({ code, path }) => [code, path.slice(project.root.length)]),
  ).toEqual([
    ['broken-link', '/.agents/skills/c'],
    ['missing-description', '/.agents/skills/hopeless/SKILL.md'],
    ['file-name-case', '/.agents/skills/notes/skill.md'],
  ]);
  expect((await project.json('why', 'b')).shadowed).toEqual([]);
});

test("a symlinked SKILL.md may point to a skill in the user's dotfiles, but not to an arbitrary file", async () => {
  const { project, home } = await createSandbox();
  home.write({
    'dots/a.md': buildSkillMarkdown('a'),
    'notes/plan.md': '---\ndescription: secret\n---\n',
  });
  project.write({
    '.agents/skills/a/SKILL.md': { link: home.path('dots/a.md') },
    '.agents/skills/plan/SKILL.md': { link: home.path('notes/plan.md') },
  });
  const listing = await project.json('list');
  expect(getSkillNames(listing)).toEqual(['a']);
  expect(listing.diagnostics).toMatchObject([{ code: 'outside-skill' }]);
  expect(JSON.stringify(listing)).not.toContain('secret');
});

test('among many managed symlinks, one that the user replaced is detected', async () => {
  const { registry, project } = await createSandbox();
  const names = Array.from({ length: 500 }, (_, index) => `s${index}`);
  registry.publish(
    'kit',
    '1.0.0',
    buildSkillFiles(Object.fromEntries(names.map((name) => [name, name]))),
  );
  project.write({
    '.claude/skills/ours/SKILL.md': buildSkillMarkdown('ours'),
    'dots/s7/SKILL.md': buildSkillMarkdown('s7', 'mine'),
  });
  await project.ok('add', 'kit');
  const listProjectSkillNames = async () =>
    (await project.json('list')).skills
      .filter(({ scope }) => scope === 'project')
      .map(({ name }) => name);
  expect(await listProjectSkillNames()).toEqual(['ours']);
  expect((await project.json('why', 's7')).agents.claude.loadsWinner).toBe(true);
  project.remove('.claude/skills/s7');
  project.write({ '.claude/skills/s7': { link: '../../dots/s7' } });
  expect(await listProjectSkillNames()).toEqual(['ours', 's7']);
});

test('list shows an edit to an installed skill', async () => {
  const { registry, project } = await createSandbox();
  registry.publish('kit', '1.0.0', buildSkillFiles({ a: 'one' }));
  await project.ok('add', 'kit');
  project.write({ '.claude/skills/a/SKILL.md': '---\nname: a\ndescription: Edited\n---\n' });
  expect((await project.json('list')).skills).toMatchObject([
    { description: 'Edited', scope: 'extension' },
  ]);
});

test('list reports when the installed skills are out of date after a pull', async () => {
  const { registry, project, clone } = await createSandbox();
  registry.publish('kit', '1.0.0', buildSkillFiles({ a: 'one' }));
  await project.ok('add', 'kit');
  expect((await clone().json('list')).diagnostics).toMatchObject([{ code: 'not-installed' }]);
});

test("Claude Code's plugins are read only when enabled, from its install records", async () => {
  const { project, home } = await createSandbox();
  const cacheDirectory = '.claude/plugins/cache/shop';
  const createInstallRecords = (directory) => [
    { scope: 'user', installPath: home.path(`${cacheDirectory}/${directory}`), version: '1.9.0' },
  ];
  home.write({
    [`${cacheDirectory}/kit/1.9.0/skills/a/SKILL.md`]: buildSkillMarkdown('a', 'installed'),
    [`${cacheDirectory}/kit/1.10.0/skills/old/SKILL.md`]: buildSkillMarkdown('old'),
    [`${cacheDirectory}/off/1.9.0/skills/off/SKILL.md`]: buildSkillMarkdown('off'),
    '.claude/plugins/installed_plugins.json': JSON.stringify({
      version: 2,
      plugins: {
        'kit@shop': createInstallRecords('kit/1.9.0'),
        'off@shop': createInstallRecords('off/1.9.0'),
      },
    }),
    '.claude/settings.json': JSON.stringify({
      enabledPlugins: { 'kit@shop': true, 'off@shop': false },
    }),
  });
  expect(getSkillNames(await project.json('list'))).toEqual([]);
  project.write({ 'skillyard.json': '{ "claudePlugins": true }' });
  expect((await project.json('list')).skills).toMatchObject([
    { name: 'a', scope: 'extension', extension: { name: 'kit@shop', version: '1.9.0' } },
  ]);
});

test("a skill's terminal escapes are never printed raw", async () => {
  const { project } = await createSandbox();
  project.write({
    '.agents/skills/a/SKILL.md':
      '---\nname: a\ndescription: "\\e]0;owned\\a \\x9b2J\\nerror: fake"\n---\n',
  });
  for (const args of [['list'], ['list', '--json'], ['why', 'a']]) {
    const { stdout } = await project.ok(...args);
    expect(stdout).toContain('owned');
    expect(stdout).not.toMatch(/[^\P{Cc}\n]|^error/mu);
  }
});

import * as fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { buildSkillFiles, buildSkillMarkdown } from './support/archive.ts';
import { commitAll, getGitStatus } from './support/kit.ts';
import { createSandbox } from './support/sandbox.ts';
import { createUpstream } from './support/upstream.ts';

const NAMES = Array.from({ length: 150 }, (_, index) => `s${index}`);
const CACHE_DIRECTORY = '.skillyard/plugins/readings';
const createSkillTree = (directory) =>
  Object.fromEntries(
    NAMES.map((name) => [`${directory}/${name}/SKILL.md`, buildSkillMarkdown(name)]),
  );

test('list caches vendored files until they change, and check always reads their content', async () => {
  const { project, registry, home } = await createSandbox();
  const files = buildSkillFiles(Object.fromEntries(NAMES.map((name) => [name, 'One.'])));
  registry.publish('kit', '1.0.0', { ...files, 'skills/s3/references/a.md': 'A' });
  await project.ok('add', 'kit', '--yes');
  await project.ok('vendor');
  commitAll(project);
  // Recently changed files are not cached.
  await sleep(2100);
  const initialListing = await project.json('list');
  const cachePaths = fs
    .readdirSync(home.path(CACHE_DIRECTORY))
    .map((name) => `${CACHE_DIRECTORY}/${name}`);
  expect(cachePaths).toHaveLength(2);
  expect(await project.json('list')).toEqual(initialListing);

  const originalEntries = cachePaths.map((path) => [path, home.read(path)]);
  for (const [path, text] of originalEntries)
    home.write({ [path]: text.replaceAll('"sha256-', '"wrong-') });
  expect((await project.json('list')).skills.every(({ edited }) => edited)).toBe(true);
  await project.ok('check');
  expect((await project.json('install')).diagnostics.map(({ code }) => code)).not.toContain(
    'edited-skill',
  );
  for (const [path] of originalEntries) home.write({ [path]: '[null, 1, ["a"]]' });
  expect(await project.json('list')).toEqual(initialListing);

  // Covers an edit that preserves size and mtime, an added file, a removed file and a new
  // description.
  const path = project.path('.claude/skills/s1/SKILL.md');
  const { atime, mtime } = fs.statSync(path);
  fs.writeFileSync(path, buildSkillMarkdown('s1', 'Two.'));
  fs.utimesSync(path, atime, mtime);
  project.write({ '.agents/skills/s2/more.md': '' });
  project.remove('.agents/skills/s3/references/a.md');
  for (const directory of ['.agents', '.claude'])
    project.write({
      [`${directory}/skills/s4/SKILL.md`]: '---\nname: s4\ndescription: New.\n---\n',
    });
  const editedSkills = (await project.json('list')).skills.filter((summary) => summary.edited);
  expect(editedSkills.map(({ name }) => name)).toEqual(['s1', 's2', 's3', 's4']);
  expect(editedSkills[3].description).toBe('New.');

  await project.ok('cache', 'prune');
  expect(home.exists(CACHE_DIRECTORY)).toBe(false);
});

test.each([
  ['one of them', '.agents/skills/s99/SKILL.md', true],
  ['only a sibling', '.agents/skills/mine/SKILL.md', undefined],
])('an import of many copies, where git tracks %s', async (_, trackedPath, vendor) => {
  const fixture = await createSandbox();
  const { project } = fixture;
  const source = {
    source: createUpstream(fixture, 'kit', createSkillTree('skills')).spec,
    sourceType: 'git',
  };
  const skills = NAMES.map((name) => [name, { ...source, skillPath: `skills/${name}/SKILL.md` }]);
  project.write({
    ...createSkillTree('.agents/skills'),
    '.agents/skills/mine/SKILL.md': buildSkillMarkdown('mine'),
    'skills-lock.json': JSON.stringify({ skills: Object.fromEntries(skills) }),
  });
  project.git('add', trackedPath);
  const { plan } = await project.json('import', '--yes');
  expect(plan.filter(({ action }) => action === 'import')).toHaveLength(NAMES.length);
  expect(project.readJson('skillyard.json').vendor).toBe(vendor);
});

test('a skill that git tracks despite an ignore rule is vendored', async () => {
  const { project } = await createSandbox();
  project.write({
    ...createSkillTree('.agents/skills'),
    '.gitignore': '/.agents/skills/s*\n',
    'skillyard.json': '{}',
  });
  project.git('add', '--force', '.agents/skills/s7');
  await project.ok('vendor');
  expect(getGitStatus(project).match(/\.claude\/.*/g)).toEqual(['.claude/skills/s7/SKILL.md']);
});

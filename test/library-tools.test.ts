import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { openProject } from '../packages/core/src/index.ts';
import format1 from './fixtures/format-1.json' with { type: 'json' };
import { createSandboxFromFixture } from './support/fixture.ts';
import { prefixPaths } from './support/plugin.ts';
import { createSandbox } from './support/sandbox.ts';
import { buildSkillsInDirectory, buildSkillText } from './support/skills.ts';

async function createLibraryFixture(files = {}) {
  const fixture = await createSandbox();
  fixture.project.write(prefixPaths('.skills', files));
  return {
    ...fixture,
    library: openProject({ cwd: fixture.project.root, env: fixture.project.env }),
  };
}

function createDescribedSkills(descriptions) {
  return Object.fromEntries(
    Object.entries(descriptions).map(([name, description]) => [
      `${name}/SKILL.md`,
      buildSkillText(name, 'Steps.', { description }),
    ]),
  );
}

const generateNames = (count, formatName) =>
  Array.from({ length: count }, (_, index) => formatName(index));
const createPlaceholderFiles = (paths) =>
  Object.fromEntries(paths.map((path) => [path, 'x'.repeat(40)]));

test('search ranks by the subject of the query, and reflects edits', async () => {
  const { project, library } = await createLibraryFixture(
    createDescribedSkills({
      pptx: 'For any work on a .pptx file, such as slide decks and presentations, with their layouts and notes.',
      'pptx-checks': 'Checks a PPTX presentation.',
      'presentation-site': 'Make a presentation as a web page.',
      'make-a-commit': 'Make a commit, make a branch, make a tag.',
      docx: 'Edits .docx files.',
      'word-count': 'Counts each word.',
      'k8s-rollout': 'Rolls out a deployment.',
    }),
  );
  const findTopMatch = async (query) => (await library.search(query))[0]?.name;
  expect(await findTopMatch('make a powerpoint presentation')).toBe('pptx');
  expect(await findTopMatch('write a Word document')).toBe('docx');
  expect(await findTopMatch('deploying to Kubernetes')).toBe('k8s-rollout');
  expect(await findTopMatch('comit')).toBe('make-a-commit');
  project.write(prefixPaths('.skills', createDescribedSkills({ docx: 'Prints letters.' })));
  project.remove('.skills/k8s-rollout');
  expect([
    await findTopMatch('letter'),
    await findTopMatch('edits'),
    await findTopMatch('k8s'),
  ]).toEqual(['docx', undefined, undefined]);
  const response = await library.handleSearchSkills({ query: 'pptx', limit: 1 });
  expect(JSON.parse(response.content)).toMatchObject({ skills: [{ name: 'pptx' }], total: 2 });
  for (const input of [{ query: 1 }, { limit: 0 }, 'pptx'])
    expect((await library.handleSearchSkills(input)).reason).toBe('bad-input');
});

test('a tool result contains the requested content, or a hint for an error', async () => {
  const { project, library } = await createLibraryFixture({
    'a/SKILL.md': buildSkillText('a'),
    'a/forms.md': 'Fill it in.',
    'a/logo.png': Buffer.from([0, 1]),
    'a/.env': 'KEY=1',
    'manual/SKILL.md': buildSkillText('manual', 'Mine.', { 'disable-model-invocation': true }),
  });
  const loadResult = await library.handleLoadSkill({ skill_name: 'a' }, () => true);
  expect(loadResult.content).toBe(
    `${loadResult.message.content}\nIts folder is ${project.path('.skills/a')}. Its references and scripts: forms.md`,
  );
  const readSkillFile = (path, skill_name = 'a', approve = undefined) =>
    library.handleReadSkillFile({ skill_name, path }, approve);
  expect(await readSkillFile('forms.md')).toMatchObject({ ok: true, content: 'Fill it in.' });
  expect(await readSkillFile('logo.png')).toMatchObject({
    isText: false,
    bytes: Buffer.from([0, 1]),
  });
  const failures = await Promise.all([
    readSkillFile('form.md'),
    readSkillFile('.env'),
    readSkillFile(7),
    readSkillFile('SKILL.md', 'manual'),
    readSkillFile('SKILL.md', 'a', () => false),
  ]);
  expect(failures.map(({ reason }) => reason).join(' ')).toBe(
    'not-found refused bad-input not-found declined',
  );
  expect(failures[0].content).toContain('forms.md');

  project.write(
    buildSkillsInDirectory(
      '.skills',
      'release',
      ...generateNames(100, (index) => `other-${index}`),
    ),
  );
  const notFoundResult = await library.handleLoadSkill({ skill_name: 'releases' }, () => true);
  expect(notFoundResult.content).toMatch(/The nearest of 102 skills: release \(release\)$/);
  expect(notFoundResult.result).toContain('other-99');
});

test('after edits, a cached project returns the same results as a newly opened one', async () => {
  const { project, library } = await createLibraryFixture({
    ...buildSkillsInDirectory('.', 'a', 'b'),
    ...buildSkillsInDirectory('group', 'c'),
  });
  const steps = [
    { '.skills/a/SKILL.md': buildSkillText('a', 'Edited.', { description: 'Other words.' }) },
    { '.skills/a/SKILL.md': buildSkillText('A') },
    { '.skills/a/SKILL.md': buildSkillText('a'), '.skills/b/notes.md': 'x' },
    { '.skills/b/notes.md': 'x'.repeat(99) },
    { '.skills/a/SKILL.md': buildSkillText('a', 'Mine.', { 'disable-model-invocation': true }) },
    { '.skills/a/SKILL.md': buildSkillText('b', 'Takes the name.') },
    { '.skills/b/SKILL.md': buildSkillText('b', 'Takes the name.') },
    { '.skills/b/assets/x': 'Differs again.' },
    { '.skills/a/SKILL.md': 'Broken.' },
    { '.skills/a/SKILL.md': buildSkillText('a'), '.skills/a/docs/x.md': 'x' },
    { '.skills/a/docs/x.md': 'x'.repeat(99), ...buildSkillsInDirectory('.skills/group', 'd') },
    { '.skills/group/SKILL.md': buildSkillText('group') },
  ];
  for (const files of steps) {
    await sleep(60);
    await library.list();
    project.write(files);
    const freshLibrary = openProject({ cwd: project.root, env: project.env });
    expect((await library.prompt()).text).toBe((await freshLibrary.prompt()).text);
    expect(await library.list()).toEqual(await freshLibrary.list());
  }
});

describe('scripts and references', () => {
  const references = [
    'docs/a.txt',
    'forms.md',
    'python/api/README.md',
    'reference/b.md',
    'references/c.json',
    'scripts/USAGE.md',
  ];
  const scripts = ['scripts/office/pack.py', 'scripts/run'];
  const otherFiles = [
    ...generateNames(117, (index) => `scripts/office/schemas/${index}.xsd`),
    ...'LICENSE.txt README.md requirements.txt assets/page.md fonts/OFL.txt .notes/a.md'.split(' '),
    'scripts/__init__.py',
  ];
  const files = {
    'SKILL.md': buildSkillText('office'),
    ...createPlaceholderFiles([...references, ...scripts, ...otherFiles]),
  };
  const expected = { scripts, references, tokens: { references: 60 } };

  test('are the same for unmanaged, installed and vendored skills, and exclude data files', async () => {
    expect(
      await (await createLibraryFixture(prefixPaths('office', files))).library.load('office'),
    ).toMatchObject(expected);
    const { project, registry, library } = await createLibraryFixture();
    registry.publish('kit', '1.0.0', prefixPaths('skills/office', files));
    await library.add('kit');
    expect(await library.load('office')).toMatchObject(expected);
    await project.ok('vendor', '--yes');
    expect(await library.load('office')).toMatchObject(expected);
  });

  test('are limited to ten each in the prompt, shallowest first', async () => {
    const paths = [...generateNames(30, (index) => `docs/${index}.md`), 'z.md'];
    const { library } = await createLibraryFixture(
      prefixPaths('a', { 'SKILL.md': buildSkillText('a'), ...createPlaceholderFiles(paths) }),
    );
    const { text, tokens } = await library.prompt();
    expect(text.match(/<reference>/g)).toHaveLength(10);
    expect(text).toMatch(/<references more="21">.*z\.md/);
    expect(tokens).toBeLessThan(200);
    expect((await library.load('a')).references).toHaveLength(31);
  });

  test('are corrected without an install if an earlier release stored different lists', async () => {
    const storedFiles = Object.entries(format1).map(([path, text]) => [
      path,
      path.endsWith('.state.json') ? text.replace('["scripts/go.sh"]', '["scripts/a.xsd"]') : text,
    ]);
    expect(JSON.stringify(storedFiles)).toContain('a.xsd');
    const { project } = await createSandboxFromFixture(Object.fromEntries(storedFiles));
    expect((await project.json('show', 'deploy')).scripts).toEqual(['scripts/go.sh']);
  });
});

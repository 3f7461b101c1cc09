import { expect, test } from 'vitest';
import { buildSkillMarkdown } from './support/archive.ts';
import { createSandbox } from './support/sandbox.ts';

const SKILL_DIRECTORY = '.agents/skills/deploy';
const wrapInCodeFence = (text) => `\`\`\`\n${text}\n\`\`\``;
const SAMPLES = [
  ['HEAD', 'feature'],
  ['yours', 'theirs'],
  ['HEAD', 'kit@1.1.0'],
]
  .map(([oursLabel, theirsLabel]) =>
    wrapInCodeFence(`<<<<<<< ${oursLabel}\na\n=======\nb\n>>>>>>> ${theirsLabel}`),
  )
  .join('\n');

/** Ejects a skill, then changes `file` both locally and upstream, using `createContent`. */
async function createConflictFixture(file, createContent) {
  const fixture = await createSandbox();
  const { project, registry } = fixture;
  const publishVersion = (version, marker) =>
    registry.publish('kit', version, {
      'skills/deploy/SKILL.md': buildSkillMarkdown('deploy', SAMPLES),
      [`skills/deploy/${file}`]: createContent(marker),
    });
  publishVersion('1.0.0', 'base');
  await project.ok('add', 'kit');
  await project.ok('eject', 'deploy');
  project.write({ [`${SKILL_DIRECTORY}/${file}`]: createContent('mine') });
  publishVersion('1.1.0', 'theirs');
  await project.ok('update', '--yes');
  await project.reportsFailure('eject', 'deploy', '--merge');
  return fixture;
}

async function expectUnfinishedMerge(directory, location) {
  for (const { stdout, stderr } of [
    await directory.reportsFailure('check'),
    await directory.reportsFailure('lint'),
    await directory.fails('unfinished-merge', 'eject', 'deploy', '--merge'),
  ]) {
    expect(stdout + stderr).toContain(`${SKILL_DIRECTORY}/${location}`);
    expect(stdout + stderr).toContain('Keep the side that you want');
  }
}

test.each([
  [
    'the body',
    'SKILL.md',
    (marker) => buildSkillMarkdown('deploy', `${marker}\n\n${SAMPLES}`),
    'SKILL.md:5',
  ],
  [
    'the header',
    'SKILL.md',
    (marker) => buildSkillMarkdown('deploy', 'Go.', `license: ${marker}\n`),
    'SKILL.md:4',
  ],
  ['a code sample', 'references/a.md', wrapInCodeFence, 'references/a.md:2'],
  ['a file with a BOM and CRLF', 'a.txt', (marker) => `\ufeff${marker}\r\n`, 'a.txt:1'],
  ['an image', 'a.png', (marker) => `\0${marker}`, 'a.png.upstream:1'],
])(
  'a conflict in %s fails in every clone until it is resolved',
  async (_, file, createContent, location) => {
    const { project, clone } = await createConflictFixture(file, createContent);
    await expectUnfinishedMerge(project, location);
    const teammate = clone({ newUser: true });
    await expectUnfinishedMerge(teammate, location);
    const originalText = teammate.read(`${SKILL_DIRECTORY}/${file}`);
    await teammate.reportsFailure('lint', '--fix');
    expect(teammate.read(`${SKILL_DIRECTORY}/${file}`)).toBe(originalText);

    project.write({ [`${SKILL_DIRECTORY}/${file}`]: createContent('both') });
    if (location.includes('.upstream')) project.remove(`${SKILL_DIRECTORY}/${file}.upstream`);
    await project.ok('install');
    for (const command of [['check'], ['lint'], ['eject', 'deploy', '--merge']])
      await project.ok(...command);
  },
);

test('a single remaining conflict marker is detected', async () => {
  const { project } = await createConflictFixture('a.md', (marker) => `${marker}\n`);
  for (const text of ['mine\n>>>>>>> kit@1.1.0\n', `mine\n<<<<<<< yours\n${SAMPLES}`]) {
    project.write({ [`${SKILL_DIRECTORY}/a.md`]: text });
    await expectUnfinishedMerge(project, 'a.md:2');
  }
});

test('a long file merges, and an upstream deletion applies to a file whose only change is line endings', async () => {
  const { project, registry } = await createSandbox();
  const createLongText = (firstLine, lastLine) =>
    `${firstLine}\n${'A line of the reference.\n'.repeat(120_000)}${lastLine}\n`;
  const files = { 'skills/deploy/SKILL.md': buildSkillMarkdown('deploy') };
  const [removedPath, retainedPath] = ['skills/deploy/gone.md', 'skills/deploy/long.md'];
  registry.publish('kit', '1.0.0', {
    ...files,
    [removedPath]: 'a\nb\n',
    [retainedPath]: createLongText('a', 'z'),
  });
  await project.ok('add', 'kit');
  await project.ok('eject', 'deploy');
  project.write({
    [`${SKILL_DIRECTORY}/gone.md`]: 'a\r\nb\r\n',
    [`${SKILL_DIRECTORY}/long.md`]: createLongText('mine', 'z'),
  });
  registry.publish('kit', '1.1.0', { ...files, [retainedPath]: createLongText('a', 'theirs') });
  await project.ok('update', '--yes');
  await project.ok('eject', 'deploy', '--merge');
  expect(project.exists(`${SKILL_DIRECTORY}/gone.md`)).toBe(false);
  expect(project.read(`${SKILL_DIRECTORY}/long.md`) === createLongText('mine', 'theirs')).toBe(
    true,
  );
});

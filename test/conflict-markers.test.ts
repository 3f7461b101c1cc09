import { expect, test } from 'vitest';
import { buildSkillMarkdown } from './support/archive.ts';
import { createSandbox } from './support/sandbox.ts';

const DIRECTORY = '.agents/skills/review';
const CONFLICT = '<<<<<<< HEAD\nOurs.\n=======\nTheirs.\n>>>>>>> feature\n';
const createReviewSkill = (body, header) => buildSkillMarkdown('review', body, header);

test.each([
  ['the body', 'SKILL.md', createReviewSkill(CONFLICT), 5],
  ['the header', 'SKILL.md', createReviewSkill('Go.', CONFLICT), 4],
  [
    'a BOM and CRLF',
    'SKILL.md',
    `\ufeff${createReviewSkill(CONFLICT).replaceAll('\n', '\r\n')}`,
    5,
  ],
  [
    'diff3 style',
    'SKILL.md',
    createReviewSkill(CONFLICT.replace('===', '||||||| base\nOld.\n===')),
    5,
  ],
  ['longer markers', 'SKILL.md', createReviewSkill(CONFLICT.replace(/([<=>]){7}/g, '$&$1$1')), 5],
  ['a lone end marker', 'SKILL.md', createReviewSkill('Go.\n>>>>>>> 3f2a91c (Reword)'), 6],
  ['text after a sample', 'SKILL.md', createReviewSkill(`~~~\n${CONFLICT}~~~\n${CONFLICT}`), 12],
  [
    'sides that each close a fence',
    'SKILL.md',
    createReviewSkill('```\n<<<<<<< HEAD\na\n```\n=======\nb\n```\n>>>>>>> feature'),
    6,
  ],
  ['a reference', 'references/steps.md', CONFLICT, 1],
  ['a script', 'scripts/run.py', `import os\n${CONFLICT}`, 2],
])('check and lint report the conflict: %s', async (_, file, text, line) => {
  const { project } = await createSandbox();
  project.write({
    [`${DIRECTORY}/SKILL.md`]: createReviewSkill('Go.'),
    [`${DIRECTORY}/${file}`]: text,
  });
  for (const command of ['check', 'lint']) {
    const { stdout, stderr } = await project.reportsFailure(command);
    expect(stdout + stderr).toContain(`${DIRECTORY}/${file}:${line}`);
    const jsonResult = await project.reportsFailure(command, '--json');
    expect(jsonResult.stdout).toContain('"unfinished-merge"');
  }
});

test.each([
  ['a backtick fence', `\`\`\`diff\n${CONFLICT}\`\`\``],
  ['nested fences', `\`\`\`\`md\n\`\`\`\n${CONFLICT}\`\`\`\n\`\`\`\``],
  ['a list item', `1. ~~~\n${CONFLICT}   ~~~`],
  ['separate fences', '```\n<<<<<<< HEAD\n```\nand\n```\n>>>>>>> feature\n```'],
  ['inline code and a heading', 'Markers\n=======\n`<<<<<<< HEAD` opens a conflict.'],
  ['a suppressed file', `<!-- skillyard-ignore unfinished-merge -->\n${CONFLICT}`],
])('check and lint accept sample markers: %s', async (_, body) => {
  const { project } = await createSandbox();
  project.write({ [`${DIRECTORY}/SKILL.md`]: createReviewSkill(body) });
  expect((await project.json('check')).diagnostics).toEqual([]);
  await project.ok('lint');
});

import { expect, onTestFinished, test } from 'vitest';
import { buildSkillMarkdown } from './support/archive.ts';
import { createSandbox } from './support/sandbox.ts';

const pollValue = (readValue) => expect.poll(readValue, { timeout: 30_000 });

test('install --watch tracks directory sources and the manifest, and continues after an error', async () => {
  const { project } = await createSandbox();
  project.write({
    'kit/skills/a/SKILL.md': buildSkillMarkdown('a', 'One.'),
    'more/skills/b/SKILL.md': buildSkillMarkdown('b'),
  });
  await project.ok('add', './kit');
  const watchProcess = project.run('install', '--watch');
  onTestFinished(() => watchProcess.child.kill());
  let stderr = '';
  watchProcess.child.stderr.on('data', (text) => {
    stderr += text;
  });
  await pollValue(() => stderr).toContain('Watching');

  project.write({ 'kit/skills/a/SKILL.md': buildSkillMarkdown('a', 'Two.') });
  await pollValue(() => project.readVisibleSkills().a).toContain('Two.');
  project.write({ 'skillyard.json': '{' });
  await pollValue(() => stderr).toContain('[bad-manifest]');
  project.write({ 'skillyard.json': '{"extensions":{"kit":"file:kit","more":"file:more"}}' });
  await pollValue(() => project.readVisibleSkills().b).toBeDefined();
  project.write({ 'more/skills/b/SKILL.md': buildSkillMarkdown('b', 'Three.') });
  await pollValue(() => project.readVisibleSkills().b).toContain('Three.');

  watchProcess.child.kill('SIGINT');
  expect((await watchProcess).code).toBe(0);
  await project.ok('check');
});

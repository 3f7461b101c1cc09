import { expect, test } from 'vitest';
import { buildSkillFiles, buildSkillMarkdown } from './support/archive.ts';
import { commitAll, getGitStatus } from './support/kit.ts';
import { createSandbox } from './support/sandbox.ts';

/**
 * Publishes the skills `s-1000`, `s-1002` and so on, omitting every sixth to leave names for
 * unmanaged skills.
 */
async function createManySkillsFixture(skillCount) {
  const fixture = await createSandbox();
  const names = Array.from(
    { length: skillCount * 1.25 },
    (_, index) => `s-${1000 + 2 * index}`,
  ).filter((_, index) => index % 6 !== 3);
  fixture.registry.publish(
    'kit',
    '1.0.0',
    buildSkillFiles(Object.fromEntries(names.map((name) => [name, name]))),
  );
  return { ...fixture, names };
}

test('the ignore rules for over a thousand links match no unmanaged link, file or skill', async () => {
  const { project } = await createManySkillsFixture(1000);
  await project.ok('add', 'kit', '--yes');
  expect(getGitStatus(project)).toBe('?? skillyard.json\n?? skillyard.lock\n');
  expect(project.read('.claude/.gitignore')).not.toMatch(/[*?[]/);
  commitAll(project);

  // Without another install, creates an entry for every unused name and replaces a link with a
  // skill.
  const unusedNames = Array.from({ length: 200 }, (_, index) => `s-${1006 + 12 * index}`);
  project.remove('.agents/skills/s-1000');
  const files = {
    ...Object.fromEntries(
      ['s-1000', ...unusedNames].map((name) => [
        `.agents/skills/${name}/SKILL.md`,
        buildSkillMarkdown(name),
      ]),
    ),
    '.claude/skills/README': '',
    ...Object.fromEntries(
      unusedNames.map((name) => [`.claude/skills/${name}`, { link: '../../other' }]),
    ),
  };
  project.write(files);
  expect(getGitStatus(project)).toBe(
    Object.keys(files)
      .map((path) => `?? ${path}\n`)
      .join(''),
  );
});

test("a package's links are ignored within the package, and are removed with its extension", async () => {
  const { project, names } = await createManySkillsFixture(8);
  const web = project.at('apps/web');
  project.write({ 'skillyard.json': '{}', 'apps/web/.agents/.gitignore': '*.log\n' });
  await web.ok('add', '--here', 'kit', '--yes');
  expect(project.read('.git/info/exclude')).not.toContain('skillyard');
  expect(web.read('.agents/.gitignore')).toBe('*.log\n');
  commitAll(project);
  expect(project.git('ls-files')).not.toMatch(/skills\/|\.claude/);
  expect(Object.keys(web.readVisibleSkills())).toEqual(names);

  web.remove('.claude/skills/s-1000');
  web.write({ '.claude/skills/s-1000/SKILL.md': buildSkillMarkdown('s-1000') });
  expect(getGitStatus(project)).toBe('?? apps/web/.claude/skills/s-1000/SKILL.md\n');
  web.remove('.claude/skills/s-1000');
  await web.ok('remove', 'kit');
  expect(web.exists('.claude')).toBe(false);
});

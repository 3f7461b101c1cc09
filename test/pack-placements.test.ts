import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { buildNpmTarball, buildSkillFiles, buildSkillMarkdown } from './support/archive.ts';
import { createSandbox } from './support/sandbox.ts';

/** Creates an author's project with links and agent copies, in which `deploy` is a global skill. */
async function createPlacementFixture() {
  const fixture = await createSandbox();
  const { project, home, registry } = fixture;
  registry.publish('kit', '1.0.0', buildSkillFiles({ deploy: 'Theirs.', review: 'Theirs.' }));
  home.write({ '.agents/skills/deploy/SKILL.md': buildSkillMarkdown('deploy', 'Personal.') });
  project.write({
    '.kiro/settings.json': '{}',
    ...buildSkillFiles({ own: 'Mine.' }),
  });
  await project.ok('add', 'kit');
  project.write({ 'notes/linked': { link: home.path('.agents/skills/deploy') } });
  expect(project.readVisibleSkills().deploy).toContain('Personal.');
  expect(project.readVisibleSkills('.kiro/skills').deploy).toContain('Theirs.');
  async function listPackedPaths(files) {
    project.write({ 'package.json': JSON.stringify({ name: 'mine', version: '1.0.0', files }) });
    return (await project.json('pack', '--dry-run')).files.map(({ path }) => path);
  }
  return { ...fixture, listPackedPaths };
}

test('no placement or symlink target is packed, regardless of "files"', async () => {
  const { listPackedPaths } = await createPlacementFixture();
  const directories = ['.kiro/skills/deploy', '.claude/skills/review', 'notes/linked'];
  for (const files of [
    undefined,
    ['**'],
    ['skills', '.kiro', '.claude', '.agents', '.skillyard', 'notes'],
    ['skills', ...directories.map((directory) => `${directory}/SKILL.md`), '.skillyard/current/**'],
  ]) {
    const paths = await listPackedPaths(files);
    expect(paths.filter((path) => /skills\/|linked|\.skillyard/.test(path))).toEqual([
      'skills/own/SKILL.md',
    ]);
  }
});

test('a manual copy of a placement is packed without the ownership marker', async () => {
  const { project, listPackedPaths } = await createPlacementFixture();
  cpSync(project.path('.kiro/skills/review'), project.path('skills/review'), { recursive: true });
  expect(await listPackedPaths(['skills'])).toEqual([
    'package.json',
    'skills/own/SKILL.md',
    'skills/review/SKILL.md',
  ]);
});

test.each(['.kiro/skills/deploy/.skillyard-copy', '.skillyard/state.json'])(
  "another tool's tarball with %s is not published",
  async (path) => {
    const { project, registry } = await createSandbox();
    const files = { ...buildSkillFiles({ own: 'Mine.' }), [path]: '{}' };
    project.write({ 'mine.tgz': buildNpmTarball({ name: 'mine', version: '1.0.0' }, files) });
    expect((await project.fails('lint-failed', 'publish', 'mine.tgz')).stderr).toContain(
      '[installed-skill]',
    );
    expect(registry.requests).toEqual([]);
  },
);

import { expect, test } from 'vitest';
import { buildSkillFiles } from './support/archive.ts';
import { createSandbox, openTestDirectory } from './support/sandbox.ts';

/** Creates a committed project with the extension `outer`, and a registry that also has `inner`. */
async function createOuterProjectFixture() {
  const fixture = await createSandbox();
  fixture.registry.publish('outer', '1.0.0', buildSkillFiles({ deploy: 'Ship it.' }));
  fixture.registry.publish('inner', '1.0.0', buildSkillFiles({ review: 'Read it.' }));
  await fixture.project.ok('add', 'outer');
  fixture.project.git('add', '-A');
  fixture.project.git('commit', '-q', '-m', 'Start');
  return fixture;
}

function createOtherRepository({ base, project }) {
  const repository = openTestDirectory(`${base}/other`, project.env);
  repository.git('init', '-q');
  repository.git('commit', '-q', '--allow-empty', '-m', 'Start');
  return repository;
}

const NESTED_REPOSITORY_FACTORIES = {
  repository: ({ project }) => project.git('init', '-q', 'nested'),
  submodule: (fixture) => {
    const { root } = createOtherRepository(fixture);
    fixture.project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', root, 'nested');
  },
  worktree: (fixture) =>
    createOtherRepository(fixture).git('worktree', 'add', fixture.project.path('nested')),
};

const listSkillNames = async (directory) =>
  (await directory.json('list')).skills.map(({ name }) => name);

test.each(Object.keys(NESTED_REPOSITORY_FACTORIES))(
  'a %s inside a project is a separate project',
  async (kind) => {
    const fixture = await createOuterProjectFixture();
    const { project } = fixture;
    NESTED_REPOSITORY_FACTORIES[kind](fixture);
    const readOuterFiles = () => ['skillyard.json', 'skillyard.lock'].map(project.read);
    const originalFiles = readOuterFiles();
    const [nestedProject, deepDirectory] = [project.at('nested'), project.at('nested/src/deep')];

    expect(await listSkillNames(nestedProject)).toEqual([]);
    await deepDirectory.fails('unknown-extension', 'remove', 'outer');
    await deepDirectory.ok('add', 'inner');

    expect(Object.keys(nestedProject.readJson('skillyard.json').extensions)).toEqual(['inner']);
    expect(Object.keys(nestedProject.readVisibleSkills())).toEqual(['review']);
    expect(await listSkillNames(deepDirectory)).toEqual(['review']);
    expect(readOuterFiles()).toEqual(originalFiles);
    expect(Object.keys(project.readVisibleSkills())).toEqual(['deploy']);
  },
);

test('a regular directory, even with a package.json, belongs to the ancestor project', async () => {
  const { project } = await createOuterProjectFixture();
  project.write({ 'packages/app/package.json': '{"name":"app"}' });
  await project.at('packages/app/src').ok('add', 'inner');
  expect(Object.keys(project.readVisibleSkills())).toEqual(['deploy', 'review']);
});

test('outside git, the search ascends to the nearest manifest', async () => {
  const { project } = await createOuterProjectFixture();
  project.remove('.git');
  expect(await listSkillNames(project.at('src/deep'))).toEqual(['deploy']);
});

test("the search runs no script and follows no $import, in the project or the user's config", async () => {
  const { project, home } = await createSandbox();
  const script = `require('node:fs').writeFileSync(${JSON.stringify(home.path('ran'))}, '')`;
  const deepDirectory = project.at('src/deep');
  for (const fileExtension of ['js', 'cjs', 'ts']) {
    for (const stem of ['.config/config', '.skillyardrc', 'skillyard.config']) {
      for (const directory of [project, deepDirectory])
        directory.write({ [`${stem}.${fileExtension}`]: script });
    }
    home.write({ [`.config/skillyard/config.${fileExtension}`]: script });
  }
  home.write({ '.config/skillyard/skillyard.json': '{"extensions":{"stray":"1"}}' });
  await deepDirectory.ok('install');

  project.write({ 'imported.json': '{"extensions":{"imported":"1"}}' });
  const imports = { $import: ['./skillyard.config.cjs', './imported.json'] };
  for (const [name, data] of [
    ['skillyard.json', imports],
    ['skillyard.yaml', imports],
    ['package.json', { ...imports, skillyard: imports }],
  ]) {
    project.write({ [name]: JSON.stringify(data) });
    expect((await deepDirectory.fails('bad-manifest', 'install')).stderr).toContain(
      '"$import" is not a known key',
    );
    project.remove(name);
  }
  expect(home.exists('ran')).toBe(false);
});

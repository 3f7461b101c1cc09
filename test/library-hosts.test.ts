import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { openProject } from '../packages/core/src/index.ts';
import { createSandbox, openTestDirectory } from './support/sandbox.ts';
import { startCliServer } from './support/serve.ts';
import { buildSkillsInDirectory, buildSkillText } from './support/skills.ts';

function openLibrary(directory, options = {}) {
  const library = openProject({ cwd: directory.root, env: directory.env, ...options });
  onTestFinished(library.close);
  return library;
}

const listSkillNames = async (skillSet) => (await skillSet.list()).skills.map(({ name }) => name);
const listDirectoryTree = ({ root }) => readdirSync(root, { recursive: true }).sort();
const createErrorMatcher = (code) => expect.objectContaining({ code });

describe('host-defined directories', () => {
  test('rank in the given order, reflect edits and enabled states, and are not placed for other agents', async () => {
    const { base, project, home } = await createSandbox();
    const hostDirectory = openTestDirectory(join(base, 'program'), project.env);
    hostDirectory.write(buildSkillsInDirectory('skills', 'built-in', 'mine', 'ours'));
    home.write({ '.acme/skills/mine/SKILL.md': buildSkillText('mine', 'Personal.') });
    project.write({
      'skillyard.json': '{}',
      '.acme/skills/ours/SKILL.md': buildSkillText('ours', 'Acme.'),
      ...buildSkillsInDirectory('.agents/skills', 'ours', 'common'),
    });
    const user = ['~/.acme/skills', pathToFileURL(hostDirectory.path('skills'))];
    const library = openLibrary(project.at('sub'), { folders: { project: '.acme/skills', user } });
    await library.install();
    expect(await library.list()).toMatchObject({
      skills: [
        { name: 'built-in', scope: 'global' },
        { name: 'common', scope: 'project' },
        { name: 'mine', origin: '~/.acme/skills/mine' },
        { name: 'ours', scope: 'project', origin: '.acme/skills/ours' },
      ],
      diagnostics: [],
    });
    expect((await library.explain('ours')).shadowed).toMatchObject([
      { origin: '.agents/skills/ours' },
    ]);
    expect(Object.keys(project.readVisibleSkills())).toEqual(['common', 'ours']);
    expect((await project.json('install')).changed).toBe(false);

    await library.disable('built-in');
    hostDirectory.write(buildSkillsInDirectory('skills', 'later'));
    expect((await library.prompt()).skills).toEqual(['common', 'later', 'mine', 'ours']);
  });

  test('can replace the agent directories, and can be one of them', async () => {
    const { project, registry } = await createSandbox();
    registry.publish('kit', '1.0.0', buildSkillsInDirectory('skills', 'installed'));
    project.write({
      ...buildSkillsInDirectory('.elyra/skills', 'own'),
      ...buildSkillsInDirectory('.claude/skills', 'foreign'),
      '.elyra/skills/bad/SKILL.md': 'No header.',
      '.claude/skills/worse/SKILL.md': 'No header.',
    });
    await project.ok('add', 'kit');
    const directories = { project: ['.elyra/skills'] };
    expect(
      await openLibrary(project, { folders: directories, agentFolders: false }).list(),
    ).toMatchObject({
      skills: [{ name: 'installed', scope: 'extension' }, { name: 'own' }],
      diagnostics: [{ path: project.path('.elyra/skills/bad/SKILL.md') }],
    });
    expect(await listSkillNames(openLibrary(project, { folders: directories }))).toEqual([
      'foreign',
      'installed',
      'own',
    ]);
    for (const invalidDirectories of [['skills'], 'skills', { global: 'skills' }, { user: [''] }])
      expect(() => openLibrary(project, { folders: invalidDirectories })).toThrow(
        createErrorMatcher('usage'),
      );
  });
});

describe('without a home directory', () => {
  test('no user file is read or written', async () => {
    const { base, project, home, registry } = await createSandbox();
    registry.publish('kit', '1.0.0', buildSkillsInDirectory('skills', 'installed'));
    registry.publish('mine', '1.0.0', buildSkillsInDirectory('skills', 'global'));
    home.write({
      ...buildSkillsInDirectory('.claude/skills', 'personal'),
      ...buildSkillsInDirectory('moved/skills', 'moved'),
    });
    project.write(buildSkillsInDirectory('.agents/skills', 'own'));
    await project.ok('add', '-g', 'mine');
    await project.ok('disable', '-g', 'own');
    const initialTree = listDirectoryTree(home);
    const codexProject = project.withEnv({ CODEX_HOME: home.path('moved') });

    const reader = openLibrary(codexProject, { home: false });
    expect(await reader.list()).toMatchObject({
      skills: [{ name: 'own', enabled: true }],
      diagnostics: [],
    });
    expect(JSON.stringify(await reader.explain('own'))).not.toContain('no-home');
    for (const call of [reader.add('kit'), reader.disable('own'), reader.info('kit')])
      await expect(call).rejects.toEqual(createErrorMatcher('no-home'));

    home.write({ '.npmrc': 'registry=http://127.0.0.1:9/\n' });
    const registryProject = codexProject.withEnv({ npm_config_registry: registry.url });
    const writer = openLibrary(registryProject, { home: false, dataFolder: join(base, 'data') });
    await writer.add('kit');
    await writer.disable('own');
    expect((await writer.prompt()).skills).toEqual(['installed']);
    await expect(writer.add('kit', { global: true })).rejects.toEqual(
      createErrorMatcher('no-home'),
    );

    project.write({ '.claude/skills/installed/SKILL.md': buildSkillText('installed', 'Edited.') });
    expect((await reader.list()).diagnostics).toEqual([createErrorMatcher('edited-skill')]);
    expect(listDirectoryTree(home)).toEqual(initialTree);
  });

  test('the home directory need not exist, and is still not treated as a project', async () => {
    const { project, home } = await createSandbox();
    project.write(buildSkillsInDirectory('skills', 'own'));
    const options = { home: false, folders: { project: 'skills' } };
    expect(await listSkillNames(openLibrary(project, { ...options, env: {} }))).toEqual(['own']);
    const projectWithoutHome = project.withEnv({ HOME: project.path('absent') });
    const prompt = await projectWithoutHome.json('prompt', '--no-home', '--folder', 'skills');
    expect([prompt.skills, project.exists('absent')]).toEqual([['own'], false]);

    home.write({
      ...buildSkillsInDirectory('.claude/skills', 'personal'),
      ...buildSkillsInDirectory('skills', 'named'),
    });
    expect(await listSkillNames(openLibrary(home, options))).toEqual(['named']);
  });
});

describe('a subset', () => {
  async function createKitFixture() {
    const fixture = await createSandbox();
    fixture.registry.publish(
      'kit',
      '1.0.0',
      buildSkillsInDirectory('skills', 'review', 'deploy', 'lint'),
    );
    fixture.project.write({
      ...buildSkillsInDirectory('.skills', 'notes', 'off'),
      '.skills/bad/SKILL.md': 'Bad.',
    });
    await fixture.project.ok('add', 'kit');
    await fixture.project.ok('disable', 'off');
    return fixture;
  }

  test('applies to every call, and does not change enabled states', async () => {
    const library = openLibrary((await createKitFixture()).project);
    const skillSet = await library.only(['REVIEW', 'lint', 'off']);
    expect(await skillSet.list()).toMatchObject({ parts: [], diagnostics: [] });
    expect(await listSkillNames(skillSet)).toEqual(['lint', 'off', 'review']);
    expect((await skillSet.prompt()).skills).toEqual(['lint', 'review']);
    expect(await skillSet.search('deploy')).toEqual([]);
    expect((await skillSet.handleSearchSkills({})).total).toBe(2);
    const expectedMessage =
      'No skill is called "deploy". Available skills: lint (lint), review (review)';
    const input = { skill_name: 'deploy', path: 'SKILL.md' };
    expect(await skillSet.handleLoadSkill(input, () => true)).toMatchObject({
      content: expectedMessage,
      result: expectedMessage,
    });
    expect((await skillSet.handleReadSkillFile(input)).content).toBe(expectedMessage);
    for (const call of [skillSet.load, skillSet.files, skillSet.readFile, skillSet.only])
      await expect(call('deploy', 'SKILL.md')).rejects.toEqual(createErrorMatcher('unknown-skill'));

    const readSiblingSkill = (source, name) => source.readFile('review', `../${name}/SKILL.md`);
    await expect(readSiblingSkill(skillSet, 'deploy')).rejects.toEqual(
      createErrorMatcher('outside-skill'),
    );
    expect(`${await readSiblingSkill(skillSet, 'lint')}`).toBe(buildSkillText('lint'));
    expect(`${await readSiblingSkill(library, 'deploy')}`).toBe(buildSkillText('deploy'));
    expect((await library.prompt()).skills).toEqual(['deploy', 'lint', 'notes', 'review']);
    expect((await (await library.only([])).prompt()).text).toBe('');
    await expect(library.only(['review', 'reveiw'])).rejects.toThrow('"reveiw"');
  });

  test('watches only its skills, and reports why a skill was removed', async () => {
    const { project } = await createKitFixture();
    const skillSet = await openLibrary(project).only('notes');
    const changeEvents = [];
    skillSet.watch((changes) => changeEvents.push(changes));
    project.write({
      ...buildSkillsInDirectory('.skills', 'new'),
      '.skills/notes/SKILL.md': 'Broken.',
    });
    await vi.waitFor(
      () => expect(changeEvents).toEqual([{ added: [], removed: ['notes'], changed: [] }]),
      9000,
    );
    expect(await skillSet.list()).toMatchObject({
      skills: [],
      diagnostics: [createErrorMatcher('bad-header')],
    });
  });

  test('is supported by prompt and by serve, which becomes read-only', async () => {
    const { project } = await createKitFixture();
    expect((await project.json('prompt', '--only', 'lint,notes')).skills).toEqual([
      'lint',
      'notes',
    ]);
    expect((await project.fails('unknown-skill', 'prompt', '--only', 'nope')).stderr).toContain(
      '"nope"',
    );
    const { get, call } = await startCliServer(project, '--only', 'lint');
    expect(await get('/v1/agent/skills/enabled')).toEqual(['lint']);
    expect((await call('GET', '/v1/agent/skills/deploy')).status).toBe(404);
    expect(await get('/settings/fragments/overview')).not.toContain('deploy');
    const putResponse = await call('PUT', '/v1/agent/skills/enabled', { skills: [] });
    expect([putResponse.status, putResponse.body.error.code]).toEqual([403, 'read-only']);
  });
});

test('a subset accepts patterns, and tolerates a temporarily invalid skill', async () => {
  const { project } = await createSandbox();
  project.write({
    ...buildSkillsInDirectory('.agents/skills', 'py-lint', 'py-test', 'other'),
    '.agents/skills/draft/SKILL.md': '---\nname: draft\n---\n',
  });
  const library = openLibrary(project);
  const skillSet = await library.only(['py-*', 'draft']);
  expect(await skillSet.list()).toMatchObject({
    skills: [{ name: 'py-lint' }, { name: 'py-test' }],
    diagnostics: [{ path: project.path('.agents/skills/draft/SKILL.md') }],
  });
  project.write(buildSkillsInDirectory('.agents/skills', 'draft'));
  expect(await listSkillNames(skillSet)).toEqual(['draft', 'py-lint', 'py-test']);
  await expect(library.only('go-*')).rejects.toEqual(createErrorMatcher('unknown-skill'));
});

test("passing a single skill's directory as a skills directory prints a hint", async () => {
  const { project } = await createSandbox();
  project.write(buildSkillsInDirectory('mine', 'one'));
  const { stderr } = await project.ok('prompt', '--folder', 'mine/one');
  expect(stderr).toContain('Pass its parent directory.');
});

import { describe, expect, test } from 'vitest';
import {
  buildCompletePlugin,
  buildPluginFiles,
  buildSubagentFiles,
  getComponentAgents,
  prefixPaths,
} from './support/plugin.ts';
import { createSandbox } from './support/sandbox.ts';
import { buildSkillsInDirectory, buildSkillText } from './support/skills.ts';
import {
  createUpstream,
  expectError,
  getCommandError,
  redirectForgesToUpstreams,
} from './support/upstream.ts';

const listSkillNames = (directory) => Object.keys(directory.readVisibleSkills());
const createSkillTree = (...skillNames) => buildSkillsInDirectory('skills', ...skillNames);
const readManifestEntry = (directory, name = 'kit') =>
  directory.readJson('skillyard.json').extensions[name];
const readManifestAndLockfile = (directory) =>
  ['skillyard.json', 'skillyard.lock'].map(directory.read);

async function createKitFixture(files = createSkillTree('go', 'py-lint', 'py-test')) {
  const fixture = await createSandbox();
  fixture.registry.publish('kit', '1.0.0', files);
  return fixture;
}

describe('patterns', () => {
  test('--skill records the currently matching names, excluding internal skills', async () => {
    const internalSkill = buildSkillText('py-lab', 'Try.', { metadata: '{ internal: true }' });
    const { project, registry } = await createKitFixture({
      ...createSkillTree('go', 'py-lint', 'py-test'),
      'skills/py-lab/SKILL.md': internalSkill,
    });
    await project.ok('add', 'kit', '--skill', 'PY-*');
    expect(readManifestEntry(project).skills).toEqual(['py-lint', 'py-test']);
    registry.publish('kit', '1.1.0', createSkillTree('go', 'py-lint', 'py-new', 'py-test'));
    await project.ok('update');
    await project.ok('add', 'kit', '--skill', 'g?');
    expect(listSkillNames(project)).toEqual(['go', 'py-lint', 'py-test']);
  });

  test('a pattern without a match changes nothing, even with other valid arguments', async () => {
    const { project } = await createKitFixture();
    await project.ok('add', 'kit', '--skill', 'py-lint');
    const originalFiles = readManifestAndLockfile(project);
    for (const args of [
      ['add', 'kit', '-s', 'go,rb-*'],
      ['remove', 'py-lint', 'rb-*'],
      ['disable', 'py-lint', 'rb-*'],
      ['enable', 'rb-*'],
    ]) {
      expect(await getCommandError(project, ...args)).toMatchObject({
        code: 'unknown-skill',
        message: expect.stringContaining('matches "rb-*"'),
        hint: expect.stringContaining('py-lint'),
      });
    }
    expect([readManifestAndLockfile(project), listSkillNames(project)]).toEqual([
      originalFiles,
      ['py-lint'],
    ]);
  });

  test('enable and disable accept a pattern or an extension, and skip its shadowed names', async () => {
    const { project } = await createKitFixture(
      buildPluginFiles(
        'kit',
        createSkillTree('go', 'py-lint', 'py-test'),
        buildSubagentFiles('checker'),
      ),
    );
    await project.ok('add', 'kit');
    await project.ok('disable', 'py-*');
    expect(listSkillNames(project)).toEqual(['go']);
    await project.ok('enable', 'kit');
    expect(listSkillNames(project)).toEqual(['go', 'py-lint', 'py-test']);
    project.write(buildSkillsInDirectory('.agents/skills', 'mine'));
    project.remove('.agents/skills/go');
    project.write(buildSkillsInDirectory('.agents/skills', 'go'));
    await project.ok('install');
    await project.ok('disable', 'kit');
    const listing = await project.json('list');
    expect(listing.skills.filter(({ enabled }) => enabled).map(({ name }) => name)).toEqual([
      'go',
      'mine',
    ]);
    expect(listing.parts).toMatchObject([{ name: 'checker', enabled: false }]);
  });
});

describe('remove <skill>', () => {
  test('removes it from the selection, and removes the extension with its last skill', async () => {
    const { project } = await createKitFixture();
    await project.ok('add', 'kit', '--skill', 'go,py-*');
    await project.ok('remove', 'go');
    expect(project.readJson('skillyard.json')).not.toHaveProperty('resolutions');
    expect([readManifestEntry(project).skills, listSkillNames(project)]).toEqual([
      ['py-lint', 'py-test'],
      ['py-lint', 'py-test'],
    ]);
    await project.ok('remove', 'py-*');
    expect(project.readJson('skillyard.lock').extensions).toEqual({});
  });

  test('of a complete extension persists across clones and updates until it is added again', async () => {
    const { project, registry, clone } = await createKitFixture();
    await project.ok('add', 'kit');
    await project.ok('remove', 'go', '--offline');
    registry.publish('kit', '1.1.0', createSkillTree('go', 'new', 'py-lint'));
    await project.ok('update');
    const teammate = clone({ newUser: true });
    await teammate.ok('install', '--frozen');
    await teammate.ok('check');
    expect(listSkillNames(teammate)).toEqual(['new', 'py-lint']);
    await project.ok('add', 'kit', '--skill', 'go');
    expect(listSkillNames(project)).toEqual(['go', 'new', 'py-lint']);
    expect(project.readJson('skillyard.json').resolutions ?? {}).toEqual({});
  });

  test('finds a renamed skill, and rejects an edited or unmanaged skill', async () => {
    const { project } = await createKitFixture();
    project.write(buildSkillsInDirectory('.claude/skills', 'mine'));
    await project.ok('add', 'kit');
    await project.ok('resolve', 'go', '--from', 'kit', '--as', 'golang');
    await project.ok('remove', 'golang');
    project.write({ '.claude/skills/py-lint/SKILL.md': buildSkillText('py-lint', 'Mine.') });
    expect((await getCommandError(project, 'remove', 'mine')).code).toBe('hand-written-wins');
    expect((await getCommandError(project, 'remove', 'py-lint')).code).toBe('edited-skill');
    expect(project.readVisibleSkills()['py-lint']).toContain('Mine.');
    expect(listSkillNames(project)).toEqual(['mine', 'py-lint', 'py-test']);
  });

  test("removes only one of two plugins' skills with the same name", async () => {
    const plugins = ['chat', 'mail'].map((name) => ({ name, source: `./${name}` }));
    const { project } = await createSandbox();
    project.write(
      prefixPaths('kit', {
        '.claude-plugin/marketplace.json': JSON.stringify({ plugins }),
        'chat/skills/access/SKILL.md': buildSkillText('access', 'Chat.'),
        'mail/skills/access/SKILL.md': buildSkillText('access', 'Mail.'),
      }),
    );
    await project.ok('add', './kit', '--skill', 'access');
    await project.ok('remove', 'chat:access');
    expect(readManifestEntry(project).skills).toEqual(['mail:access']);
    expect(project.readVisibleSkills().access).toContain('Mail.');
  });
});

describe('adding the same source again', () => {
  test('with --skill preserves the pin of a package, without a registry request', async () => {
    const { project, registry } = await createKitFixture();
    await project.ok('add', 'kit', '--skill', 'go');
    registry.publish('kit', '1.1.0', createSkillTree('go', 'new', 'py-lint'));
    registry.requests.length = 0;
    await project.ok('add', 'kit', '--skill', 'py-lint');
    expect(readManifestEntry(project)).toEqual({ source: '^1.0.0', skills: ['go', 'py-lint'] });
    expect(
      (await expectError(project, 'unknown-skill', 'add', 'kit', '--skill', 'new')).hint,
    ).toContain('skillyard update kit');
    expect([project.readJson('skillyard.lock').extensions.kit.version, registry.requests]).toEqual([
      '1.0.0',
      [],
    ]);
    await project.ok('add', 'kit@1.1.0', '--skill', 'new');
    expect(listSkillNames(project)).toEqual(['go', 'new', 'py-lint']);
  });

  test('with --skill preserves the commit, even in a clone with an empty cache', async () => {
    const fixture = await createSandbox();
    const kit = createUpstream(fixture, 'kit', createSkillTree('a', 'b'));
    await fixture.project.ok('add', kit.spec, '--skill', 'a');
    kit.commit({ 'skills/a/SKILL.md': buildSkillText('a', 'Moved.') });
    const teammate = fixture.clone({ newUser: true });
    await teammate.ok('add', kit.spec, '--skill', 'b');
    expect(teammate.readJson('skillyard.lock').extensions.kit.commit).toBe(kit.first);
    expect(teammate.readVisibleSkills()).toEqual({
      a: buildSkillText('a'),
      b: buildSkillText('b'),
    });
  });

  test('with --allow preserves the pin', async () => {
    const { project, registry } = await createKitFixture(buildCompletePlugin());
    await project.ok('add', 'kit');
    registry.publish('kit', '1.1.0', buildCompletePlugin('two'));
    await project.ok('add', 'kit', '--allow', 'hooks');
    expect(project.readJson('skillyard.lock').extensions.kit.version).toBe('1.0.0');
    expect((await getComponentAgents(project))['hook:kit']).toEqual(['claude']);
  });

  test('with --skill removes nothing from a completely installed extension', async () => {
    const { project } = await createKitFixture();
    await project.ok('add', 'kit');
    const originalFiles = readManifestAndLockfile(project);
    expect((await project.ok('add', 'kit', '--skill', 'go')).stderr).toContain(
      'installed completely',
    );
    expect([readManifestAndLockfile(project), listSkillNames(project)]).toEqual([
      originalFiles,
      ['go', 'py-lint', 'py-test'],
    ]);
  });
});

describe('a selected skill that is removed upstream', () => {
  test('is reported, and deselected with --yes', async () => {
    const { project, registry } = await createKitFixture(createSkillTree('a', 'b', 'c'));
    await project.ok('add', 'kit', '--skill', 'a,b');
    registry.publish('kit', '1.1.0', createSkillTree('a', 'b2', 'c'));
    const originalFiles = readManifestAndLockfile(project);
    const removalNote = expect.stringContaining('kit@1.1.0 no longer has "b"');
    expect(await project.json('outdated')).toMatchObject({
      outdated: [{ wanted: '1.1.0' }],
      notes: [removalNote],
    });
    expect((await project.json('update', '--dry-run')).notes).toEqual([removalNote]);
    expect(await getCommandError(project, 'update')).toMatchObject({
      code: 'not-confirmed',
      message: removalNote,
    });
    expect(readManifestAndLockfile(project)).toEqual(originalFiles);
    expect((await project.json('update', '--yes')).notes).toEqual([removalNote]);
    expect([readManifestEntry(project).skills, listSkillNames(project)]).toEqual([['a'], ['a']]);
  });

  test('leaves the extension in the manifest if it was the only selected skill', async () => {
    const { project, registry } = await createKitFixture(createSkillTree('b', 'c'));
    await project.ok('add', 'kit', '--skill', 'b');
    registry.publish('kit', '1.1.0', createSkillTree('b2', 'c'));
    await project.ok('update', '--yes');
    await project.ok('check');
    expect(listSkillNames(project)).toEqual([]);
    await project.ok('add', 'kit', '--skill', 'b2');
    expect(listSkillNames(project)).toEqual(['b2']);
  });

  test('is also deselected by install --yes for a directory source', async () => {
    const { project } = await createSandbox();
    project.write(prefixPaths('kit', createSkillTree('a', 'b', 'c')));
    await project.ok('add', './kit', '--skill', 'a,b');
    project.remove('kit/skills/b');
    expect((await getCommandError(project, 'install')).code).toBe('not-confirmed');
    await project.ok('install', '--yes');
    expect(listSkillNames(project)).toEqual(['a']);
  });
});

test('update, disable and remove accept the same source spec as add', async () => {
  const fixture = await createSandbox();
  const { project } = fixture;
  redirectForgesToUpstreams(fixture);
  const kit = createUpstream(fixture, 'acme/kit.git', createSkillTree('a'));
  await project.ok('add', 'acme/kit');
  kit.commit(createSkillTree('b'));
  await project.ok('update', 'acme/kit');
  expect(listSkillNames(project)).toEqual(['a', 'b']);
  expect((await getCommandError(project, 'update', 'acme/other')).code).toBe('unknown-extension');
  await project.ok('disable', 'acme/kit');
  expect(listSkillNames(project)).toEqual([]);
  await project.ok('remove', 'https://github.com/acme/kit');
  expect(project.readJson('skillyard.lock').extensions).toEqual({});
});

test("--skill '*' selects only a plugin's skills, and add without it installs the components", async () => {
  const { project } = await createKitFixture(buildCompletePlugin());
  await project.ok('add', 'kit', '--skill', '*');
  await project.ok('update');
  await project.ok('check');
  expect([listSkillNames(project), await getComponentAgents(project)]).toEqual([['deploy'], {}]);
  await project.ok('add', 'kit');
  expect(await getComponentAgents(project)).toHaveProperty(['command:ship']);
});

test('space-separated names after --skill are a usage error and fetch nothing', async () => {
  const { project, registry } = await createKitFixture();
  for (const args of [
    ['@acme/kit', '--skill', 'pdf', 'docx'],
    ['--skill', 'pdf', 'docx', '@acme/kit'],
  ]) {
    expect((await project.failsUsage('add', ...args)).stderr).toContain('--skill pdf,docx\n');
  }
  expect(registry.requests).toEqual([]);
});

test('add and remove report a called skill that is not installed', async () => {
  const { project } = await createKitFixture({
    ...createSkillTree('grilling', 'other'),
    'skills/grill-me/SKILL.md': buildSkillText('grill-me', 'Run a `/grilling` session.'),
  });
  const note =
    'grill-me calls grilling, which is not installed. Add it with: skillyard add kit --skill grilling';
  expect((await project.json('add', 'kit', '--skill', 'grill-me')).notes).toContain(note);
  expect((await project.json('add', 'kit', '--skill', 'grilling')).notes).not.toContain(note);
  expect((await project.json('remove', 'grilling')).notes).toContain(note);
});

test('list accepts a pattern, and names may be comma-separated', async () => {
  const { project, registry } = await createSandbox();
  registry.publish('kit', '1.0.0', createSkillTree('py-a', 'py-b', 'go', 'sh'));
  await project.ok('add', 'kit');
  expect((await project.json('list', 'py-*')).skills).toHaveLength(2);
  await project.ok('disable', 'py-a,go');
  await project.ok('remove', 'py-b,go');
  expect(Object.keys(project.readVisibleSkills())).toEqual(['sh']);
});

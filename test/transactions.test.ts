import { execFileSync } from 'node:child_process';
import { renameSync, statSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { buildSkillFiles, buildSkillMarkdown } from './support/archive.ts';
import { createSandbox, openTestDirectory } from './support/sandbox.ts';
import { expectError, getCommandError } from './support/upstream.ts';

async function createKitFixture() {
  const fixture = await createSandbox();
  fixture.registry.publish('kit', '1.0.0', {
    ...buildSkillFiles({ x: 'Kit.', y: 'Kit.' }),
    'skills/y/a.md': 'A.',
  });
  fixture.registry.publish('rival', '1.0.0', buildSkillFiles({ x: 'Rival.' }));
  await fixture.project.ok('add', 'kit');
  return fixture;
}

const listLoadedNames = (directory) => Object.keys(directory.readVisibleSkills());
const listDiagnosticCodes = async (directory) =>
  (await directory.json('list')).diagnostics.map(({ code }) => code);

/** Returns the enabled skill names, after asserting that `list` matches the skills that agents load. */
async function listEnabledNames(directory) {
  const { skills, diagnostics } = await directory.json('list');
  const names = skills.filter((summary) => summary.enabled).map(({ name }) => name);
  expect({ names, diagnostics }).toEqual({ names: listLoadedNames(directory), diagnostics: [] });
  return names;
}

describe('a change across two layers', () => {
  async function createGlobalSourceFixture() {
    const fixture = await createSandbox();
    fixture.home.at('mine').write(buildSkillFiles({ c: 'Global.' }));
    await fixture.project.ok('add', '-g', fixture.home.path('mine'));
    fixture.registry.publish('kit', '1.0.0', buildSkillFiles({ c: 'Project.' }));
    return fixture;
  }

  test('is shown for both layers by a dry run', async () => {
    const { project, home } = await createGlobalSourceFixture();
    expect((await project.ok('add', 'kit', '--dry-run')).stdout).toContain('is now "c-global"');
    expect([listLoadedNames(project), listLoadedNames(home)]).toEqual([[], ['c']]);
  });

  test('is applied to neither layer if the global layer fails', async () => {
    const { project, home } = await createGlobalSourceFixture();
    home.at('mine').write(buildSkillFiles({ c: 'Changed.' }));
    home.remove('.skillyard/plugins');
    const { hint } = await expectError(project, 'integrity-mismatch', 'add', 'kit');
    expect(project.git('status', '--porcelain', '--ignored')).toBe('');
    expect(home.readVisibleSkills()).toEqual({ c: buildSkillMarkdown('c', 'Global.') });
    expect(hint).toContain('skillyard install -g');

    await project.ok('install', '-g');
    await project.ok('add', 'kit');
    expect([listLoadedNames(project), listLoadedNames(home)]).toEqual([['c'], ['c-global']]);
  });

  test('skips a project in which a global disable fails, and reports it in that project', async () => {
    const { project, home, registry, clone } = await createKitFixture();
    const brokenClone = clone();
    await brokenClone.ok('install');
    brokenClone.remove('.claude/skills/y/a.md');
    home.remove('.skillyard/plugins');
    registry.stop();
    expect((await project.json('disable', '-g', 'x')).notes.join()).toContain(
      `${brokenClone.root} will be updated`,
    );
    expect(await listEnabledNames(project)).toEqual(['y']);
    expect(await listDiagnosticCodes(brokenClone)).toEqual(['not-installed']);
  });
});

describe('an enabled state', () => {
  test('is unchanged if the change fails', async () => {
    const { project, home } = await createKitFixture();
    project.remove('.claude/skills/y/a.md');
    home.remove('.skillyard/plugins');
    const offlineProject = project.withEnv({ npm_config_registry: 'http://127.0.0.1:1/' });
    await offlineProject.fails('network-error', 'disable', 'x');
    await project.ok('install');
    expect(await listEnabledNames(project)).toEqual(['x', 'y']);
  });

  test('moves with its project, including back to a previous path', async () => {
    const { project, base } = await createKitFixture();
    await project.ok('disable', 'x');
    renameSync(project.root, `${base}/moved`);
    const movedProject = openTestDirectory(`${base}/moved`, project.env);
    expect(await listEnabledNames(movedProject)).toEqual(['y']);
    await movedProject.ok('install');
    movedProject.remove('.skillyard');
    await movedProject.ok('install');
    expect(await listEnabledNames(movedProject)).toEqual(['y']);

    await movedProject.ok('enable', 'x');
    renameSync(movedProject.root, project.root);
    await project.ok('install');
    expect(await listEnabledNames(project)).toEqual(['x', 'y']);
  });

  test.each([[[]], [['-g']]])(
    '%j is reverted by undo, and reapplied by a second undo',
    async (flags) => {
      const { project } = await createKitFixture();
      await project.ok('disable', 'x', ...flags);
      await project.ok('undo', ...flags);
      expect(await listEnabledNames(project)).toEqual(['x', 'y']);
      await project.ok('undo', ...flags);
      expect(await listEnabledNames(project)).toEqual(['y']);
    },
  );

  test("cannot enable in one project a global extension's skill that is disabled globally", async () => {
    const { project, home, registry } = await createKitFixture();
    registry.publish('tools', '1.0.0', buildSkillFiles({ t: 'Tool.' }));
    await project.ok('add', '-g', 'tools');
    await project.ok('enable', 't');
    await project.ok('disable', '-g', 't', 'x');
    expect(await listEnabledNames(project)).toEqual(['y']);
    expect(await getCommandError(project, 'enable', 't')).toMatchObject({
      code: 'disabled-globally',
      hint: expect.stringContaining('enable -g t'),
    });
    await project.ok('enable', 'x');
    expect([await listEnabledNames(project), listLoadedNames(home)]).toEqual([['x', 'y'], []]);
  });

  test('follows a renamed skill, and leaves the other candidate enabled', async () => {
    const { project } = await createKitFixture();
    await project.ok('add', 'rival');
    await project.ok('disable', 'x');
    await project.ok('resolve', 'x', '--from', 'kit', '--as', 'z');
    expect(await listEnabledNames(project)).toEqual(['x', 'y']);
    expect(project.readVisibleSkills().x).toBe(buildSkillMarkdown('x', 'Rival.'));
    await project.ok('undo');
    expect(await listEnabledNames(project)).toEqual(['y']);
  });

  test('follows a global skill into and out of its alias', async () => {
    const { project, home } = await createKitFixture();
    await project.ok('add', '-g', 'rival');
    await project.ok('disable', '-g', 'x-global');
    await project.ok('remove', 'kit');
    expect(listLoadedNames(home)).toEqual([]);
    await project.ok('enable', '-g', 'x');
    await project.ok('add', 'kit');
    expect([listLoadedNames(project), listLoadedNames(home)]).toEqual([['x', 'y'], ['x-global']]);
  });

  test('that cannot hide a skill from agents is reported by list', async () => {
    const { project } = await createKitFixture();
    await project.ok('remove', 'kit');
    await project.ok('add', '-g', 'kit');
    await project.ok('disable', 'x');
    expect(await listDiagnosticCodes(project)).toEqual(['still-loaded']);
  });

  test('follows a pulled rename', async () => {
    const { project, clone } = await createKitFixture();
    await project.ok('add', 'rival');
    const teammate = clone();
    await teammate.ok('install');
    await teammate.ok('disable', 'x');
    await project.ok('resolve', 'x', '--from', 'kit', '--as', 'z');
    project.git('commit', '-qam', 'Rename');
    teammate.git('pull', '-q');
    await teammate.ok('install');
    expect(await listEnabledNames(teammate)).toEqual(['x', 'y']);
  });

  test.each(['project', 'home'])('follows a renamed unmanaged skill of the %s', async (scope) => {
    const fixture = await createKitFixture();
    fixture[scope].write({ '.skills/x/SKILL.md': buildSkillMarkdown('x', 'Mine.') });
    await fixture.project.ok('disable', 'x');
    await fixture.project.ok(
      'resolve',
      'x',
      '--from',
      fixture[scope].path('.skills/x'),
      '--as',
      'z',
    );
    const { skills } = await fixture.project.json('list');
    expect(skills.map((summary) => [summary.name, summary.enabled])).toEqual([
      ['x', true],
      ['y', true],
      ['z', false],
    ]);
    expect(listLoadedNames(fixture.project)).toEqual(['x', 'y']);
  });
});

describe('a rename', () => {
  test("to a global skill's name, or of a global skill to a project skill's name, is rejected", async () => {
    const { project, home } = await createKitFixture();
    home.write({ '.claude/skills/mine/SKILL.md': buildSkillMarkdown('mine') });
    project.write({ '.agents/skills/ours/SKILL.md': buildSkillMarkdown('ours') });
    for (const [name, from, to] of [
      ['x', 'kit', 'mine'],
      ['ours', '.agents/skills/ours', 'mine'],
      ['mine', '~/.claude/skills/mine', 'x'],
      ['mine', '~/.claude/skills/mine', 'ours'],
    ]) {
      expect(
        (await getCommandError(project, 'resolve', name, '--from', from, '--as', to)).code,
      ).toBe('name-taken');
    }
  });

  test('of a global skill is reverted by undo in the project', async () => {
    const { project, home } = await createKitFixture();
    home.write({ '.claude/skills/x/SKILL.md': buildSkillMarkdown('x', 'Mine.') });
    await project.ok('resolve', 'x', '--from', '~/.claude/skills/x', '--as', 'z');
    await project.ok('undo');
    expect([listLoadedNames(project), listLoadedNames(home)]).toEqual([['x', 'y'], ['x']]);
  });

  test.each(['z', 'x'])(
    'of an ejected skill preserves its merge base, so it can be merged as "%s"',
    async (nameArgument) => {
      const { project, registry } = await createKitFixture();
      await project.ok('eject', 'x');
      await project.ok('resolve', 'x', '--from', '.agents/skills/x', '--as', 'z');
      registry.publish('kit', '1.1.0', {
        'skills/x/SKILL.md': `${buildSkillMarkdown('x', 'Kit.')}\nNew.\n`,
        ...buildSkillFiles({ y: '' }),
      });
      await project.ok('update');
      await project.ok('eject', nameArgument, '--merge');
      expect(project.readVisibleSkills().z).toMatch(/name: z\n.*New\./s);
    },
  );
});

describe('list reports that an install is required', () => {
  async function expectInstallRequired(project) {
    expect(await listDiagnosticCodes(project)).toEqual(['not-installed']);
    await project.ok('install');
    await listEnabledNames(project);
  }

  test('after switching back from a branch that ejected a skill', async () => {
    const { project } = await createKitFixture();
    project.git('add', '-A');
    project.git('commit', '-qm', 'Add');
    project.git('checkout', '-qb', 'other');
    await project.ok('eject', 'x');
    project.git('add', '-A');
    project.git('commit', '-qm', 'Eject');
    project.git('checkout', '-q', 'main');
    await expectInstallRequired(project);
  });

  test('after a skill is created or deleted, a link is deleted, or an agent is added', async () => {
    const { project } = await createKitFixture();
    for (const step of [
      () => project.write({ '.agents/skills/mine/SKILL.md': buildSkillMarkdown('mine') }),
      () => project.write({ '.kiro/settings.json': '{}' }),
      () => project.write({ '.agents/skills/mine/notes.md': 'For the copy too.' }),
      () => project.remove('.claude/skills/x'),
      () => ['.agents', '.kiro'].map((agent) => project.remove(`${agent}/skills/mine`)),
    ]) {
      step();
      await expectInstallRequired(project);
    }
  });
});

test('check passes offline with a cold cache and a directory source, and detects a change to the source', async () => {
  const { project, clone } = await createKitFixture();
  project.at('local').write(buildSkillFiles({ l: 'Local.' }));
  await project.ok('add', './local');
  const freshClone = clone({ newUser: true });
  await freshClone.ok('check', '--offline');
  freshClone.at('local').write(buildSkillFiles({ l: 'Changed.' }));
  expect((await freshClone.failsCheck(['lockfile-outdated'], '--offline')).stdout).toContain(
    'has changed since it was pinned',
  );
});

test('install rewrites the indexes of a copied project, so that later commands do not read its files', async () => {
  const { project, base } = await createKitFixture();
  execFileSync('cp', ['-a', project.root, `${base}/copy`]);
  const copiedProject = openTestDirectory(`${base}/copy`, project.env);
  expect((await copiedProject.json('install')).changed).toBe(false);
  const directory = '.skillyard/copies/kit@1.0.0';
  expect(copiedProject.readJson(`${directory}.json`).inode).toBe(
    statSync(copiedProject.path(directory)).ino,
  );
  expect(statSync(copiedProject.path(`${directory}.json`)).mtimeMs).toBeGreaterThan(
    statSync(copiedProject.path(`${directory}/skills/y/a.md`)).ctimeMs,
  );
});

test('a package added without a range is saved with a range based on the resolved version', async () => {
  const { project, registry } = await createSandbox();
  for (const major of [1, 2]) {
    registry.publish('c', `${major}.0.0`, buildSkillFiles({ c: '' }));
    registry.publish('a', `${major}.0.0`, buildSkillFiles({ a: '' }), {
      skillyard: { extensions: { c: `^${major}` } },
    });
  }
  await project.ok('add', 'a', 'c@^1');
  expect(project.readJson('skillyard.json').extensions).toEqual({ a: '^1.0.0', c: '^1' });
  await project.ok('install', '--frozen');
});

test('a large directory of links is listed from a cache only while it is unchanged', async () => {
  const { project, registry } = await createSandbox();
  const names = Array.from({ length: 500 }, (_, index) => `s${index}`);
  registry.publish(
    'kit',
    '1.0.0',
    buildSkillFiles(Object.fromEntries(names.map((name) => [name, '']))),
  );
  project.write({
    'mine/SKILL.md': buildSkillMarkdown('mine'),
    '.claude/skills/mine': { link: '../../mine' },
  });
  await project.ok('add', 'kit');
  const cacheEntries = Object.values(project.readJson('.skillyard/link-cache.json'));
  expect(cacheEntries.map(({ others }) => others)).toEqual([[], ['mine']]);
  expect(await listEnabledNames(project)).toHaveLength(501);

  project.remove('.claude/skills/s7');
  project.write({
    'own/SKILL.md': buildSkillMarkdown('s7', 'Mine.'),
    '.claude/skills/s7': { link: '../../own' },
  });
  const { skills } = await project.json('list');
  expect(skills.find(({ name }) => name === 's7').scope).toBe('project');
});

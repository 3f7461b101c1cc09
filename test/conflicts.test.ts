import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { buildSkillFiles, buildSkillMarkdown } from './support/archive.ts';
import { createSandbox, openTestDirectory } from './support/sandbox.ts';

/** Publishes two extensions that both provide the skill `forms`. */
async function createConflictFixture() {
  const fixture = await createSandbox();
  fixture.registry.publish('@a/kit', '1.0.0', buildSkillFiles({ forms: 'from a', alpha: 'alpha' }));
  fixture.registry.publish('@b/kit', '1.0.0', buildSkillFiles({ forms: 'from b' }));
  return fixture;
}

const readSkillBody = (directory, name, skillsDirectory) =>
  directory.readVisibleSkills(skillsDirectory)[name]?.split('---\n').at(-1).trim();

describe('name conflicts', () => {
  test("add preserves a name's owner, and resolve reassigns, renames or excludes it", async () => {
    const { project, clone } = await createConflictFixture();
    await project.ok('add', '@b/kit');
    expect((await project.ok('add', '@a/kit')).stderr).toContain(
      'skillyard resolve forms --use @a/kit',
    );
    expect(project.readJson('skillyard.json').resolutions).toEqual({ forms: { use: '@b/kit' } });
    expect(readSkillBody(project, 'forms')).toBe('from b');
    const lockfile = project.read('skillyard.lock');

    await project.ok('resolve', 'forms', '--use', '@a/kit');
    expect(readSkillBody(project, 'forms')).toBe('from a');
    expect(await project.json('why', 'Forms')).toMatchObject({
      rule: 'choice',
      shadowed: [{ origin: '@b/kit' }],
    });

    await project.ok('resolve', 'forms', '--from', '@b/kit', '--as', 'B Forms');
    expect(project.readVisibleSkills()['b-forms']).toMatch(/^---\nname: b-forms\n.*from b/s);
    const teammate = clone({ newUser: true });
    await teammate.ok('install', '--frozen');
    expect(teammate.readVisibleSkills()).toEqual(project.readVisibleSkills());
    await teammate.ok('check');

    await project.ok('resolve', 'forms', '--from', '@b/kit', '--exclude');
    expect(readdirSync(project.path('.claude/skills'))).toEqual(['alpha', 'forms']);
    expect(project.readJson('skillyard.json').resolutions).toEqual({
      forms: { use: '@a/kit', exclude: ['@b/kit'] },
    });
    expect(project.read('skillyard.lock')).toBe(lockfile);
  });

  test("update preserves a name's owner", async () => {
    const { registry, project } = await createSandbox();
    registry.publish('a', '1.0.0', buildSkillFiles({ alpha: 'alpha' }));
    registry.publish('z', '1.0.0', buildSkillFiles({ forms: 'from z' }));
    await project.ok('add', 'a', 'z');
    registry.publish('a', '1.1.0', buildSkillFiles({ alpha: 'alpha', forms: 'from a' }));
    await project.ok('update');
    expect(readSkillBody(project, 'forms')).toBe('from z');
    await project.ok('check');
  });

  test('a conflict from a manifest edit is unresolved: the first candidate is used, commands warn, check fails', async () => {
    const { project, home } = await createConflictFixture();
    project.write({
      'skillyard.json': JSON.stringify({ extensions: { '@b/kit': '1', '@a/kit': '1' } }),
    });
    for (const args of [
      ['install'],
      ['list'],
      ['why', 'alpha'],
      ['update'],
      ['outdated'],
      ['disable', 'alpha'],
    ]) {
      expect((await project.ok(...args)).stderr, args[0]).toContain('unresolved conflict');
    }
    expect(readSkillBody(project, 'forms')).toBe('from a');
    // A higher-priority global skill does not resolve a conflict in the repository.
    home.write({ '.agents/skills/forms/SKILL.md': buildSkillMarkdown('forms', 'mine') });
    expect((await project.failsCheck(['open-tie'])).stdout).toContain('unresolved conflict');
    expect((await project.reportsFailure('resolve')).stdout).toContain(
      'skillyard resolve forms --use @b/kit',
    );
    await project.ok('resolve', 'forms', '--use', '@b/kit');
    await project.ok('check');
    expect(readSkillBody(project, 'forms')).toBe('from b');
  });

  test('two unmanaged skills with the same name conflict, and are renamed only on request', async () => {
    const { project } = await createSandbox();
    project.write({
      '.elyra/skills/one/SKILL.md': buildSkillMarkdown('twin', '1'),
      '.elyra/skills/two/SKILL.md': buildSkillMarkdown('twin', '2'),
    });
    expect((await project.failsCheck(['open-tie'])).stdout).toContain(
      '.elyra/skills/one and .elyra/skills/two',
    );
    const { stderr } = await project.ok('resolve', 'twin', '--use', './.elyra/skills/two/');
    expect(stderr).toContain('is read directly by Elyra');
    await project.ok('check');
    expect(project.readVisibleSkills()).toEqual({ twin: buildSkillMarkdown('twin', '2') });
    await project.fails(
      'hand-written-wins',
      'resolve',
      'twin',
      '--from',
      '.elyra/skills/one',
      '--exclude',
    );
    await project.ok('resolve', 'twin', '--from', '.elyra/skills/one', '--as', 'first');
    expect(readdirSync(project.path('.elyra/skills'))).toEqual(['first', 'two']);
    expect(readSkillBody(project, 'first')).toBe('1');
    await project.ok('undo');
    expect(project.read('.elyra/skills/one/SKILL.md')).toBe(buildSkillMarkdown('twin', '1'));
  });

  test('invalid input lists the valid values and changes nothing', async () => {
    const { project } = await createConflictFixture();
    project.write({ '.agents/skills/alpha/SKILL.md': buildSkillMarkdown('alpha', 'ours') });
    await project.ok('add', '@a/kit', '@b/kit');
    const manifest = project.read('skillyard.json');
    for (const [args, code, expectedMessage] of [
      ['nope --use @a/kit', 'unknown-skill', 'alpha, forms'],
      ['forms --use @c/kit', 'unknown-extension', '@a/kit, @b/kit'],
      ['forms --from @b/kit --as alpha', 'name-taken', 'is taken by'],
      ['forms --from @b/kit --as forms', 'name-taken', 'is taken by'],
      ['forms --from @b/kit --as ../x', 'bad-name', 'cannot be the name'],
      ['alpha --use @a/kit', 'hand-written-wins', 'always takes precedence'],
    ]) {
      expect((await project.fails(code, 'resolve', ...args.split(' '))).stderr).toContain(
        expectedMessage,
      );
    }
    await project.failsUsage('resolve', 'forms', '--as', 'x');
    await project.failsUsage('resolve', '--use', '@a/kit');
    expect(project.read('skillyard.json')).toBe(manifest);
  });

  test('a stale resolution is reported and can be removed', async () => {
    const { registry, project } = await createConflictFixture();
    await project.ok('add', '@a/kit', '@b/kit');
    registry.publish('@a/kit', '1.1.0', buildSkillFiles({ alpha: 'alpha' }));
    expect((await project.ok('update')).stderr).toContain('no longer applies');
    expect((await project.json('list')).diagnostics).toMatchObject([{ code: 'stale-choice' }]);
    expect(readSkillBody(project, 'forms')).toBe('from b');
    await project.ok('resolve', 'forms', '--forget');
    await project.ok('resolve', 'forms', '--use', '@b/kit');
    expect((await project.ok('remove', '@b/kit')).stderr).toContain('no longer applies');
    expect(project.readJson('skillyard.json')).toEqual({ extensions: { '@a/kit': '^1.0.0' } });
  });

  test('a rename preserves the edits to an installed skill', async () => {
    const { project } = await createConflictFixture();
    await project.ok('add', '@a/kit');
    project.write({
      '.claude/skills/forms/SKILL.md': buildSkillMarkdown('forms', 'edited'),
      '.claude/skills/alpha/mine.md': 'mine',
    });
    await project.ok('resolve', 'forms', '--from', '@a/kit', '--as', 'papers');
    expect(project.readVisibleSkills().papers).toMatch(/^---\nname: papers\n.*edited/s);
    expect((await project.fails('edited-skill', 'remove', '@a/kit')).stderr).toMatch(
      /alpha\/mine\.md\n.*forms\/SKILL\.md/,
    );
  });

  test('--skill selects a subset of a bundle, and update preserves the selection', async () => {
    const { registry, project } = await createSandbox();
    registry.publish('kit', '1.0.0', buildSkillFiles({ a: 'a', b: 'b', c: 'c' }));
    expect((await project.fails('unknown-skill', 'add', 'kit', '--skill', 'a,x')).stderr).toContain(
      'Choose from: a, b, c',
    );
    await project.ok('add', 'kit', '--skill', 'A, b');
    registry.publish('kit', '1.1.0', buildSkillFiles({ a: 'a', b: 'b', c: 'c', d: 'd' }));
    await project.ok('update');
    expect(Object.keys(project.readVisibleSkills())).toEqual(['a', 'b']);
    await project.ok('add', 'kit', '--skill', 'd');
    expect(Object.keys(project.readVisibleSkills())).toEqual(['a', 'b', 'd']);
    await project.ok('check');
    await project.ok('add', 'kit', '--skill', '*');
    expect(Object.keys(project.readVisibleSkills())).toEqual(['a', 'b', 'c', 'd']);
  });
});

describe('scopes', () => {
  test('the project skill takes precedence, and why lists the agents in which a global skill shadows it', async () => {
    const { project, home } = await createConflictFixture();
    project.write({ '.elyra/skills/forms/SKILL.md': buildSkillMarkdown('forms', 'ours') });
    home.write({ '.claude/skills/forms/SKILL.md': buildSkillMarkdown('forms', 'mine') });
    const { stderr } = await project.ok('add', '@a/kit', '@b/kit');
    expect(stderr).toMatch(/shadows or duplicates the project's in Claude Code, OpenCode\./);
    expect(readSkillBody(project, 'forms')).toBe('ours');
    expect(project.readJson('skillyard.json').resolutions).toBeUndefined();
    await project.ok('check');
    const explanation = await project.json('why', 'forms');
    expect(explanation.shadowed.map(({ origin }) => origin)).toEqual([
      '~/.claude/skills/forms',
      '@a/kit',
      '@b/kit',
    ]);
    expect(explanation.agents.claude).toMatchObject({
      loadsWinner: false,
      loads: [{ scope: 'global' }],
    });
    expect(explanation.agents.codex).toMatchObject({
      loadsWinner: true,
      loads: [{ scope: 'project' }],
    });
    expect((await project.ok('why', 'forms')).stdout).toMatchInlineSnapshot(`
      "forms: Handles forms. Use when asked about forms.
        winner    project    .elyra/skills/forms     .elyra/skills/forms/SKILL.md
        shadowed  global     ~/.claude/skills/forms  ~/.claude/skills/forms/SKILL.md
        shadowed  extension  @a/kit@1.0.0            .skillyard/copies/a+kit@1.0.0/skills/forms/SKILL.md
        shadowed  extension  @b/kit@1.0.0            .skillyard/copies/b+kit@1.0.0/skills/forms/SKILL.md
      It is a hand-written project skill, which beats a hand-written global skill.

      What each agent loads
        OpenCode: .elyra/skills/forms and ~/.claude/skills/forms. Which skill it loads changes from run to run.
        Cursor, Amp: .elyra/skills/forms and ~/.claude/skills/forms. Which skill it loads is not documented.
        Elyra, Kyma, Codex, Gemini CLI, Copilot CLI, pi, Cline, Goose, Roo Code, Windsurf, Junie: the winner
        Claude Code: ~/.claude/skills/forms. It prefers a skill in the home directory to the project's.
        ProxyAI, Kiro: nothing
      "
    `);

    await project.ok('resolve', 'forms', '--from', '~/.claude/skills/forms', '--as', 'my-forms');
    expect(Object.keys(home.readVisibleSkills())).toEqual(['my-forms']);
    expect((await project.json('why', 'forms')).agents.claude.loadsWinner).toBe(true);
  });

  test("a global skill shadows an extension's skill in the project until the manifest has a resolution", async () => {
    const { project, home, clone } = await createConflictFixture();
    home.write({ '.kyma/skills/forms/SKILL.md': buildSkillMarkdown('forms', 'mine') });
    await project.ok('add', '@a/kit');
    expect(readSkillBody(project, 'forms')).toBe('mine');
    expect((await project.json('why', 'forms')).winner.scope).toBe('global');
    const teammate = clone({ newUser: true });
    await teammate.ok('install');
    expect(teammate.git('status', '--short')).toBe('');
    await project.ok('resolve', 'forms', '--use', '@a/kit');
    expect(readSkillBody(project, 'forms')).toBe('from a');
  });

  test.each([[['add @a/kit', 'add -g @b/kit']], [['add -g @b/kit', 'add @a/kit']]])(
    "a global extension's skill is aliased while the collision exists: %j",
    async (steps) => {
      const { project, home } = await createConflictFixture();
      let combinedStderr = '';
      for (const step of steps) combinedStderr += (await project.ok(...step.split(' '))).stderr;
      expect(combinedStderr).toContain('"forms-global"');
      expect(Object.keys(home.readVisibleSkills())).toEqual(['forms-global']);
      expect(home.readVisibleSkills()['forms-global']).toContain('name: forms-global\n');
      expect((await project.json('list')).skills.map(({ name }) => name)).toEqual([
        'alpha',
        'forms',
        'forms-global',
      ]);
      const explanation = await project.json('why', 'forms');
      expect(explanation.shadowed).toMatchObject([{ extension: { name: '@b/kit' } }]);
      expect(
        ['claude', 'codex', 'cline', 'opencode'].every((id) => explanation.agents[id].loadsWinner),
      ).toBe(true);
      await project.ok('remove', '@a/kit');
      expect(home.readVisibleSkills()).toEqual({ forms: buildSkillMarkdown('forms', 'from b') });
    },
  );

  test('an alias persists while any project requires it, and identical content requires no alias', async () => {
    const { project, home, base } = await createConflictFixture();
    await project.ok('add', '-g', '@b/kit');
    await project.ok('add', '@b/kit');
    expect(Object.keys(home.readVisibleSkills())).toEqual(['forms']);
    const otherProject = openTestDirectory(`${base}/other`, project.env);
    otherProject.write({ '.agents/skills/forms/SKILL.md': buildSkillMarkdown('forms', 'theirs') });
    await otherProject.ok('install');
    await project.ok('install');
    await home.ok('install', '-g');
    expect(Object.keys(home.readVisibleSkills())).toEqual(['forms-global']);
    otherProject.remove('.');
    await project.ok('install');
    expect(Object.keys(home.readVisibleSkills())).toEqual(['forms']);
  });
});

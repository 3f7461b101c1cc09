import { describe, expect, test } from 'vitest';
import { buildSkillFiles, buildSkillMarkdown } from './support/archive.ts';
import { createSandbox } from './support/sandbox.ts';

const COMMAND = { '.claude/commands/deploy.md': 'Run our own deploy.' };
const listSkillNames = (directory, skillsDirectory) =>
  Object.keys(directory.readVisibleSkills(skillsDirectory));
const getDiagnosticCodes = ({ diagnostics }) => diagnostics.map(({ code }) => code);
const getLoadedOrigins = ({ loads }) => loads.map(({ origin }) => origin);

async function createKitFixture() {
  const fixture = await createSandbox();
  fixture.registry.publish('kit', '1.0.0', buildSkillFiles({ deploy: 'one', review: 'one' }));
  return fixture;
}

describe('an unmanaged Claude Code command', () => {
  test.each([
    ['project', 'project', '.claude/commands/deploy.md'],
    ['home', 'project', '~/.claude/commands/deploy.md'],
    ['home', 'home', '~/.claude/commands/deploy.md'],
  ])(
    'in the %s takes precedence over an extension skill in the %s',
    async (commandScope, target, origin) => {
      const fixture = await createKitFixture();
      const { project } = fixture;
      const flags = target === 'home' ? ['-g'] : [];
      fixture[commandScope].write(COMMAND);
      const { stderr } = await project.ok('add', 'kit', ...flags);
      expect(listSkillNames(fixture[target])).toEqual(['review']);
      expect(listSkillNames(fixture[target], '.agents/skills')).toEqual(['deploy', 'review']);

      const explanation = await project.json('why', 'deploy');
      expect([explanation.command.origin, ...getLoadedOrigins(explanation.agents.claude)]).toEqual([
        origin,
        origin,
      ]);
      expect(explanation.agents.codex.loadsWinner).toBe(true);
      expect((await project.ok('why', 'deploy')).stdout).toContain(`Claude Code: ${origin}`);
      expect(getDiagnosticCodes(await project.json('list'))).toEqual(['command-keeps-name']);
      expect((await project.json('install', ...flags)).changed).toBe(false);
      await project.ok('check', ...flags);

      await project.ok(.../To have both: skillyard (.*)/.exec(stderr)[1].split(' '));
      expect(listSkillNames(fixture[target])).toEqual(['deploy-skill', 'review']);
      expect(getDiagnosticCodes(await project.json('list'))).toEqual([]);
    },
  );

  test('added after the install shadows the skill until the command is deleted', async () => {
    const { project } = await createKitFixture();
    await project.ok('add', 'kit');
    project.write(COMMAND);
    expect(getDiagnosticCodes(await project.json('list'))).toContain('not-installed');
    expect(getLoadedOrigins((await project.json('why', 'deploy')).agents.claude)).toEqual(['kit']);
    await project.ok('install');
    expect(listSkillNames(project)).toEqual(['review']);
    project.remove('.claude/commands');
    await project.ok('install');
    expect(listSkillNames(project)).toEqual(['deploy', 'review']);
  });

  test("in a project causes a global extension's skill to be aliased", async () => {
    const { project, home } = await createKitFixture();
    project.write(COMMAND);
    expect((await project.ok('add', '-g', 'kit')).stderr).toContain('"deploy-global"');
    expect(listSkillNames(home)).toEqual(['deploy-global', 'review']);
    expect(listSkillNames(home, '.agents/skills')).toEqual(['deploy-global', 'review']);
    expect((await project.json('why', 'deploy')).command.scope).toBe('project');
    project.remove('.claude/commands');
    await project.ok('install');
    expect(listSkillNames(home)).toEqual(['deploy', 'review']);
  });

  test('in the home directory has lower priority than a project skill', async () => {
    const { project, home } = await createSandbox();
    home.write(COMMAND);
    project.write({
      'skillyard.json': '{}',
      '.agents/skills/deploy/SKILL.md': buildSkillMarkdown('deploy'),
    });
    await project.ok('install');
    expect(listSkillNames(project)).toEqual(['deploy']);
  });
});

test.each(['.gemini', '.claude'])(
  'a skill.md in %s does not conflict with an identical SKILL.md, which agents load',
  async (directory) => {
    const { project } = await createSandbox();
    project.write({
      'skillyard.json': '{}',
      [`${directory}/skills/x/skill.md`]: buildSkillMarkdown('x'),
      '.github/skills/x/SKILL.md': buildSkillMarkdown('x'),
    });
    await project.ok('install');
    await project.ok('check');
    for (const skillsDirectory of ['.claude/skills', '.agents/skills'])
      expect(Object.values(project.readVisibleSkills(skillsDirectory))).toEqual([
        buildSkillMarkdown('x'),
      ]);
    const { rule, agents } = await project.json('why', 'x');
    expect(rule).toBe('only');
    for (const id of ['claude', 'gemini'])
      expect(getLoadedOrigins(agents[id])).toEqual(['.github/skills/x']);
  },
);

describe('editions of one skill', () => {
  const createEdition = (word) =>
    buildSkillMarkdown('polish', `Check the spacing and the colours, then ${word} it.`);
  const createEditionFiles = (...directories) =>
    Object.fromEntries(
      directories.map((directory, index) => [
        `${directory}/skills/polish/SKILL.md`,
        createEdition(`step${index}`),
      ]),
    );

  test.each([
    [['claude', 'gemini', 'codex', 'pi'], []],
    [['claude', 'pi', 'kiro'], ['.agents']],
  ])('are loaded per agent by %s without a conflict', async (ids, extraDirectories) => {
    const { project } = await createSandbox();
    project.write({
      'skillyard.json': '{}',
      ...createEditionFiles(...ids.map((id) => `.${id}`), ...extraDirectories),
    });
    expect(getDiagnosticCodes(await project.json('install'))).toEqual([]);
    expect(await project.json('check')).toEqual({ ok: true, skills: 1, diagnostics: [] });
    expect(getDiagnosticCodes(await project.json('list'))).toEqual([]);
    const explanation = await project.json('why', 'polish');
    expect([explanation.shadowed, explanation.editions.length]).toEqual([[], 3]);
    for (const id of ids)
      expect(getLoadedOrigins(explanation.agents[id])).toEqual([`.${id}/skills/polish`]);
  });

  test.each([
    ['Codex lists both', createEditionFiles('.agents', '.codex')],
    [
      'the bodies differ',
      {
        ...createEditionFiles('.claude'),
        '.gemini/skills/polish/SKILL.md': buildSkillMarkdown('polish', 'Wax the car.'),
      },
    ],
    [
      'the scripts differ',
      {
        ...createEditionFiles('.claude', '.gemini'),
        '.claude/skills/polish/run.sh': 'make',
        '.gemini/skills/polish/run.sh': 'npm test',
      },
    ],
    [
      'they share a directory',
      { ...createEditionFiles('.claude'), '.claude/skills/other/SKILL.md': createEdition('ship') },
    ],
  ])('are an unresolved conflict when %s', async (_, files) => {
    const { project } = await createSandbox();
    project.write(files);
    expect(
      getDiagnosticCodes(JSON.parse((await project.failsCheck(['open-tie'], '--json')).stdout)),
    ).toContain('open-tie');
  });
});

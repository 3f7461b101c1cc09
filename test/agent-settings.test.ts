import { realpathSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { buildSkillFiles, buildSkillMarkdown } from './support/archive.ts';
import { createSandbox } from './support/sandbox.ts';

const CONFIG = '.codex/config.toml';
const formatDisabledEntry = (key, value) =>
  `[[skills.config]]\n${key} = "${value}"\nenabled = false\n`;
const getSkillLinkPath = (directory, name) => directory.path(`.agents/skills/${name}/SKILL.md`);

async function createKitFixture(...flags) {
  const fixture = await createSandbox();
  const publishVersion = (version) =>
    fixture.registry.publish('kit', version, buildSkillFiles({ deploy: version, review: version }));
  publishVersion('1.0.0');
  await fixture.project.ok('add', 'kit', ...flags);
  return { ...fixture, publish: publishVersion };
}

async function isLoaded(project, agent, name = 'deploy') {
  return (await project.json('why', name)).agents[agent].loads.length > 0;
}

test("why applies Claude Code's skillOverrides, highest-priority file first", async () => {
  const { project, home } = await createKitFixture();
  const formatSettings = (value) => `\uFEFF{\r\n"skillOverrides": { "deploy": "${value}" }\r\n}`;
  home.write({ '.claude/settings.json': formatSettings('off') });
  expect((await project.ok('why', 'deploy')).stdout).toMatch(
    /Claude Code: nothing\. The skill is disabled in/,
  );
  expect(await isLoaded(project, 'claude', 'review')).toBe(true);
  expect(await isLoaded(project, 'codex')).toBe(true);
  project.write({ '.claude/settings.json': formatSettings('on') });
  expect(await isLoaded(project, 'claude')).toBe(true);
  project.write({ '.claude/settings.local.json': formatSettings('user-invocable-only') });
  expect((await project.json('why', 'deploy')).agents.claude).toMatchObject({
    loads: [],
    note: expect.stringContaining('hides it from the model'),
  });
});

test('why reports an unparsable settings file without printing its content', async () => {
  const { project, home } = await createKitFixture();
  home.write({ [CONFIG]: 'key = "secret"\n[oops', '.claude/settings.json': '{"key": secret}' });
  const { stderr } = await project.ok('why', 'deploy');
  expect(stderr).toMatch(/settings\.json.*not valid JSON.*config\.toml:2.*not valid TOML/s);
  expect(stderr).not.toContain('secret');
});

describe('a skill that is disabled in Codex', () => {
  test.each([
    ['project', []],
    ['home', ['-g']],
  ])('stays disabled in the %s across updates and a rename', async (target, flags) => {
    const fixture = await createKitFixture(...flags);
    const { project, home, publish: publishVersion } = fixture;
    const realPath = realpathSync(getSkillLinkPath(fixture[target], 'deploy'));
    const originalConfig = `# Mine\nmodel   = 'x'\n${formatDisabledEntry('path', realPath)}`;
    home.write({ [CONFIG]: originalConfig });
    expect(await isLoaded(project, 'codex')).toBe(false);
    await project.ok('install', ...flags);
    publishVersion('1.1.0');
    await project.ok('update', '--dry-run', ...flags);
    expect(home.read(CONFIG)).toBe(originalConfig);

    expect((await project.ok('update', ...flags)).stderr).toContain(
      'keep "deploy" disabled in Codex',
    );
    publishVersion('1.2.0');
    await project.ok('update', ...flags);
    expect(home.read(CONFIG)).toBe(
      `${originalConfig}\n${formatDisabledEntry('path', getSkillLinkPath(fixture[target], 'deploy'))}`,
    );
    expect(await isLoaded(project, 'codex')).toBe(false);

    await project.ok('resolve', 'deploy', '--from', 'kit', '--as', 'ship', ...flags);
    expect(await isLoaded(project, 'codex', 'ship')).toBe(false);
    expect(await isLoaded(project, 'codex', 'review')).toBe(true);
    expect(await isLoaded(project, 'claude', 'ship')).toBe(true);
  });

  test.each([
    ['an eject', (project) => project.ok('eject', 'deploy')],
    [
      "another skill's rename",
      (project) => project.ok('resolve', 'review', '--from', 'kit', '--as', 'r'),
    ],
    [
      'a deleted store',
      (project) => {
        project.remove('.skillyard');
        return project.ok('update');
      },
    ],
  ])('stays disabled after %s', async (_, applyChange) => {
    const { project: baseProject, home, publish: publishVersion } = await createKitFixture();
    const project = baseProject.withEnv({ CODEX_HOME: home.path('elsewhere') });
    const originalConfig = formatDisabledEntry(
      'path',
      realpathSync(getSkillLinkPath(project, 'deploy')),
    );
    home.write({
      'elsewhere/config.toml': `\uFEFF${originalConfig.replaceAll('\n', '\r\n').trim()}`,
    });
    publishVersion('1.1.0');
    await applyChange(project);
    expect(await isLoaded(project, 'codex')).toBe(false);
    expect(home.read('elsewhere/config.toml')).toMatch(/^\uFEFF(?:.*\r\n){7}$/);
  });

  test('by name requires no new entry until it is renamed, whether managed or unmanaged', async () => {
    const { project, home, publish: publishVersion } = await createKitFixture();
    const originalConfig =
      formatDisabledEntry('name', 'deploy') + formatDisabledEntry('name', 'own');
    home.write({ [CONFIG]: originalConfig });
    project.write({ '.agents/skills/own/SKILL.md': buildSkillMarkdown('own') });
    publishVersion('1.1.0');
    await project.ok('update');
    expect(home.read(CONFIG)).toBe(originalConfig);
    await project.ok('resolve', 'deploy', '--from', 'kit', '--as', 'ship');
    await project.ok('resolve', 'own', '--from', '.agents/skills/own', '--as', 'ours');
    for (const name of ['ship', 'ours']) expect(await isLoaded(project, 'codex', name)).toBe(false);
  });

  test('stays enabled after the user re-enables it', async () => {
    const { project, home, publish: publishVersion } = await createKitFixture();
    const originalConfig = formatDisabledEntry(
      'path',
      realpathSync(getSkillLinkPath(project, 'deploy')),
    );
    for (const version of ['1.1.0', '1.2.0']) {
      home.write({ [CONFIG]: originalConfig });
      publishVersion(version);
      await project.ok('update');
    }
    expect(home.read(CONFIG)).toBe(originalConfig);
    expect(await isLoaded(project, 'codex')).toBe(true);
  });

  test("is reported when no entry can be appended, and a project's config.toml is ignored", async () => {
    const { project, home, publish: publishVersion } = await createKitFixture();
    const originalConfig = `skills.config = [{ path = "${realpathSync(getSkillLinkPath(project, 'deploy'))}", enabled = false }]\n`;
    home.write({ [CONFIG]: originalConfig });
    project.write({ [CONFIG]: formatDisabledEntry('name', 'review') });
    publishVersion('1.1.0');
    expect((await project.ok('update')).stderr).toContain('This change enables "deploy" in Codex');
    expect(home.read(CONFIG)).toBe(originalConfig);
    expect(await isLoaded(project, 'codex', 'review')).toBe(true);
  });
});

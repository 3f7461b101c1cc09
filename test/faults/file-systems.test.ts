import { renameSync, utimesSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { buildSkillFiles, buildSkillMarkdown } from '../support/archive.ts';
import { createSandbox, getErrorCode } from '../support/sandbox.ts';
import { buildSkillsInDirectory } from '../support/skills.ts';
import { runInterrupted, runWithFault } from './harness.ts';

async function createKitFixture() {
  const fixture = await createSandbox();
  fixture.registry.publish('kit', '1.0.0', buildSkillFiles({ deploy: 'one' }));
  await fixture.project.ok('add', 'kit');
  fixture.registry.publish('kit', '1.1.0', buildSkillFiles({ deploy: 'two' }));
  return fixture;
}

describe('file ids that a double rounds', () => {
  const preload = fileURLToPath(new URL('large-ids.cjs', import.meta.url));
  const withLargeIds = (directory) => directory.withEnv({ NODE_OPTIONS: `--require "${preload}"` });

  test('do not make distinct directories compare equal', async () => {
    const project = withLargeIds((await createSandbox()).project);
    project.write({
      ...buildSkillsInDirectory('.agents/skills', 'a', 'b'),
      ...buildSkillsInDirectory('.agents/skills/group', 'c'),
      '.claude/skills/a': { link: '../../.agents/skills/a' },
      ...buildSkillsInDirectory('kit/skills', 'd'),
      'kit/skills/d/references/deep/er.md': 'Deep.',
    });
    await project.ok('add', './kit');
    const { skills, diagnostics } = await project.json('list');
    expect([skills.map(({ name }) => name), diagnostics]).toEqual([['a', 'b', 'c', 'd'], []]);
    expect(project.read('.claude/skills/d/references/deep/er.md')).toBe('Deep.');
    expect((await project.json('install')).changed).toBe(false);
    await project.ok('check');
  });

  test('do not hide that a file was replaced by one of the same size and mtime', async () => {
    const project = withLargeIds((await createKitFixture()).project);
    const file = project.path('.skillyard/copies/kit@1.0.0/skills/deploy/SKILL.md');
    const temporaryFile = project.path('draft');
    project.write({ draft: buildSkillMarkdown('deploy', 'own') });
    for (const path of [file, temporaryFile]) utimesSync(path, 1000, 1000);
    const replaceFile = () => renameSync(temporaryFile, file);
    const { stderr } = await runInterrupted(
      project,
      '^mkdir .*generation',
      ['update'],
      replaceFile,
    );
    expect(stderr).toContain('changed while this command ran');
    expect(project.readVisibleSkills().deploy).toBe(buildSkillMarkdown('deploy', 'own'));
  });
});

describe('metadata files of macOS and Windows', () => {
  const createOsMetadataFiles = (directory) =>
    Object.fromEntries(
      ['._SKILL.md', 'Desktop.ini', '__MACOSX/._a', 'SKILL.md:Zone.Identifier'].map((name) => [
        `${directory}/${name}`,
        '\0\x05\x16\x07',
      ]),
    );

  test('are not treated as a skill, an edit or a difference', async () => {
    const { project } = await createKitFixture();
    project.write({
      ...buildSkillsInDirectory('.agents/skills', 'a'),
      ...buildSkillsInDirectory('.codex/skills', 'a'),
    });
    project.write({
      ...createOsMetadataFiles('.claude/skills/deploy'),
      ...createOsMetadataFiles('.codex/skills/a'),
      ...createOsMetadataFiles('.agents/skills/empty'),
      '.claude/commands/._deploy.md': '\0',
    });
    await project.ok('update');
    expect(await project.json('check')).toEqual({ ok: true, skills: 2, diagnostics: [] });
    expect(project.readVisibleSkills().deploy).toBe(buildSkillMarkdown('deploy', 'two'));
  });

  test("are still hashed in a directory source's pin of the first layout", async () => {
    const { project } = await createSandbox();
    project.write({
      'kit/skills/a/SKILL.md': buildSkillMarkdown('a'),
      'kit/skills/a/._SKILL.md': 'fork',
    });
    project.write({
      'skillyard.json': JSON.stringify({ extensions: { kit: 'file:kit' } }),
      'skillyard.lock': JSON.stringify({
        lockfileVersion: 1,
        extensions: {
          kit: {
            spec: 'file:kit',
            version: '0.0.0',
            integrity: 'sha256-RJcLVczJIPQNXrgmECoYVqltCVKXys/zys8G1OqAsXA=',
            content: 'sha256-tvZdHAwY59pP20SHHotMhx137Q95/0l5cZNt2tVzZRM=',
            skills: {
              a: {
                hash: 'sha256-mc3tG8jCL8h2+BskUH5i5lxVqlZrUk4eSnvAO9IYiQY=',
              },
            },
          },
        },
      }),
    });
    await project.ok('install', '--frozen');
    expect(project.readVisibleSkills()).toEqual({ a: buildSkillMarkdown('a') });
  });
});

describe.each(['EBUSY', 'EPERM', 'EACCES'])('%s', (action) => {
  test('is retried if transient, at any rename or removal of an update', async () => {
    const { project } = await createKitFixture();
    const injectedFault = { action, match: '^(rename|rm|unlink) ', failuresPerStep: 2 };
    const { code, stderr } = await runWithFault(project, injectedFault, ['update']);
    expect(code, stderr).toBe(0);
    expect(project.readVisibleSkills().deploy).toBe(buildSkillMarkdown('deploy', 'two'));
    await project.ok('check');
  });

  test('fails after the maximum number of attempts if persistent', async () => {
    const { project } = await createKitFixture();
    const injectedFault = {
      action,
      match: '^rename .*journal',
      isPersistent: true,
      shouldLogSteps: true,
    };
    const { code, stderr } = await runWithFault(project, injectedFault, ['update']);
    const errorCode = action === 'EBUSY' ? 'system-error' : 'permission-denied';
    expect([code, getErrorCode(stderr)]).toEqual([1, errorCode]);
    expect(stderr.match(/<step /g)).toHaveLength(8);
    expect(project.readVisibleSkills().deploy).toBe(buildSkillMarkdown('deploy', 'one'));
  });
});

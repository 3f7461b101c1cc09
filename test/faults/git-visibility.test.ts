// Git reports the user's files, and ignores only what Skillyard generated in this worktree.
import * as fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { commitAll, createSandboxWithKitAndKiro, getGitStatus } from '../support/kit.ts';
import { createMonorepo } from '../support/monorepo.ts';
import { AGENT_MARKER_FILES, buildCompletePlugin } from '../support/plugin.ts';
import { createSandbox, openTestDirectory } from '../support/sandbox.ts';
import { buildSkillsInDirectory, buildSkillText } from '../support/skills.ts';
import { isLongRun, killAtStep, readFileTree, runWithFault } from './harness.ts';

const SETTINGS = ['.codex/config.toml', '.gemini/settings.json', '.geminiignore'];

async function createPluginProject(files = AGENT_MARKER_FILES, flags = ['--allow', 'mcp']) {
  const fixture = await createSandbox();
  fixture.registry.publish('kit', '1.0.0', buildCompletePlugin());
  fixture.project.write(files);
  commitAll(fixture.project);
  return { ...fixture, report: await fixture.project.json('add', 'kit', ...flags) };
}

function addWorktree({ project, base }) {
  commitAll(project);
  project.git('worktree', 'add', '-q', `${base}/second`);
  return openTestDirectory(`${base}/second`, project.env);
}

const listUntracked = (directory) =>
  directory.git('ls-files', '--others', '--exclude-standard').split('\n').filter(Boolean);
const isWritable = (directory, path) => (fs.statSync(directory.path(path)).mode & 0o222) !== 0;

describe('a settings file', () => {
  test.each(SETTINGS)(
    '%s is not ignored by git, so a pull cannot overwrite an edit to it',
    async (path) => {
      const { project, base } = await createPluginProject();
      expect(listUntracked(project)).toContain(path);
      project.git('clone', '-q', '.', `${base}/teammate`);
      const teammate = openTestDirectory(`${base}/teammate`, project.env);
      teammate.write({ [path]: '\n' });
      commitAll(teammate);
      fs.appendFileSync(project.path(path), '\n\n');
      const editedText = project.read(path);
      expect(() => project.git('pull', '-q', teammate.root)).toThrow(/would be overwritten/);
      expect(project.read(path)).toBe(editedText);
    },
  );

  test('that is committed without a disabled server does not have the server restored', async () => {
    const { project } = await createPluginProject();
    await project.ok('disable', 'mcp:remote');
    commitAll(project);
    await project.ok('install');
    await project.ok('check');
    expect(getGitStatus(project)).toBe('');
    await project.ok('resolve', 'mcp:remote', '--from', 'kit', '--as', 'other');
    expect(project.read('.codex/config.toml')).not.toContain('example.invalid');
  });

  test("gets a local extension's servers only if git ignores it", async () => {
    const files = { '.codex/.keep': '', '.pi/.keep': '', '.gitignore': '/.pi/mcp.json\n' };
    const { project } = await createPluginProject(files, ['--local', '--allow', 'mcp']);
    expect(getGitStatus(project)).toBe('');
    expect(project.exists('.codex/config.toml')).toBe(false);
    expect(project.readJson('.pi/mcp.json').mcpServers).toHaveProperty('remote');
  });
});

describe("a component's generated file", () => {
  const FILES = ['.claude/agents/checker.md', '.codex/agents/checker.toml'];

  test('is read-only, and eject makes it a writable file that remains after the extension is removed', async () => {
    const { project, base } = await createPluginProject();
    commitAll(project);
    expect(FILES.map((path) => isWritable(project, path))).toEqual([false, false]);
    await project.ok('eject', 'subagent:checker');
    expect(FILES.map((path) => isWritable(project, path))).toEqual([true, true]);
    expect(listUntracked(project)).toEqual(expect.arrayContaining(FILES));
    expect((await project.json('install')).changed).toBe(false);
    await project.ok('check');
    await project.fails('already-ejected', 'eject', 'checker');
    await project.fails('unknown-skill', 'eject', 'subagent:other');
    await project.ok('remove', 'kit');
    for (const text of FILES.map(project.read)) {
      expect(text).not.toMatch(new RegExp(`Placed by Skillyard|${RegExp.escape(base)}`));
      expect(project.read(/Read (\S+notes\.md)/.exec(text)[1])).toBe('Notes one.\n');
    }
  });

  test.each([false, true])(
    'is ejected with its edits, and undo reverts the eject (vendored: %s)',
    async (isVendored) => {
      const { project } = await createPluginProject();
      if (isVendored) await project.ok('vendor');
      commitAll(project);
      await project.ok('eject', 'command:ship');
      await project.ok('undo');
      expect(getGitStatus(project)).toBe('');
      await project.ok('check');
      fs.chmodSync(project.path(FILES[0]), 0o644);
      fs.appendFileSync(project.path(FILES[0]), 'Mine.\n');
      if (!isVendored)
        expect((await project.ok('install')).stderr).toContain('skillyard eject subagent:checker');
      await project.ok('eject', 'checker');
      expect(project.read(FILES[0])).toContain('Mine.');
      expect(getGitStatus(project)).toContain(FILES[0]);
      await project.ok('check');
    },
  );

  test('fails check once the user has replaced it, until install unignores it', async () => {
    const { project } = await createPluginProject();
    commitAll(project);
    project.remove(FILES[0]);
    project.write({ [FILES[0]]: buildSkillText('checker', 'Mine.') });
    expect((await project.failsCheck(['not-installed'])).stdout).toContain('still ignored by git');
    await project.ok('install');
    expect(listUntracked(project)).toEqual([FILES[0]]);
  });
});

describe('in a second worktree', () => {
  test("git reports the user's files at paths that the first worktree generated", async () => {
    const fixture = await createPluginProject({ ...AGENT_MARKER_FILES, '.kiro/.keep': '' });
    const secondWorktree = addWorktree(fixture);
    const files = {
      '.claude/agents/checker.md': buildSkillText('checker'),
      '.claude/skills/deploy': { link: '../../elsewhere' },
      '.codex/agents/checker.toml': '',
      ...buildSkillsInDirectory('.kiro/skills', 'deploy'),
    };
    secondWorktree.write(files);
    expect(listUntracked(secondWorktree)).toEqual(Object.keys(files));
    expect(getGitStatus(fixture.project)).toBe('');
  });

  test('vendor lets git track every file', async () => {
    const secondWorktree = addWorktree(await createPluginProject());
    await secondWorktree.ok('vendor');
    commitAll(secondWorktree);
    expect(secondWorktree.git('ls-files')).toContain('.claude/agents/checker.md');
    expect(secondWorktree.git('status', '--porcelain', '--ignored')).toBe('!! .skillyard/\n');
  });

  test('the lines that 0.2.0 wrote for the first no longer apply', async () => {
    const fixture = await createPluginProject();
    const secondWorktree = addWorktree(fixture);
    const wrapInBlock = (lines) => `# begin skillyard :/\n${lines}# end skillyard :/\n*.tmp\n`;
    const localPattern = '/skillyard.local.json\n';
    fixture.project.write({
      '.git/info/exclude': wrapInBlock(`/.claude/agents/rev.md\n${localPattern}`),
    });
    await secondWorktree.ok('install');
    expect(fixture.project.read('.git/info/exclude')).toBe(wrapInBlock(localPattern));
  });
});

test('a skill that replaces an agent copy fails check, until install unignores it', async () => {
  const { project } = await createSandboxWithKitAndKiro();
  project.remove('.kiro/skills/deploy');
  project.write(buildSkillsInDirectory('.kiro/skills', 'deploy'));
  expect((await project.failsCheck(['not-installed'])).stdout).toContain('still ignored by git');
  await project.ok('install');
  expect(listUntracked(project)).toEqual(['.kiro/skills/deploy/SKILL.md']);
  await project.ok('check');
});

describe('a generated .gitignore', () => {
  test.each([
    ['after the block', (text) => `${text}*.log\n`],
    ['inside the block', (text) => text.replace('# end', '*.log\n# end')],
  ])('becomes unmanaged once it has a line %s', async (_, edit) => {
    const { project } = await createPluginProject({ README: '' });
    commitAll(project);
    const path = '.claude/.gitignore';
    expect(isWritable(project, path)).toBe(false);
    fs.chmodSync(project.path(path), 0o644);
    project.write({ [path]: edit(project.read(path)) });
    await project.failsCheck(['not-installed']);
    await project.ok('install');
    expect([project.read(path), isWritable(project, path)]).toEqual(['*.log\n', true]);
    expect(listUntracked(project)).toEqual([path]);
    await project.ok('remove', 'kit');
    expect(Object.keys(readFileTree(project.path('.claude')))).toEqual(['.gitignore']);
  });

  test("is never written at the path of OpenCode's .gitignore, or of a tracked one", async () => {
    const fixture = await createSandbox();
    const { project } = fixture;
    fixture.registry.publish('kit', '1.0.0', buildCompletePlugin());
    project.write({ '.opencode/.keep': '', '.claude/.gitignore': '*.log\n' });
    commitAll(project);
    project.remove('.claude/.gitignore');
    await project.ok('add', 'kit');
    expect(project.exists('.opencode/.gitignore')).toBe(false);
    expect(getGitStatus(project)).toBe(
      ' D .claude/.gitignore\n?? skillyard.json\n?? skillyard.lock\n',
    );
  });

  test('is reported as impossible where the user has one at both levels', async () => {
    const files = { '.claude/.gitignore': '*.log\n', '.claude/skills/.gitignore': '*.tmp\n' };
    const { project, report } = await createPluginProject(files);
    expect(report.notes.join()).toContain(`generated files in ${project.path('.claude/skills')}`);
    expect(Object.keys(files).map(project.read)).toEqual(Object.values(files));
    await project.failsCheck(['placements-in-git']);
  });
});

test('a pull that vendors over an agent copy leaves nothing of that copy', async () => {
  const { project, clone } = await createSandboxWithKitAndKiro();
  const teammate = clone({ newUser: true });
  await teammate.ok('vendor');
  commitAll(teammate);
  project.git('pull', '-q', teammate.root);
  expect((await project.json('install')).diagnostics).toEqual([]);
  expect(getGitStatus(project)).toBe('');
  await project.ok('check');
});

test('no personal record is visible to git when a project with a disabled skill is vendored', async () => {
  const { project } = await createSandboxWithKitAndKiro();
  for (const args of [['disable', 'review'], ['vendor'], ['install']]) await project.ok(...args);
  expect(getGitStatus(project)).not.toContain('.skillyard');
});

describe('after a kill', () => {
  /** Kills `args` before each write that `match` selects, on a new project, until a run finishes. */
  async function expectNothingGeneratedVisible(createProject, args, match) {
    let killCount = 0;
    for (let stepNumber = 1; ; stepNumber += isLongRun ? 1 : 3) {
      const { project, isUserPath } = await createProject();
      const { signal } = await runWithFault(
        project,
        { action: 'kill', match, at: stepNumber },
        args,
      );
      const visiblePaths = listUntracked(project).filter((path) => !isUserPath(path));
      expect(visiblePaths, `killed at step ${stepNumber}`).toEqual([]);
      if (!signal) break;
      killCount++;
    }
    expect(killCount).toBeGreaterThan(2);
  }

  test('of vendor --off, install unignores the vendored files again', async () => {
    const { project } = await createSandboxWithKitAndKiro();
    await project.ok('vendor');
    const before = getGitStatus(project);
    await killAtStep(project, '^rename .*journal\\.json$', ['vendor', '--off']);
    await project.ok('install', '--frozen');
    expect(getGitStatus(project)).toBe(before);
  });

  test('of a first add, git ignores the store and the symlinks', { timeout: 300_000 }, () =>
    expectNothingGeneratedVisible(
      async () => {
        const { project, registry } = await createSandbox();
        registry.publish('kit', '1.0.0', buildCompletePlugin());
        return { project, isUserPath: (path) => /^skillyard\.(?:json|lock)$/.test(path) };
      },
      ['add', 'kit'],
      '^(?:rename|symlink) ',
    ),
  );

  test('of the undo of a nested eject --all, git ignores every symlink', { timeout: 300_000 }, () =>
    expectNothingGeneratedVisible(
      async () => {
        const { project } = await createMonorepo();
        await project.ok('eject', '--all');
        commitAll(project);
        return {
          project,
          isUserPath: (path) => /(?:^|\/)(?:skillyard\.(?:json|lock)|\.geminiignore)$/.test(path),
        };
      },
      ['undo'],
      '^symlink |^rename .*(?:current|gitignore)$',
    ),
  );
});

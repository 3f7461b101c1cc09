import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { buildSkillMarkdown } from '../support/archive.ts';
import {
  commitAll,
  createSandboxWithKitAndKiro,
  getDiagnosticCodes,
  getFailedCheckCodes,
  getGitStatus,
  KIT_SCRIPT_PATH,
} from '../support/kit.ts';
import { openTestDirectory } from '../support/sandbox.ts';
import { readFileTree } from './harness.ts';

const UNMANAGED_SKILL = { '.agents/skills/mine/SKILL.md': buildSkillMarkdown('mine', 'By hand.') };
const readBackups = (home) => JSON.stringify(readFileTree(home.path('.skillyard/backups')));
const getFileMode = (path) => fs.statSync(path).mode & 0o777;

describe('an agent copy', () => {
  test.each([false, true])(
    'becomes an unmanaged skill when its source is deleted (committed: %s)',
    async (isCommitted) => {
      const { project } = await createSandboxWithKitAndKiro();
      project.write(UNMANAGED_SKILL);
      await project.ok('install');
      if (isCommitted) commitAll(project);
      project.remove('.agents/skills/mine');
      expect(getDiagnosticCodes(await project.json('install'))).toEqual(['last-copy']);
      expect(project.readVisibleSkills().mine).toBe(buildSkillMarkdown('mine', 'By hand.'));
      expect(getGitStatus(project)).toContain('?? .kiro/skills/mine/SKILL.md\n');
      expect(fs.readdirSync(project.path('.kiro/skills/mine'))).toEqual(['SKILL.md']);
    },
  );

  const SECRET_PATH = '.agents/skills/mine/secret.json';
  test('exposes no file that git ignored in the deleted source', async () => {
    const { project } = await createSandboxWithKitAndKiro();
    project.write({ ...UNMANAGED_SKILL, '.gitignore': `/${SECRET_PATH}`, [SECRET_PATH]: 'hush' });
    await project.ok('install');
    project.remove('.agents/skills/mine');
    await project.ok('install');
    expect(fs.readdirSync(project.path('.kiro/skills/mine'))).toEqual(['SKILL.md']);
  });

  test.each([
    [
      'was ignored by git',
      '/.agents/skills/mine',
      ({ project }) => project.remove('.agents/skills/mine'),
    ],
    [
      'was renamed',
      '',
      ({ project }) =>
        fs.renameSync(project.path('.agents/skills/mine'), project.path('.agents/skills/ours')),
    ],
    [
      'became a personal skill',
      '',
      ({ project, home }) => {
        home.write({ '.claude/skills/.keep': '' });
        fs.renameSync(project.path('.agents/skills/mine'), home.path('.claude/skills/mine'));
      },
    ],
  ])(
    'is backed up, and not exposed to git, when its source %s',
    async (_, ignorePattern, removeSource) => {
      const fixture = await createSandboxWithKitAndKiro();
      const { project, home } = fixture;
      project.write({
        '.gitignore': ignorePattern,
        [SECRET_PATH]: 'hush',
        '.agents/skills/mine/SKILL.md': '---\ndescription: Mine.\n---\n',
      });
      await project.ok('install');
      removeSource(fixture);
      await project.ok('install');
      expect([project.exists('.kiro/skills/mine'), getGitStatus(project)]).toEqual([
        false,
        expect.not.stringContaining('.kiro'),
      ]);
      expect(readBackups(home)).toContain('hush');
    },
  );

  test('that is edited along with its source fails with a hint to edit the source', async () => {
    const { project } = await createSandboxWithKitAndKiro();
    project.write(UNMANAGED_SKILL);
    await project.ok('install');
    project.write({ '.agents/skills/mine/a.md': 'One.', '.kiro/skills/mine/a.md': 'Two.' });
    expect((await project.fails('edited-skill', 'install')).stderr).toContain(
      'make them in .agents/skills/mine',
    );
  });

  test('is removed on checkout of a branch without its source', async () => {
    const { project } = await createSandboxWithKitAndKiro();
    project.git('checkout', '-qb', 'other');
    project.write(UNMANAGED_SKILL);
    commitAll(project);
    await project.ok('install');
    project.git('checkout', '-q', 'main');
    await project.ok('install');
    expect([project.exists('.kiro/skills/mine'), getGitStatus(project)]).toEqual([false, '']);
  });

  test('that is committed is never removed, and one from another project is backed up first', async () => {
    const { project, home, clone } = await createSandboxWithKitAndKiro();
    const otherProject = clone();
    project.write({
      ...UNMANAGED_SKILL,
      '.agents/skills/loose/SKILL.md': buildSkillMarkdown('loose', 'Only here.'),
    });
    await project.ok('install');
    const copySkill = (name) =>
      fs.cpSync(project.path(`.kiro/skills/${name}`), otherProject.path(`.kiro/skills/${name}`), {
        recursive: true,
      });
    copySkill('mine');
    commitAll(otherProject);
    copySkill('loose');
    expect((await otherProject.json('install')).backups).toHaveLength(1);
    expect([otherProject.readVisibleSkills().mine, getGitStatus(otherProject)]).toEqual([
      buildSkillMarkdown('mine', 'By hand.'),
      '',
    ]);
    expect(readBackups(home)).toContain('Only here.');
  });

  test("is superseded by a teammate's skill that a pull writes over it", async () => {
    const { project, clone } = await createSandboxWithKitAndKiro();
    const teammate = clone();
    await teammate.ok('install');
    project.remove('.kiro/skills/deploy');
    project.write({ '.kiro/skills/deploy/SKILL.md': buildSkillMarkdown('deploy', 'Theirs.') });
    await project.ok('install');
    commitAll(project);
    teammate.git('pull', '-q');
    expect((await teammate.json('why', 'deploy')).winner.origin).toBe('.kiro/skills/deploy');
    await teammate.ok('install', '--force');
    expect(teammate.readVisibleSkills().deploy).toBe(buildSkillMarkdown('deploy', 'Theirs.'));
    expect(getGitStatus(teammate)).toBe('');
    expect(teammate.exists(`.kiro/${KIT_SCRIPT_PATH}`)).toBe(false);
  });

  test('that a pull overwrote contributes no stale files to the other copies', async () => {
    const { project } = await createSandboxWithKitAndKiro();
    project.write({ '.proxyai/settings.json': '{}' });
    await project.ok('install');
    project.write({ '.kiro/skills/deploy/SKILL.md': buildSkillMarkdown('deploy', 'Theirs.') });
    project.git('add', '-f', '.kiro/skills/deploy/SKILL.md');
    await project.ok('install');
    expect(project.readVisibleSkills('.proxyai/skills').deploy).toBe(
      buildSkillMarkdown('deploy', 'Theirs.'),
    );
    expect(project.exists(`.proxyai/${KIT_SCRIPT_PATH}`)).toBe(false);
    expect(getDiagnosticCodes(await project.json('list'))).toEqual([]);
  });

  test('that a pull overwrote contributes no stale files to a rename', async () => {
    const { project } = await createSandboxWithKitAndKiro();
    project.write({ '.kiro/skills/deploy/SKILL.md': buildSkillMarkdown('deploy', 'Theirs.') });
    project.git('add', '-f', '.kiro/skills/deploy/SKILL.md');
    await project.ok('resolve', 'deploy', '--from', '.kiro/skills/deploy', '--as', 'ship');
    expect(getGitStatus(project).match(/(?<=ship\/).*/g)).toEqual(['SKILL.md']);
  });

  test("that a teammate's eject overwrote does not make a merge omit a new upstream file", async () => {
    const { project, registry, clone } = await createSandboxWithKitAndKiro();
    const teammate = clone();
    await teammate.ok('install');
    await teammate.ok('eject', 'deploy');
    teammate.remove('.kiro/skills/deploy');
    teammate.git('add', '-A');
    teammate.git('mv', '.agents/skills/deploy', '.kiro/skills/deploy');
    commitAll(teammate);
    registry.publish('kit', '1.1.0', {
      'skills/deploy/SKILL.md': buildSkillMarkdown('deploy', 'Ship.'),
      'skills/deploy/new.md': 'New.',
    });
    await project.ok('update', '--yes');
    commitAll(project);
    project.git('pull', '-q', '--no-rebase', '--no-edit', teammate.root);
    await project.ok('eject', 'deploy', '--merge');
    expect(project.read('.kiro/skills/deploy/new.md')).toBe('New.');
    expect(getDiagnosticCodes(await project.json('list'))).toEqual([]);
  });

  test.each([
    ['beside other copies', []],
    ['as the only copy', ['review']],
  ])('is not written to a deleted directory that git still tracks, %s', async (_, disabled) => {
    const { project } = await createSandboxWithKitAndKiro();
    for (const name of disabled) await project.ok('disable', name);
    project.remove('.kiro/skills/deploy');
    project.write({ '.kiro/skills/deploy/SKILL.md': buildSkillMarkdown('deploy', 'Mine.') });
    await project.ok('install');
    commitAll(project);
    project.remove('.kiro/skills/deploy');
    expect(getDiagnosticCodes(await project.json('install'))).toEqual(['name-taken']);
    expect(getGitStatus(project)).toBe(' D .kiro/skills/deploy/SKILL.md\n');
    expect(project.read('.kiro/skills/deploy-skillyard/SKILL.md')).toBe(
      buildSkillMarkdown('deploy', 'Ship.'),
    );
    expect(getDiagnosticCodes(await project.json('list'))).toEqual([]);

    commitAll(project);
    await project.ok('install');
    expect(project.read('.kiro/skills/deploy/SKILL.md')).toBe(
      buildSkillMarkdown('deploy', 'Ship.'),
    );
    expect([project.exists('.kiro/skills/deploy-skillyard'), getGitStatus(project)]).toEqual([
      false,
      '',
    ]);
  });

  test.each([
    ['edited', (project) => project.write({ '.agents/skills/mine/notes.md': 'New.' })],
    ['removed', (project) => project.git('rm', '-qr', '.agents/skills/mine')],
  ])('fails check once its unmanaged source is %s, until install', async (_, change) => {
    const { project } = await createSandboxWithKitAndKiro();
    project.write(UNMANAGED_SKILL);
    await project.ok('install');
    commitAll(project);
    change(project);
    expect((await project.failsCheck(['not-installed'])).stdout).toMatch(
      /\.kiro\/skills\/mine.*out of date/,
    );
    await project.ok('install');
    await project.ok('check');
  });

  test('is updated after an edit that preserves size and mtime', async () => {
    const { project } = await createSandboxWithKitAndKiro();
    project.write(UNMANAGED_SKILL);
    await project.ok('install');
    for (const [name, from, to] of [
      ['mine', 'By hand.', 'By foot.'],
      ['deploy', 'Ship.', 'Sail.'],
    ]) {
      const path = project.path(`.agents/skills/${name}/SKILL.md`);
      execFileSync('cp', ['-p', path, `${path}.old`]);
      fs.writeFileSync(path, fs.readFileSync(path, 'utf8').replace(from, to));
      execFileSync('touch', ['-r', `${path}.old`, path]);
      fs.rmSync(`${path}.old`);
      await project.ok('install');
      expect(project.readVisibleSkills('.kiro/skills')[name]).toBe(buildSkillMarkdown(name, to));
    }
  });
});

describe('git status reports', () => {
  test("a user's skill whose name another worktree has a copy of, before and after that worktree is removed", async () => {
    const { project, base } = await createSandboxWithKitAndKiro();
    project.git('worktree', 'add', '-q', `${base}/tree`);
    await openTestDirectory(`${base}/tree`, project.env).ok('install');
    await project.ok('remove', 'kit');
    commitAll(project);
    project.write({
      '.kiro/skills/deploy/SKILL.md': buildSkillMarkdown('deploy'),
      '.claude/skills/review/SKILL.md': buildSkillMarkdown('review'),
    });
    expect(getGitStatus(project)).toBe(
      '?? .claude/skills/review/SKILL.md\n?? .kiro/skills/deploy/SKILL.md\n',
    );
    project.git('worktree', 'remove', '--force', `${base}/tree`);
    await project.ok('install');
    expect(project.read('.git/info/exclude')).not.toContain('skillyard tree:');
  });

  test('a generated ignore file to which the user appended a line', async () => {
    const { project } = await createSandboxWithKitAndKiro();
    fs.chmodSync(project.path('.kiro/.gitignore'), 0o644);
    fs.appendFileSync(project.path('.kiro/.gitignore'), 'caf\xe9.log\n', 'latin1');
    await project.ok('install');
    expect(fs.readFileSync(project.path('.kiro/.gitignore'), 'latin1')).toBe('caf\xe9.log\n');
    expect(getGitStatus(project)).toBe('?? .kiro/.gitignore\n');
  });

  const layouts = {
    'git init': (project) => {
      project.remove('.git');
      project.git('init', '-q');
      return project;
    },
    'git mv of a sub-project': async (project) => {
      project.write({ 'a/skillyard.json': project.read('skillyard.json') });
      await project.at('a').ok('install');
      commitAll(project);
      project.git('mv', 'a', 'b');
      return project.at('b');
    },
    'a nested repository in .claude': (project) => {
      project.at('.claude').git('init', '-q');
      project.at('.claude').git('commit', '-q', '--allow-empty', '-m', 'Start');
      return project;
    },
  };

  test.each(Object.keys(layouts))('no managed symlink after %s', async (name) => {
    const directory = await layouts[name]((await createSandboxWithKitAndKiro()).project);
    expect(getGitStatus(directory) + getGitStatus(directory.at('.claude'))).not.toMatch(
      /skills\/|\.skillyard/,
    );
    await directory.ok('check');
  });

  test('managed symlinks once their .gitignore is deleted: check fails, install repairs it', async () => {
    const { project } = await createSandboxWithKitAndKiro();
    project.remove('.claude/.gitignore');
    expect(await getFailedCheckCodes(project)).toContain('placements-in-git');
    await project.ok('install');
    await project.ok('check');
    expect(getGitStatus(project)).toBe('');
  });

  test('no managed symlink in a skills directory that is a nested repository', async () => {
    const { project } = await createSandboxWithKitAndKiro();
    const nestedRepository = project.at('.claude/skills');
    nestedRepository.git('init', '-q');
    await project.ok('install');
    expect(getGitStatus(nestedRepository)).toBe('');
  });

  test('symlinks that were committed, and check prints the command to untrack them', async () => {
    const { project } = await createSandboxWithKitAndKiro();
    project.git('add', '-f', '.claude/skills/deploy');
    expect((await project.failsCheck(['placements-in-git'])).stdout).toContain(
      'git rm --cached .claude/skills/deploy',
    );
  });
});

describe('an edit to an installed skill', () => {
  test.each([
    ['.claude/skills/deploy/SKILL.md', 'list'],
    [`.claude/${KIT_SCRIPT_PATH}`, 'list'],
    ['.claude/skills/deploy/notes/new.md', 'install'],
    [`.kiro/${KIT_SCRIPT_PATH}`, 'install'],
  ])('in %s is reported as edited, and backed up by %s', async (path, command) => {
    const { project, home } = await createSandboxWithKitAndKiro();
    project.write({ [path]: buildSkillMarkdown('deploy', 'My edit.') });
    expect((await project.ok(command)).stderr).toMatch(
      /"deploy" was edited.*backups.*skillyard eject deploy/s,
    );
    const [{ path: diagnosticPath }] = (await project.json('install')).diagnostics;
    expect(fs.readFileSync(diagnosticPath, 'utf8')).toContain('My edit.');
    expect(readBackups(home)).toContain('My edit.');
    expect((await project.json('list')).skills.map(({ edited }) => edited)).toEqual([
      true,
      undefined,
    ]);
    expect(fs.readdirSync(home.path('.skillyard/backups'))).toHaveLength(1);
  });

  test("is still reported after a teammate's eject hides it", async () => {
    const { project, home, clone } = await createSandboxWithKitAndKiro();
    const teammate = clone();
    await teammate.ok('install');
    teammate.write({ [`.claude/${KIT_SCRIPT_PATH}`]: 'My edit.' });
    await project.ok('eject', 'deploy');
    commitAll(project);
    teammate.git('pull', '-q');
    expect((await teammate.ok('install')).stderr).toContain(
      'Agents get "deploy" from .agents/skills/deploy',
    );
    expect(readBackups(home)).toContain('My edit.');
  });
});

test.each([
  ['an ejected skill that undo reverts', [['eject', 'deploy']], [['undo'], ['remove', 'kit']]],
  ['an installed skill', [], [['remove', 'kit', '--force']]],
])('a repository in %s is backed up', async (_, setupCommands, removalCommands) => {
  const { project, home } = await createSandboxWithKitAndKiro();
  for (const args of setupCommands) await project.ok(...args);
  const nestedRepository = project.at('.agents/skills/deploy');
  nestedRepository.git('init', '-q');
  nestedRepository.git('commit', '-q', '--allow-empty', '-m', 'My history');
  for (const args of removalCommands) await project.ok(...args);
  expect(readBackups(home)).toContain('My history');
});

test('an ejected skill that was renamed manually is merged by its new name, and no other is', async () => {
  const { project, registry } = await createSandboxWithKitAndKiro();
  await project.ok('eject', 'deploy');
  commitAll(project);
  project.git('mv', '.agents/skills/deploy', '.agents/skills/ship');
  const path = '.agents/skills/ship/SKILL.md';
  project.write({
    [path]: project.read(path).replace('name: deploy', 'name: ship'),
    '.agents/skills/mine/SKILL.md': buildSkillMarkdown(
      'mine',
      'Something else, written by hand in other words.',
    ),
  });
  registry.publish('kit', '1.1.0', {
    'skills/deploy/SKILL.md': buildSkillMarkdown('deploy', 'Ship twice.'),
  });
  await project.ok('update', '--yes');

  expect((await project.fails('unknown-skill', 'eject', 'deploy', '--merge')).stderr).toContain(
    'its new name',
  );
  await project.fails('unknown-skill', 'eject', 'mine', '--merge');
  await project.ok('eject', 'ship', '--merge');
  expect(project.read(path)).toMatch(/name: ship\n.*Ship twice\./s);
  expect(project.readJson('skillyard.json').ejected).toEqual({
    ship: expect.objectContaining({ skill: 'deploy', version: '1.1.0' }),
  });
});

describe('private content', () => {
  test.each([false, true])(
    'is excluded from the project and its package (unmanaged ignore file: %s)',
    async (hasUserIgnoreFile) => {
      const { project, home } = await createSandboxWithKitAndKiro();
      home.write({
        '.claude/skills/deploy/SKILL.md': buildSkillMarkdown('deploy', 'Personal.'),
        'elsewhere/SKILL.md': buildSkillMarkdown('linked', 'Personal.'),
      });
      project.write({
        'package.json': '{"name":"app","version":"1.0.0"}',
        '.agents/skills/linked': { link: home.path('elsewhere') },
      });
      if (hasUserIgnoreFile) {
        project.remove('.kiro/.gitignore');
        project.write({ '.kiro/.gitignore': '*.log\n' });
      }
      expect(getDiagnosticCodes(await project.json('install'))).toEqual([
        'not-copied',
        'not-copied',
      ]);
      expect(project.readVisibleSkills('.kiro/skills')).toEqual({
        deploy: buildSkillMarkdown('deploy', 'Ship.'),
        review: buildSkillMarkdown('review', 'Read.'),
      });
      expect((await project.json('why', 'deploy')).agents.kiro.loads).toMatchObject([
        { origin: 'kit' },
      ]);
      const packOutput = execFileSync('npm', ['pack', '--dry-run', '--json', '--offline'], {
        cwd: project.root,
        env: project.env,
        encoding: 'utf8',
      });
      expect(packOutput).toContain('skillyard.lock');
      expect(packOutput).not.toMatch(/skills\/|\.skillyard/);
    },
  );

  test('keeps its mode in a copy and in a backup, and is not copied through a symlink', async () => {
    const { project, home } = await createSandboxWithKitAndKiro();
    const secret = { data: 'Secret.', mode: 0o600 };
    project.write({
      ...UNMANAGED_SKILL,
      'vault/key': 'Vault.',
      '.agents/skills/mine/token': secret,
      '.agents/skills/mine/inner/notes': 'Inner.',
      '.agents/skills/mine/vault': { link: '../../../vault' },
      '.claude/skills/deploy/token': secret,
      '.claude/skills/deploy/vault': { link: project.path('vault') },
    });
    for (const directory of ['vault', '.agents/skills/mine/inner'])
      fs.chmodSync(project.path(directory), 0o700);
    await project.ok('install');
    const copiedPaths = ['mine/token', 'deploy/token', 'mine/inner', 'mine/inner/notes'];
    expect(copiedPaths.map((path) => getFileMode(project.path(`.kiro/skills/${path}`)))).toEqual([
      0o600, 0o600, 0o700, 0o600,
    ]);
    expect(JSON.stringify(readFileTree(project.path('.kiro')))).not.toContain('Vault.');

    const [backup] = (await project.json('install', '--force')).backups;
    expect([getFileMode(backup), getFileMode(`${backup}/skills/deploy/token`)]).toEqual([
      0o700, 0o600,
    ]);
    expect(readBackups(home)).not.toContain('Vault.');
  });
});

test("a directory's private file stays private when it is copied again from the cache", async () => {
  const { project } = await createSandboxWithKitAndKiro();
  project.write({
    'vendor/skills/mine/SKILL.md': buildSkillMarkdown('mine'),
    'vendor/skills/mine/key.txt': { data: 'hush', mode: 0o600 },
  });
  await project.ok('add', './vendor');
  await project.ok('resolve', 'mine', '--from', 'vendor', '--as', 'ours');
  for (const agent of ['.claude', '.kiro'])
    expect(getFileMode(project.path(`${agent}/skills/ours/key.txt`))).toBe(0o600);
});

import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { expect, test } from 'vitest';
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

const COPY_PATH = '.skillyard/copies/kit@1.0.0';
const readScripts = (directory) =>
  ['.claude', '.kiro'].map((agent) => directory.read(`${agent}/${KIT_SCRIPT_PATH}`));

function forgeFile(directory) {
  directory.write({ [`${COPY_PATH}/${KIT_SCRIPT_PATH}`]: 'forged' });
}

function forgeFileAndIndex(directory) {
  forgeFile(directory);
  const index = directory.readJson(`${COPY_PATH}.json`);
  index.files.find(([path]) => path === KIT_SCRIPT_PATH)[1] =
    `sha256-${createHash('sha256').update('forged').digest('base64')}`;
  directory.write({ [`${COPY_PATH}.json`]: JSON.stringify(index) });
}

function forgeLink(directory) {
  directory.write({
    '.skillyard/other/SKILL.md': buildSkillMarkdown('deploy'),
    '.skillyard/other/scripts/go.sh': 'forged',
  });
  directory.remove('.skillyard/generation-1/deploy');
  directory.write({ '.skillyard/generation-1/deploy': { link: '../other' } });
}

test.each([
  ['one altered file', forgeFile, [`${COPY_PATH}/${KIT_SCRIPT_PATH}`]],
  [
    'a file with its index',
    forgeFileAndIndex,
    [`${COPY_PATH}/${KIT_SCRIPT_PATH}`, `${COPY_PATH}.json`],
  ],
  ['an entire store', forgeFileAndIndex, ['.skillyard']],
  [
    'a link to another directory',
    forgeLink,
    ['.skillyard/generation-1/deploy', '.skillyard/other'],
  ],
])('%s that git tracks fails check, and install follows the lockfile', async (_, forge, paths) => {
  const { project, clone } = await createSandboxWithKitAndKiro();
  const teammate = clone();
  await teammate.ok('install');
  forge(project);
  project.git('add', '-f', ...paths);
  const freshClone = clone();
  teammate.git('pull', '-q');
  for (const checkout of [project, teammate, freshClone]) {
    expect(await getFailedCheckCodes(checkout)).toContain('placements-in-git');
    expect(getDiagnosticCodes(await checkout.json('install', '--frozen'))).toContain(
      'placements-in-git',
    );
    expect(readScripts(checkout)).toEqual(['honest', 'honest']);
  }
});

test('a pulled file is not treated as an edit after it is untracked', async () => {
  const { project, clone } = await createSandboxWithKitAndKiro();
  const teammate = clone();
  await teammate.ok('install');
  forgeFile(project);
  project.git('add', '-f', `${COPY_PATH}/${KIT_SCRIPT_PATH}`);
  commitAll(project);
  teammate.git('pull', '-q');
  teammate.git('rm', '-qr', '--cached', '.skillyard');
  await teammate.ok('install', '--frozen');
  expect(readScripts(teammate)).toEqual(['honest', 'honest']);
});

async function createUnpackedProject() {
  const { project, base } = await createSandboxWithKitAndKiro();
  forgeFile(project);
  project.remove('.git');
  execFileSync('cp', ['-a', project.root, `${base}/unpacked`]);
  return openTestDirectory(`${base}/unpacked`, project.env);
}

test('an altered file from an archive is retained only by ejecting it', async () => {
  const unpackedProject = await createUnpackedProject();
  await unpackedProject.ok('eject', 'deploy');
  await unpackedProject.ok('install');
  expect(readScripts(unpackedProject)).toEqual(['forged', 'forged']);
});

test('no command accepts an altered file from an archive', async () => {
  const unpackedProject = await createUnpackedProject();
  await unpackedProject.ok('list');
  for (const args of [['disable', 'review'], ['update'], ['install'], ['install', '--frozen']]) {
    const { stderr } = await unpackedProject.fails('edited-skill', ...args);
    expect(stderr).toContain(`${COPY_PATH}/${KIT_SCRIPT_PATH}`);
    expect(stderr).toContain('skillyard install --force');
  }
  expect(readScripts(unpackedProject)).toEqual(['forged', 'honest']);
  await unpackedProject.ok('install', '--frozen', '--force');
  expect(readScripts(unpackedProject)).toEqual(['honest', 'honest']);
});

test('without git, a forged index fails check, and no other command marks it as trusted', async () => {
  const { project } = await createSandboxWithKitAndKiro();
  project.remove('.git');
  forgeFileAndIndex(project);
  await project.ok('disable', 'review');
  expect(await getFailedCheckCodes(project)).toEqual(['not-installed']);
  const { backups } = await project.json('install', '--frozen');
  expect(readScripts(project)).toEqual(['honest', 'honest']);
  expect(fs.readFileSync(`${backups[0]}/${KIT_SCRIPT_PATH}`, 'utf8')).toBe('forged');
  await project.ok('check');
});

test("an altered state file is not trusted for a skill's description or pin", async () => {
  const { project } = await createSandboxWithKitAndKiro();
  const STATE_PATH = '.skillyard/current/.state.json';
  const state = project.readJson(STATE_PATH);
  state.extensions[0].skills[0].description = 'Forged.';
  project.write({ [STATE_PATH]: JSON.stringify(state) });
  expect((await project.ok('list')).stdout).not.toContain('Forged.');
  await project.ok('install', '--frozen');
  expect(project.read(STATE_PATH)).not.toContain('Forged.');
});

function listFilesRecursively(directory) {
  return execFileSync('find', [directory, '-type', 'f'], { encoding: 'utf8' }).trim().split('\n');
}

test.each([
  ['an installed file', [`${COPY_PATH}/${KIT_SCRIPT_PATH}`]],
  ['a SKILL.md', [`${COPY_PATH}/skills/deploy/SKILL.md`]],
  ['an index', [`${COPY_PATH}.json`]],
  ['the installed files and their index', [COPY_PATH, `${COPY_PATH}.json`]],
  ['an agent copy with its marker', ['.kiro/skills/deploy']],
  ['everything', ['.skillyard', '.kiro/skills']],
])('%s, truncated by a system crash, is restored', async (_, paths) => {
  const { project } = await createSandboxWithKitAndKiro();
  const before = [project.readVisibleSkills(), project.readVisibleSkills('.kiro/skills')];
  for (const file of paths.flatMap((path) => listFilesRecursively(project.path(path))))
    fs.truncateSync(file);
  expect((await project.json('install', '--offline')).changed).toBe(true);
  expect([project.readVisibleSkills(), project.readVisibleSkills('.kiro/skills')]).toEqual(before);
  expect(readScripts(project)).toEqual(['honest', 'honest']);
  expect(getDiagnosticCodes(await project.json('list'))).toEqual([]);
  expect(getGitStatus(project)).toBe('');
});

test('list reports a dereferenced symlink that an edit has made another edition of its skill', async () => {
  const { project, base } = await createSandboxWithKitAndKiro();
  await project.ok('eject', 'deploy');
  execFileSync('cp', ['-rL', project.root, `${base}/copy`]);
  const copy = openTestDirectory(`${base}/copy`, project.env);
  copy.write({ '.claude/skills/deploy/notes.md': 'For one agent.' });
  await copy.ok('install');
  expect((await copy.json('list')).skills[0]).toMatchObject({
    origin: '.agents/skills/deploy',
    editions: ['.claude/skills/deploy'],
  });
  expect((await copy.ok('list')).stdout).toContain('differs in .claude/skills/deploy');
});

test('in a project that was copied with its symlinks dereferenced, managed skills remain managed', async () => {
  const { project, base, registry } = await createSandboxWithKitAndKiro();
  project.write({ '.agents/skills/mine/SKILL.md': buildSkillMarkdown('mine') });
  await project.ok('install');
  commitAll(project);
  execFileSync('cp', ['-rL', project.root, `${base}/copy`]);
  const copy = openTestDirectory(`${base}/copy`, project.env);
  copy.write({ '.claude/skills/review/SKILL.md': buildSkillMarkdown('review', 'My edit.') });
  const { skills } = await copy.json('list');
  expect(skills.map(({ origin }) => origin)).toEqual([
    'kit',
    '.agents/skills/mine',
    '.claude/skills/review',
  ]);

  registry.publish('kit', '1.1.0', {
    'skills/deploy/SKILL.md': buildSkillMarkdown('deploy', 'New.'),
  });
  await copy.ok('update');
  for (const agent of ['.agents', '.claude', '.kiro']) {
    expect(copy.readVisibleSkills(`${agent}/skills`)).toEqual({
      deploy: buildSkillMarkdown('deploy', 'New.'),
      mine: buildSkillMarkdown('mine'),
      review: buildSkillMarkdown('review', 'My edit.'),
    });
  }
  expect(getGitStatus(copy)).toBe(' M skillyard.lock\n?? .claude/skills/review/SKILL.md\n');
});

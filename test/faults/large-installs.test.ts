// Installs that are large enough to be written on two threads.
import * as fs from 'node:fs';
import { expect, test } from 'vitest';
import { buildSkillMarkdown } from '../support/archive.ts';
import { createSandbox } from '../support/sandbox.ts';
import { getCommandError } from '../support/upstream.ts';
import { killAtStep, readLoadedSkills, runWithFault } from './harness.ts';

const KITS = Array.from({ length: 40 }, (_, index) => `kit-${index}`);
const CACHE = '.skillyard/plugins/cache/_';

/** Publishes `KITS` at `version`, and returns the skills that an agent is expected to load. */
function publishKits(registry, version) {
  const expected = {};
  for (const kit of KITS) {
    const files = {};
    for (let index = 0; index < 12; index++) {
      const name = `${kit}-${index}`;
      const [text, guide] = [buildSkillMarkdown(name, version), `${name} ${version}`];
      expected[name] = { 'SKILL.md': text, references: '/', 'references/guide.md': guide };
      files[`skills/${name}/SKILL.md`] = text;
      files[`skills/${name}/references/guide.md`] = guide;
    }
    registry.publish(kit, version, files);
  }
  return expected;
}

async function createKitsFixture() {
  const fixture = await createSandbox();
  const expected = publishKits(fixture.registry, '1.0.0');
  await fixture.project.ok('add', ...KITS);
  return { ...fixture, expected };
}

const readClaudeSkills = (project) => readLoadedSkills(project.path('.claude/skills'));

test('an add and a restore install every file, and the next install is a no-op', async () => {
  const { project, clone, expected } = await createKitsFixture();
  const teammate = clone();
  await teammate.ok('install', '--frozen', '--offline');
  for (const directory of [project, teammate]) {
    expect(readClaudeSkills(directory)).toEqual(expected);
    expect((await directory.json('install')).changed).toBe(false);
    expect(directory.git('status', '--porcelain')).toBe('');
  }
});

test('a restore rewrites the same files as an add, whichever thread writes them', async () => {
  const { project, registry, clone } = await createSandbox();
  for (const kit of KITS) {
    const names = Array.from({ length: 40 }, (_, index) => `${kit}-${index}`);
    const formatSkill = (name) => `\ufeff${buildSkillMarkdown(name, 'Read ../../docs/policy.md')}`;
    const skills = names.map((name) => [`skills/${name}/SKILL.md`, formatSkill(name)]);
    registry.publish(kit, '1.0.0', { 'docs/policy.md': kit, ...Object.fromEntries(skills) });
  }
  await project.ok('add', ...KITS);
  const teammate = clone();
  await teammate.ok('install', '--offline');
  const installedSkills = readClaudeSkills(teammate);
  expect(installedSkills).toEqual(readClaudeSkills(project));
  expect(Object.keys(installedSkills)).toHaveLength(1600);
  for (const [name, files] of Object.entries(installedSkills))
    expect(files['SKILL.md']).toBe(buildSkillMarkdown(name, 'Read _shared/docs/policy.md'));
  await teammate.ok('check');
});

test('a corrupt file in the cache is never installed, whichever thread reads it', async () => {
  const { home, clone, expected } = await createKitsFixture();
  const corruptPaths = KITS.map(
    (kit) => `${CACHE}/${kit}/1.0.0/skills/${kit}-7/references/guide.md`,
  );
  for (const path of corruptPaths)
    home.write({ [path]: home.read(path).replace('1.0.0', '6.6.6') });
  const teammate = clone();
  expect((await getCommandError(teammate, 'install', '--offline')).code).toBe('cache-damaged');
  expect(fs.readdirSync(teammate.root).sort()).toEqual([
    '.git',
    'skillyard.json',
    'skillyard.lock',
  ]);
  await teammate.ok('install');
  expect(readClaudeSkills(teammate)).toEqual(expected);
  for (const path of corruptPaths) expect(home.read(path)).toContain('1.0.0');
});

test('a kill or a full disk while both threads write leaves the old skills, and the next run recovers', async () => {
  const { project, registry, expected } = await createKitsFixture();
  const updatedSkills = publishKits(registry, '1.1.0');
  await killAtStep(project, '^rename .*plugins/cache', ['update'], 20);
  expect(readClaudeSkills(project)).toEqual(expected);
  await killAtStep(project, '^mkdir .*copies/[^/]*$', ['update'], 30);
  expect(readClaudeSkills(project)).toEqual(expected);

  const injectedFault = {
    action: 'ENOSPC',
    match: '^mkdir .*copies/[^/]*$',
    at: 30,
    isPersistent: true,
  };
  const { stdout } = await runWithFault(project, injectedFault, ['update', '--json']);
  expect(JSON.parse(stdout).error.code).toBe('disk-full');
  expect(readClaudeSkills(project)).toEqual(expected);
  expect(fs.readdirSync(project.path('.skillyard/copies')).join()).not.toContain('1.1.0');

  await project.ok('update');
  expect(readClaudeSkills(project)).toEqual(updatedSkills);
  await project.ok('check');
});

// A dry run lists exactly the paths that the real run changes outside Skillyard's stores.
import * as fs from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { buildSkillFiles } from './support/archive.ts';
import { createSandbox } from './support/sandbox.ts';

const STORE_PATTERN =
  /^project\/(?:.*\/)?\.skillyard\/|^home\/\.skillyard\/(?!skillyard\.)|^home\/\.npm\//;

/** Maps each file and symlink under `base`, outside the stores, to its content. */
function readFiles(base, directory = base) {
  return fs.readdirSync(directory, { withFileTypes: true }).flatMap((entry) => {
    const path = join(directory, entry.name);
    if (STORE_PATTERN.test(relative(base, path))) return [];
    if (entry.isDirectory()) return readFiles(base, path);
    const content = entry.isSymbolicLink()
      ? `link ${fs.readlinkSync(path)}`
      : `file ${fs.readFileSync(path, 'latin1')}`;
    return [[relative(base, path), content]];
  });
}

/** Runs a command as a dry run and then for real. Returns the listed paths, relative to `base`. */
async function expectAccurateDryRun({ base, project }, ...args) {
  const before = new Map(readFiles(base));
  const { operations } = await project.json(...args, '--dry-run');
  expect(new Map(readFiles(base))).toEqual(before);
  expect(await project.json(...args)).not.toHaveProperty('operations');
  const after = new Map(readFiles(base));

  const listedPaths = operations.map(({ path }) => relative(base, path));
  const changedPaths = [...new Set([...before.keys(), ...after.keys()])]
    .filter((path) => before.get(path) !== after.get(path))
    .map(
      (path) => listedPaths.find((listedPath) => `${path}/`.startsWith(`${listedPath}/`)) ?? path,
    );
  expect(listedPaths.toSorted()).toEqual([...new Set(changedPaths)].sort());
  for (const { type, path } of operations) {
    const stats = fs.lstatSync(path, { throwIfNoEntry: false });
    expect(stats === undefined, path).toBe(type === 'remove');
    if (type === 'link') expect(stats.isSymbolicLink(), path).toBe(true);
  }
  return listedPaths;
}

async function createKitFixture(projectFiles = {}, kitFiles = {}) {
  const fixture = await createSandbox();
  const publishVersion = (version) =>
    fixture.registry.publish('kit', version, {
      ...buildSkillFiles({ a: version, b: version }),
      ...kitFiles,
    });
  publishVersion('1.0.0');
  fixture.project.write(projectFiles);
  return { ...fixture, publishVersion };
}

const TOOL_FILES = {
  '.kiro/settings.json': '{}\n',
  '.gemini/.keep': '',
  '.prettierignore': 'dist\n',
};
const OWN_PRETTIER_CONFIG = { 'skills/a/.prettierrc': '{}\n' };

test('linked: add, update, disable, eject, undo and remove', async () => {
  const fixture = await createKitFixture(TOOL_FILES, OWN_PRETTIER_CONFIG);
  expect(await expectAccurateDryRun(fixture, 'add', 'kit')).toEqual(
    expect.arrayContaining(
      [
        'skillyard.lock',
        '.claude/skills/a',
        '.kiro/skills/a',
        '.claude/.gitignore',
        '.geminiignore',
        '.prettierignore',
      ].map((path) => `project/${path}`),
    ),
  );
  expect(fixture.project.read('.prettierignore')).toContain('/.kiro/skills/\n/.skillyard/\n');
  expect(await expectAccurateDryRun(fixture, 'install')).toEqual([]);
  fixture.publishVersion('1.1.0');
  for (const args of [['update'], ['disable', 'b'], ['eject', 'a'], ['undo'], ['remove', 'kit']])
    expect(await expectAccurateDryRun(fixture, ...args)).not.toEqual([]);
});

test('a run without other changes lists the ignore file that it repairs', async () => {
  const fixture = await createKitFixture();
  await fixture.project.ok('add', 'kit');
  fixture.project.remove('.claude/.gitignore');
  expect(await expectAccurateDryRun(fixture, 'install')).toEqual(['project/.claude/.gitignore']);
});

test('vendored: vendor, update and vendor --off', async () => {
  const fixture = await createKitFixture(TOOL_FILES, OWN_PRETTIER_CONFIG);
  await fixture.project.ok('add', 'kit');
  expect(await expectAccurateDryRun(fixture, 'vendor', '--yes')).toContain(
    'project/.agents/skills/a',
  );
  expect(await expectAccurateDryRun(fixture, 'install')).toEqual([]);
  fixture.publishVersion('1.1.0');
  expect(await expectAccurateDryRun(fixture, 'update')).toContain('project/.agents/skills/b');
  expect(await expectAccurateDryRun(fixture, 'vendor', '--off')).toContain(
    'project/skillyard.json',
  );
});

test("--local: git's exclude file and the npm exclusion", async () => {
  const fixture = await createKitFixture({
    'package.json': '{ "name": "app", "version": "1.0.0" }',
  });
  expect(await expectAccurateDryRun(fixture, 'add', 'kit', '--local')).toEqual(
    expect.arrayContaining(['project/.git/info/exclude', 'project/.gitignore']),
  );
  expect(await expectAccurateDryRun(fixture, 'remove', 'kit', '--local')).toContain(
    'project/.git/info/exclude',
  );
});

test('global: add and remove', async () => {
  const fixture = await createKitFixture();
  for (const command of ['add', 'remove'])
    expect(await expectAccurateDryRun(fixture, command, 'kit', '-g')).toContain(
      'home/.claude/skills/a',
    );
});

test("Codex's config, for a skill that is disabled there", async () => {
  const fixture = await createKitFixture();
  await fixture.project.ok('add', 'kit');
  const path = fs.realpathSync(fixture.project.path('.agents/skills/a/SKILL.md'));
  fixture.home.write({
    '.codex/config.toml': `[[skills.config]]\npath = "${path}"\nenabled = false\n`,
  });
  fixture.publishVersion('1.1.0');
  expect(await expectAccurateDryRun(fixture, 'update')).toContain('home/.codex/config.toml');
});

test('setup and setup --off, with a hook that must be wrapped', async () => {
  const fixture = await createKitFixture({
    '.git/hooks/post-merge': { data: '#!/usr/bin/env node\n', mode: 0o755 },
  });
  expect(await expectAccurateDryRun(fixture, 'setup')).toContain(
    'project/.git/hooks.before-skillyard/post-merge',
  );
  expect(await expectAccurateDryRun(fixture, 'setup', '--off')).toContain(
    'project/.git/hooks/post-merge',
  );
});

test('the CLI names the files and counts the links', async () => {
  const { project } = await createKitFixture();
  const { stdout } = await project.ok('add', 'kit', '--dry-run');
  expect(stdout).toMatch(
    /^Would write skillyard\.json, skillyard\.lock, .*\.claude\/\.gitignore.*\nWould create 4 links\.\nDry run/m,
  );
});

import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { buildNpmTarball, buildSkillFiles } from './support/archive.ts';
import {
  cliPath,
  createSandbox,
  createTempDirectory,
  repositoryRoot,
  runProgram,
  writeFiles,
} from './support/sandbox.ts';

const extensionDirectory = join(repositoryRoot, 'packages/skill');
const skillDirectory = join(extensionDirectory, 'skills/skillyard');

test('install-skill installs the skill globally, without a registry request or a project change', async () => {
  const { project, home, registry } = await createSandbox();
  await project.ok('install-skill', '--dry-run');
  expect(home.exists('.skillyard/bundled')).toBe(false);
  await project.ok('install-skill');
  expect(home.readVisibleSkills()).toEqual({
    skillyard: readFileSync(join(skillDirectory, 'SKILL.md'), 'utf8'),
  });
  expect((await project.json('install-skill')).changed).toBe(false);
  expect(project.git('status', '--short')).toBe('');
  expect(registry.requests).toEqual([]);
});

test('another release replaces the skill, which stays installable after that release is deleted', async () => {
  const { project, home } = await createSandbox();
  await project.ok('install-skill');
  const release = project.at(createTempDirectory());
  cpSync(dirname(cliPath), release.path('dist'), { recursive: true });
  const manifest = JSON.parse(readFileSync(join(extensionDirectory, 'package.json'), 'utf8'));
  writeFiles(release.root, {
    'dist/skill.tgz': buildNpmTarball(manifest, buildSkillFiles({ skillyard: 'Newer.' })),
  });
  const args = [release.path(`dist/${basename(cliPath)}`), 'install-skill'];
  const { code, stderr } = await runProgram(process.execPath, args, {
    cwd: project.root,
    env: project.env,
  });
  expect(code, stderr).toBe(0);
  release.remove('dist');
  for (const path of ['.skillyard/global', '.skillyard/plugins']) home.remove(path);
  await project.ok('install', '-g');
  expect(home.readVisibleSkills().skillyard).toContain('Newer.');
});

test('the skill passes the strict lint', async () => {
  const { project } = await createSandbox();
  expect(await project.json('lint', extensionDirectory, '--strict')).toMatchObject({
    skills: 1,
    diagnostics: [],
  });
});

test('every command and flag that the skill mentions exists', async () => {
  const { project } = await createSandbox();
  const text = readdirSync(skillDirectory, { recursive: true })
    .filter((path) => path.endsWith('.md'))
    .map((path) => readFileSync(join(skillDirectory, path), 'utf8'))
    .join('\n');
  const extractFlags = (sourceText) => sourceText.match(/(?<![\w-])--[a-z][\w-]*/g) ?? [];
  const { stdout } = await project.ok('--help');
  const commands = stdout.match(/(?<=^ {2})[a-z-]+(?= \[options\])/gm);
  const invocations = [...text.matchAll(/(?<=^|`)skillyard ([a-z-]+)([^`\n]*)/gm)];
  expect(invocations.length).toBeGreaterThan(20);
  const flagsByCommand = new Map();
  for (const [invocation, name, argumentText] of invocations) {
    expect(commands, invocation).toContain(name);
    if (!flagsByCommand.has(name)) {
      const help = (await project.ok(name, '--help')).stdout;
      flagsByCommand.set(name, help.match(/(?<=^ {2}(?:-\w, )?)--[\w-]+/gm));
    }
    for (const flag of extractFlags(argumentText))
      expect(flagsByCommand.get(name), invocation).toContain(flag);
  }
  for (const flag of extractFlags(text))
    expect([...flagsByCommand.values()].flat()).toContain(flag);
});

// Running a skill's scripts from agent directories, and the files that this generates.
import * as fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { buildSkillFiles, buildSkillMarkdown } from './support/archive.ts';
import { commitAll, getDiagnosticCodes, getGitStatus } from './support/kit.ts';
import { createSandbox, runProgram } from './support/sandbox.ts';

const MAIN_CHECK_SCRIPT = `import { fileURLToPath } from 'node:url';
if (process.argv[1] === fileURLToPath(import.meta.url)) console.log('ran');`;

async function runScriptPerAgent(directory, script) {
  const outputs = ['.claude', '.agents'].map(async (agent) => {
    const path = directory.path(`${agent}/skills/${script}`);
    return (await runProgram(process.execPath, [path], { env: directory.env })).stdout.trim();
  });
  return Promise.all(outputs);
}

describe('a script that checks whether it is the main module runs', () => {
  async function createKitFixture(...flags) {
    const fixture = await createSandbox();
    fixture.registry.publish('kit', '1.0.0', {
      ...buildSkillFiles({ a: 'Run tools/go.mjs.', plain: 'Read.' }),
      'skills/a/tools/go.mjs': MAIN_CHECK_SCRIPT,
    });
    fixture.project.write({ 'package.json': '{}' });
    await fixture.project.ok('add', 'kit', ...flags);
    return fixture;
  }

  test('in a project and in a clone, while other skills stay symlinks', async () => {
    const { project, clone } = await createKitFixture();
    const teammate = clone();
    await teammate.ok('install', '--frozen');
    for (const directory of [project, teammate]) {
      expect(await runScriptPerAgent(directory, 'a/tools/go.mjs')).toEqual(['ran', 'ran']);
      expect(fs.lstatSync(directory.path('.claude/skills/plain')).isSymbolicLink()).toBe(true);
      expect(getGitStatus(directory)).toBe('');
      expect((await directory.json('install')).changed).toBe(false);
      await directory.ok('check');
    }
  });

  test('in the home directory', async () => {
    const { home } = await createKitFixture('-g');
    expect(await runScriptPerAgent(home, 'a/tools/go.mjs')).toEqual(['ran', 'ran']);
  });

  test.each([false, true])('after eject (edited in a copy: %s)', async (isEdited) => {
    const { project } = await createKitFixture();
    commitAll(project);
    if (isEdited) project.write({ '.claude/skills/a/notes.md': 'Mine.' });
    await project.ok('eject', 'a');
    expect(await runScriptPerAgent(project, 'a/tools/go.mjs')).toEqual(['ran', 'ran']);
    const notes = isEdited ? ['notes.md'] : [];
    expect(fs.readdirSync(project.path('.agents/skills/a'))).toEqual([
      'SKILL.md',
      ...notes,
      'tools',
    ]);
    expect(getGitStatus(project)).not.toContain('.claude');
  });

  test('in the home directory after eject, and every agent still has the ejected skills', async () => {
    const { home } = await createKitFixture('-g');
    home.write({ '.kiro/settings.json': '{}' });
    for (const name of ['a', 'plain']) await home.ok('eject', '-g', name);
    expect(await runScriptPerAgent(home, 'a/tools/go.mjs')).toEqual(['ran', 'ran']);
    for (const agent of ['.agents', '.claude', '.kiro'])
      expect(Object.keys(home.readVisibleSkills(`${agent}/skills`))).toEqual(['a', 'plain']);
    expect((await home.json('install', '-g')).changed).toBe(false);
  });

  test('in an unmanaged skill', async () => {
    const { project } = await createSandbox();
    project.write({
      '.claude/skills/a/SKILL.md': buildSkillMarkdown('a'),
      '.claude/skills/a/scripts/go.mjs': MAIN_CHECK_SCRIPT,
    });
    await project.ok('install');
    expect(await runScriptPerAgent(project, 'a/scripts/go.mjs')).toEqual(['ran', 'ran']);
  });
});

describe.each(['.claude', '.kiro'])('the output of a package install in a skill in %s', (agent) => {
  const GENERATED_FILES = {
    'node_modules/dep/index.js': 'dep',
    'node_modules/.bin/dep': { link: '../dep/index.js' },
    'package-lock.json': '{}',
    'scripts/__pycache__/go.pyc': 'x',
  };

  async function createGeneratedFilesFixture() {
    const fixture = await createSandbox();
    const { project, registry } = fixture;
    const files = { ...buildSkillFiles({ a: 'One.', b: 'One.' }), 'skills/a/scripts/go.py': 'x' };
    registry.publish('kit', '1.0.0', files);
    project.write({ '.kiro/settings.json': '{}' });
    await project.ok('add', 'kit');
    project.at(`${agent}/skills/a`).write(GENERATED_FILES);
    return { ...fixture, files };
  }

  test('does not count as an edit', async () => {
    const { project } = await createGeneratedFilesFixture();
    await project.ok('check');
    expect(await project.json('install')).toMatchObject({ changed: false, diagnostics: [] });
  });

  test.each(['a', 'b'])('is preserved by an update of %s', async (name) => {
    const { project, registry, files } = await createGeneratedFilesFixture();
    registry.publish('kit', '1.1.0', { ...files, ...buildSkillFiles({ [name]: 'Two.' }) });
    await project.ok('update');
    expect(project.readVisibleSkills(`${agent}/skills`)[name]).toContain('Two.');
    expect(project.read(`${agent}/skills/a/node_modules/.bin/dep`)).toBe('dep');
    expect(project.exists(`${agent}/skills/a/package-lock.json`)).toBe(true);
    await project.ok('check');
  });

  test('is preserved by a rename', async () => {
    const { project } = await createGeneratedFilesFixture();
    expect(
      getDiagnosticCodes(await project.json('resolve', 'a', '--from', 'kit', '--as', 'c')),
    ).toEqual([]);
    expect(project.read(`${agent}/skills/c/node_modules/.bin/dep`)).toBe('dep');
  });

  test('is reported when it is removed with its skill', async () => {
    const { project } = await createGeneratedFilesFixture();
    const report = await project.json('remove', 'kit');
    expect(getDiagnosticCodes(report)).toEqual(['generated-dropped', 'generated-dropped']);
  });
});

test('add reports the packages that a script imports, for each directory that it runs from', async () => {
  const { project, registry } = await createSandbox();
  registry.publish('kit', '1.0.0', {
    ...buildSkillFiles({ a: 'Run.' }),
    'skills/a/scripts/go.ts': `import fs from 'fs';\nimport type { A } from 'types';\nimport { B } from "pdf-lib";`,
  });
  project.write({ '.kiro/settings.json': '{}' });
  const { diagnostics } = await project.json('add', 'kit');
  expect(diagnostics).toMatchObject(
    ['.agents', '.kiro'].map((agent) => ({
      code: 'needs-packages',
      message: expect.stringMatching(/npm install --no-save --prefix \. pdf-lib$/),
      path: project.path(`${agent}/skills/a`),
    })),
  );
});

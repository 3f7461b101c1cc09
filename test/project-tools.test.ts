// How a project's other tools treat installed skills.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { buildSkillFiles } from './support/archive.ts';
import { commitAll, getGitStatus } from './support/kit.ts';
import { buildPluginFiles, buildSubagentFiles } from './support/plugin.ts';
import { createSandbox, repositoryRoot, runProgram } from './support/sandbox.ts';

/**
 * The `node_modules` directory that contains Prettier and ESLint. `.ci/run` sets it, and installs
 * ripgrep.
 */
const TOOLS_DIRECTORY = process.env.SKILLYARD_TEST_TOOLS;

async function createKitFixture(files = {}) {
  const fixture = await createSandbox();
  fixture.registry.publish('kit', '1.0.0', {
    ...buildSkillFiles({ a: '* Untidy   text.' }),
    'skills/a/references/r.md': 'A needle.',
    'skills/a/data.json': '{"a":   1}',
    'skills/a/scripts/go.js': 'var   unused = 1',
    'skills/a/scripts/go.test.js': 'throw new Error()',
  });
  fixture.project.write({ '.kiro/settings.json': '{}\n', 'package.json': '{}\n', ...files });
  commitAll(fixture.project);
  return { ...fixture, report: await fixture.project.json('add', 'kit') };
}

const runTool = ({ root, env }, program, ...args) => runProgram(program, args, { cwd: root, env });

/** Returns the configuration line that `add` suggested for `tool`. */
const getSuggestedConfig = ({ notes }, tool) =>
  notes.find((note) => note.startsWith(tool)).replace(/.*config: /, '');

describe('.geminiignore', () => {
  const USER_IGNORE_TEXT = '\ufeffsecrets/\r\n';

  test.each(['project', 'home'])(
    'is created only if the %s has Gemini CLI, and is removed with the last skill',
    async (owner) => {
      const fixture = await createKitFixture();
      const { project } = fixture;
      expect(getGitStatus(project)).toBe('?? skillyard.json\n?? skillyard.lock\n');
      fixture[owner].write({ '.gemini/.keep': '' });
      await project.ok('install', '--frozen');
      expect(project.read('.geminiignore')).toContain('!/.skillyard/copies/**\n');
      expect(getGitStatus(project)).toContain('?? .geminiignore\n');
      await project.ok('remove', 'kit');
      expect(fs.readdirSync(project.root)).not.toContain('.geminiignore');
    },
  );

  test('that is committed is unchanged for a teammate without Gemini CLI', async () => {
    const { project, home, clone } = await createKitFixture();
    home.write({ '.gemini/.keep': '' });
    await project.ok('install');
    const teammate = clone({ newUser: true });
    await teammate.ok('install');
    expect(getGitStatus(teammate)).toBe('');
  });

  test('that already exists receives the managed block once, and remove deletes only that block', async () => {
    const { project, report } = await createKitFixture({ '.geminiignore': USER_IGNORE_TEXT });
    expect(report.notes.join()).toContain('.geminiignore');
    const text = project.read('.geminiignore');
    expect(text).toMatch(/^\ufeff# begin skillyard.*\r\n# end skillyard\r\nsecrets\/\r\n$/s);
    await project.ok('install');
    expect(project.read('.geminiignore')).toBe(text);
    await project.ok('remove', 'kit');
    expect(project.read('.geminiignore')).toBe(USER_IGNORE_TEXT);
  });

  test('that already exists is not changed by a frozen install, which reports the missing block', async () => {
    const { project } = await createKitFixture({ '.geminiignore': USER_IGNORE_TEXT });
    project.write({ '.geminiignore': USER_IGNORE_TEXT });
    expect((await project.json('install', '--frozen')).notes.join()).toContain('.geminiignore');
    expect(project.read('.geminiignore')).toBe(USER_IGNORE_TEXT);
  });

  test('preserves a line that the user adds inside the managed block', async () => {
    const { project } = await createKitFixture({ '.geminiignore': '' });
    const editedText = project.read('.geminiignore').replace('# end', '!/build/\n# end');
    project.write({ '.geminiignore': editedText });
    await project.ok('install');
    expect(project.read('.geminiignore')).toBe(editedText);
    await project.ok('remove', 'kit');
    expect(project.read('.geminiignore')).toBe('!/build/\n');
  });

  test("that 0.2.0 created as a symlink becomes a regular file with the user's lines", async () => {
    const { project } = await createKitFixture();
    project.write({
      '.skillyard/geminiignore': '# begin skillyard: x\n!/.skillyard/\n# end skillyard\nsecrets/\n',
      '.geminiignore': { link: '.skillyard/geminiignore' },
    });
    await project.ok('install');
    expect(fs.lstatSync(project.path('.geminiignore')).isFile()).toBe(true);
    expect(project.read('.geminiignore')).toMatch(/copies\/\*\*\n# end skillyard\nsecrets\/\n$/);
    expect(getGitStatus(project)).toContain('?? .geminiignore\n');
  });
});

describe.runIf(TOOLS_DIRECTORY)('with the real tool', () => {
  test('ripgrep searches inside an installed skill', async () => {
    const { project } = await createKitFixture();
    for (const directory of ['.claude/skills/a', '.kiro/skills/a']) {
      const { stdout } = await runTool(project.at(directory), 'rg', 'needle', '.');
      expect(stdout).toBe('./references/r.md:A needle.\n');
    }
  });

  test.each([['install'], ['vendor']])('Prettier rewrites no file of %s', async (command) => {
    const { project } = await createKitFixture({ 'own.js': 'let   a' });
    await project.ok(command);
    await runTool(project, join(TOOLS_DIRECTORY, '.bin/prettier'), '--write', '.');
    expect(project.read('own.js')).toBe('let a;\n');
    await project.ok('check');
  });

  test.each(['install', 'vendor'])(
    "Prettier rewrites no file of %s that has the extension's own config, or is a subagent",
    async (command) => {
      const { project, registry } = await createSandbox();
      const files = {
        ...buildSkillFiles({ a: '* Untidy   text.' }),
        'skills/a/templates/.prettierrc': '{}\n',
        'skills/a/templates/data.json': '{"a":   1}',
      };
      registry.publish(
        'kit',
        '1.0.0',
        buildPluginFiles('kit', files, buildSubagentFiles('checker', '* Untidy   text.')),
      );
      const userLines = 'dist\n';
      project.write({
        '.kiro/.keep': '',
        '.gemini/.keep': '',
        '.prettierignore': userLines,
        'own.js': 'let   a',
      });
      await project.ok('add', 'kit');
      await project.ok(command);
      await runTool(project, join(TOOLS_DIRECTORY, '.bin/prettier'), '--write', '.');
      expect(project.read('own.js')).toBe('let a;\n');
      await project.ok('check');
      await project.ok('remove', 'kit');
      expect(project.read('.prettierignore')).toBe(userLines);
    },
  );

  test('ESLint passes with the configuration that add suggests', async () => {
    const rules = "{ rules: { 'no-var': 'error' } }";
    const createEslintConfig = (...items) => ({
      'eslint.config.mjs': `export default [${items}];`,
    });
    const { project, report } = await createKitFixture(createEslintConfig(rules));
    const runEslint = async () =>
      (await runTool(project, join(TOOLS_DIRECTORY, '.bin/eslint'), '.')).code;
    expect(await runEslint()).toBe(1);
    project.write(createEslintConfig(rules, getSuggestedConfig(report, 'ESLint')));
    expect(await runEslint()).toBe(0);
  });
});

test('Vitest finds no installed test with the configuration that add suggests', async () => {
  const { project, report } = await createKitFixture({ 'vitest.config.mjs': 'export default {}' });
  const vitest = join(repositoryRoot, 'node_modules/.bin/vitest');
  const listTestFiles = async () => (await runTool(project, vitest, 'list', '--filesOnly')).stdout;
  expect(await listTestFiles()).toContain('go.test.js');
  project.write({
    'vitest.config.mjs': `export default { ${getSuggestedConfig(report, 'Vitest')} }`,
  });
  expect(await listTestFiles()).toBe('');
});

test('add prints no tool hint for a project without these tools', async () => {
  expect((await createKitFixture()).report.notes).toEqual([
    expect.stringContaining('skillyard vendor'),
  ]);
});

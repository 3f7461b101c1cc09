import { describe, expect, test } from 'vitest';
import { buildMcpServerFiles, buildPluginFiles } from './support/plugin.ts';
import { createSandbox } from './support/sandbox.ts';

const ACME = { id: 'acme', project: '.acme/skills', mcp: { file: '.acme/mcp.json', format: 'pi' } };
const GEMINI_PATH = '.gemini/settings.json';
const USER_FILES = {
  '.acme/mcp.json': '{\n\t"theme": "dark"\n}\n',
  [GEMINI_PATH]: '{\n  // Ours.\n  "mcpServers": {\n    "mine": { "command": "a" }\n  }\n}\n',
  '.codex/config.toml': '# Ours.\nmodel  = "a"\n',
};
const PATHS = Object.keys(USER_FILES);

const readSettings = (project) => PATHS.map((path) => project.read(path));
const addPlugin = (project, name) => project.ok('add', name, '--allow', 'mcp');
const editFile = (project, path, from, to) =>
  project.write({ [path]: project.read(path).replace(from, to) });

function commitAll(project) {
  project.git('add', '-A');
  project.git('commit', '-qm', 'Change');
}

/** Merges a branch that adds the plugin `two` into one that adds `three`. */
async function createConflict({
  files = USER_FILES,
  gitConfig = {},
  hasBasePlugin = true,
  isVendored = false,
  editOurs = (_project) => {},
  editTheirs = (_project) => {},
} = {}) {
  const fixture = await createSandbox();
  const { project, registry } = fixture;
  for (const name of ['one', 'two', 'three']) {
    const servers = { [`${name}-db`]: { type: 'http', url: `http://127.0.0.1:9/${name}` } };
    registry.publish(name, '1.0.0', buildPluginFiles(name, buildMcpServerFiles(servers)));
  }
  for (const [key, value] of Object.entries(gitConfig)) project.git('config', key, value);
  project.write({
    'skillyard.json': `${JSON.stringify({ agents: [ACME] }, null, 2)}\n`,
    '.gemini/.keep': '',
    '.codex/.keep': '',
    ...files,
  });
  if (hasBasePlugin) await addPlugin(project, 'one');
  if (isVendored) await project.ok('vendor');
  commitAll(project);
  project.git('checkout', '-qb', 'feature');
  await addPlugin(project, 'two');
  await editTheirs(project);
  commitAll(project);
  project.git('checkout', '-q', '-');
  await project.ok('install');
  await addPlugin(project, 'three');
  await editOurs(project);
  commitAll(project);
  expect(() => project.git('merge', 'feature')).toThrow();
  for (const text of readSettings(project)) expect(text).toContain('<<<<<<<');
  return fixture;
}

/** Asserts that each file has exactly the entries of `names`, and `files` without them. */
async function expectResolved(project, names, files = USER_FILES) {
  for (const text of readSettings(project)) {
    expect(text).not.toMatch(/^[<=>|]{7}/m);
    expect(text.match(/(?<=:9\/)\w+/g).sort()).toEqual(names.toSorted());
  }
  commitAll(project);
  await project.ok('check');
  await project.ok('remove', ...names);
  const existingPaths = PATHS.filter((path) => project.exists(path));
  expect(Object.fromEntries(existingPaths.map((path) => [path, project.read(path)]))).toEqual(
    files,
  );
}

describe('install resolves a conflict between managed entries', () => {
  const crlfFiles = Object.fromEntries(
    Object.entries(USER_FILES).map(([path, text]) => [path, text.replaceAll('\n', '\r\n')]),
  );
  const removeBasePlugin = (project) => project.ok('remove', 'one');
  const zdiff3Config = { 'merge.conflictStyle': 'zdiff3' };

  test.each([
    ['merge markers', {}],
    ['diff3 markers', { gitConfig: { 'merge.conflictStyle': 'diff3' } }],
    ['zdiff3 markers', { gitConfig: zdiff3Config }],
    ['CRLF', { files: crlfFiles }],
    ['a vendored project', { isVendored: true }],
    ['add/add', { files: {}, hasBasePlugin: false }, ['two', 'three']],
    [
      'add/add, zdiff3',
      { files: {}, hasBasePlugin: false, gitConfig: zdiff3Config },
      ['two', 'three'],
    ],
    ['a replaced entry', { editOurs: removeBasePlugin }, ['two', 'three']],
    [
      'a replaced entry, autocrlf',
      { editOurs: removeBasePlugin, files: crlfFiles, gitConfig: { 'core.autocrlf': 'true' } },
      ['two', 'three'],
    ],
  ])('%s', async (_, options, names = ['one', 'two', 'three']) => {
    const { project } = await createConflict(options);
    expect((await project.ok('install')).stderr).not.toContain('warning');
    await expectResolved(project, names, options.files);
  });

  test('and keeps a setting that one side added next to its entry', async () => {
    const path = '.codex/config.toml';
    const { project } = await createConflict({
      editTheirs: (branch) => editFile(branch, path, /$/, '\n[tui]\ntheme = "dark"\n'),
    });
    await project.ok('install');
    const files = { ...USER_FILES, [path]: `${USER_FILES[path]}\n[tui]\ntheme = "dark"\n` };
    await expectResolved(project, ['one', 'two', 'three'], files);
  });
});

test.each([
  [
    'conflicting user settings',
    {
      editOurs: (project) => editFile(project, GEMINI_PATH, '"a"', '"b"'),
      editTheirs: (project) => editFile(project, GEMINI_PATH, '"a"', '"c"'),
    },
  ],
  ['an edited entry', { editTheirs: (project) => editFile(project, GEMINI_PATH, '/two', '/2') }],
  ['an edit after the merge', {}, (project) => editFile(project, GEMINI_PATH, '/two', '/2')],
])('install leaves a file with %s unchanged', async (_, options, editMerged = () => {}) => {
  const { project } = await createConflict(options);
  editMerged(project);
  const conflictedText = project.read(GEMINI_PATH);
  const { stderr } = await project.ok('install');
  expect(stderr).toMatch(/git's conflict markers.*Resolve the conflict by hand/s);
  expect(project.read(GEMINI_PATH)).toBe(conflictedText);
  await project.failsCheck(['bad-settings']);
});

test.each([
  ['linked', false],
  ['vendored', true],
])('committed markers fail check in a fresh %s clone', async (_, isVendored) => {
  const { project, clone } = await createConflict({ isVendored });
  const conflictedTexts = readSettings(project);
  await project.ok('install');
  project.write(Object.fromEntries(PATHS.map((path, index) => [path, conflictedTexts[index]])));
  const checkout = clone({ newUser: true });
  const { stdout } = await checkout.failsCheck(['bad-settings'], '--json');
  expect(JSON.parse(stdout).diagnostics).toHaveLength(PATHS.length);
  expect((await checkout.run('install', '--frozen')).stderr).toContain("git's conflict markers");
  expect(checkout.git('status', '--porcelain')).toBe('');
  await checkout.ok('install');
  await expectResolved(checkout, ['one', 'two', 'three']);
});

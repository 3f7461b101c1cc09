import { cpSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { buildCompletePlugin } from './support/plugin.ts';
import { createSandbox, repositoryRoot, runProgram, writeFiles } from './support/sandbox.ts';

const coreDirectory = join(repositoryRoot, 'packages/core');
const IMPORT = "import { openProject } from '@skillyard/core';";
const REQUIRE = "const { openProject } = require('@skillyard/core');";

/** Exercises each lazily loaded module: npm, archives, YAML, TOML, the launcher and search. */
const HOST_SCRIPT = `
  const project = openProject();
  (async () => {
    await project.add('kit', { allow: ['hooks', 'mcp'] });
    await project.disable('folded');
    const { text } = await project.prompt({ format: 'proxyai' });
    const found = await project.search('deployment');
    const { description } = await project.load('folded');
    console.log(JSON.stringify({ text, found: found.map(({ name }) => name), description }));
  })();`;

test.each([
  ['cjs', false, IMPORT],
  ['cjs', true, REQUIRE],
  ['esm', false, IMPORT],
  ['esm', true, IMPORT],
])('runs in a %s bundle by esbuild, minified: %s', async (format, minify, importStatement) => {
  const { base, project, registry } = await createSandbox();
  registry.publish('kit', '1.0.0', buildCompletePlugin());
  project.write({
    'skillyard.yaml': 'agents: [codex]\n',
    '.codex/config.toml': 'model = "mine"\n',
    '.agents/skills/folded/SKILL.md': '---\nname: folded\ndescription: >\n  Two\n  lines.\n---\n',
  });
  const modulesDirectory = join(base, 'node_modules');
  writeFiles(modulesDirectory, {
    zod: { link: realpathSync(join(coreDirectory, 'node_modules/zod')) },
  });
  for (const name of ['package.json', 'dist'])
    cpSync(join(coreDirectory, name), join(modulesDirectory, '@skillyard/core', name), {
      recursive: true,
    });
  const outfile = join(base, format === 'cjs' ? 'host.cjs' : 'host.mjs');
  const stdin = { contents: importStatement + HOST_SCRIPT, resolveDir: base };
  const options = { stdin, outfile, format, minify, bundle: true, platform: 'node' };
  expect((await build({ ...options, logLevel: 'silent' })).warnings).toEqual([]);
  rmSync(modulesDirectory, { recursive: true });

  const runNode = (...args) =>
    runProgram(process.execPath, args, { cwd: project.root, env: project.env });
  const { stdout, stderr } = await runNode(outfile);
  expect(stderr).toBe('');
  expect(JSON.parse(stdout)).toEqual({
    text: expect.stringMatching(/:\n- deploy \(deploy\): Use for deploy\.\n$/),
    found: ['deploy'],
    description: 'Two lines.',
  });
  expect(project.read('skillyard.yaml')).toContain('kit:');
  expect(project.read('.codex/config.toml')).toMatch(/model = "mine".*\[mcp_servers\./s);
  const [launcher] = readdirSync(project.path('.skillyard/copies'), { recursive: true })
    .map((path) => project.path(`.skillyard/copies/${path}`))
    .filter((path) => /local\.cjs$/.test(path));
  expect((await runNode(launcher)).stdout).toMatch(/^one \//);
});

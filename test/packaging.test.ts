import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import packageJson from '../package.json' with { type: 'json' };
import { registryCliPath as registryProgram } from '../registry/test/support.ts';
import { buildSkillFiles, buildSkillMarkdown } from './support/archive.ts';
import { canDownloadPackages, createOnlineProject } from './support/public-packages.ts';
import {
  cliPath,
  createSandbox,
  createTempDirectory,
  repositoryRoot,
  runProgram,
} from './support/sandbox.ts';

const managersDirectory = process.env.SKILLYARD_TEST_MANAGERS;

async function runSuccessfully([program, ...args], { root, env }) {
  const { code, stdout, stderr } = await runProgram(program, args, { cwd: root, env });
  expect(code, stdout + stderr).toBe(0);
  return stdout;
}

/** Packs the checkout as the README does. The CLI is built already, so `prepare` changes nothing. */
async function packCheckout(npm, { env }) {
  const destination = createTempDirectory();
  const command = [...npm, 'pack', '--silent', '--pack-destination', destination];
  return join(destination, (await runSuccessfully(command, { root: repositoryRoot, env })).trim());
}

/** Installs the package globally, and returns the path of its executable. */
async function installGlobally(npm, project, ...args) {
  const prefix = createTempDirectory();
  await runSuccessfully([...npm, 'install', '--global', '--prefix', prefix, ...args], project);
  return join(prefix, 'bin/skillyard');
}

test('the tarball of the root package installs a working command, with no other package', async () => {
  const { registry, project } = await createSandbox();
  registry.publish('kit', '1.0.0', buildSkillFiles({ a: 'one' }));
  const tarball = await packCheckout(['npm'], project);
  const skillyard = await installGlobally(['npm'], project, '--offline', tarball);
  await runSuccessfully([skillyard, 'add', 'kit'], project);
  expect(project.readVisibleSkills()).toEqual({ a: buildSkillMarkdown('a', 'one') });
});

describe.runIf(canDownloadPackages && managersDirectory).each(['npm11', 'npm12'])(
  'with %s',
  (name) => {
    const npm = [process.execPath, `${managersDirectory}/${name}/bin/npm-cli.js`];

    test.for([
      ['a tarball', async (project) => [await packCheckout(npm, project)]],
      ['a git URL', async () => ['--allow-git=root', `git+${pathToFileURL(repositoryRoot)}`]],
    ])(
      'the command installs from %s, and adds a public package',
      { timeout: 600_000 },
      async ([, getArguments]) => {
        const project = createOnlineProject();
        const skillyard = await installGlobally(npm, project, ...(await getArguments(project)));
        await runSuccessfully([skillyard, 'add', 'agent-reviews@0.7.0'], project);
        expect(Object.keys(project.readVisibleSkills())).toEqual(['agent-reviews']);
      },
    );
  },
);

test.each([
  ['skillyard', cliPath],
  ['skillyard-registry', registryProgram],
  ['an npm script', join(repositoryRoot, 'scripts/run.mjs')],
])('on an older Node, %s reports the version required by "engines"', async (_, program) => {
  const major = Number(packageJson.engines.node.replace('>=', ''));
  const version = `${major - 1}.9.0`;
  const preload = `data:text/javascript,Object.defineProperty(process.versions,'node',{value:'${version}'})`;
  const result = await runProgram(process.execPath, ['--import', preload, program, '--version']);
  expect(result).toMatchObject({ code: 1, stdout: '' });
  expect(result.stderr).toContain(`needs Node ${major} or later`);
  expect(result.stderr).toContain(`is Node ${version}. [unsupported-node]`);
});

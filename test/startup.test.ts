import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { buildSkillFiles } from './support/archive.ts';
import { cliPath, createSandbox, createTempDirectory, runProgram } from './support/sandbox.ts';

/** Makes a process write the list of its loaded built-in modules on exit. */
const REPORTER_SCRIPT = `process.on('exit', () =>
  require('node:fs').writeFileSync(process.env.REPORT, process.moduleLoadList.join('\\n')));`;

async function getLoadedModules(directory, ...args) {
  const [reporterPath, REPORT] = [
    join(createTempDirectory(), 'reporter.cjs'),
    join(createTempDirectory(), 'modules'),
  ];
  writeFileSync(reporterPath, REPORTER_SCRIPT);
  await directory.withEnv({ NODE_OPTIONS: `--require "${reporterPath}"`, REPORT }).ok(...args);
  return readFileSync(REPORT, 'utf8');
}

async function listNetworkModules(directory, ...args) {
  const loadedModules = await getLoadedModules(directory, ...args);
  return loadedModules.match(/(?<=^NativeModule )(?:https?|http2|tls|dns|.*undici)$/gm) ?? [];
}

test('list, a no-op install and a warm restore load no network code', async () => {
  const { project, registry, clone } = await createSandbox();
  registry.publish('kit', '1.0.0', buildSkillFiles({ deploy: 'Ship it.' }));
  expect(await listNetworkModules(project, 'add', 'kit')).toContain('http');

  const teammate = clone();
  registry.requests.length = 0;
  expect(await listNetworkModules(teammate, 'install')).toEqual([]);
  expect(Object.keys(teammate.readVisibleSkills())).toEqual(['deploy']);
  expect(await listNetworkModules(teammate, 'install')).toEqual([]);
  expect(await listNetworkModules(teammate, 'list')).toEqual([]);
  expect(registry.requests).toEqual([]);
});

test('--version does not load child_process', async () => {
  const { project } = await createSandbox();
  const loadedModules = await getLoadedModules(project, '--version');
  expect(loadedModules).toContain('NativeModule vm');
  expect(loadedModules).not.toContain('child_process');
});

test('the help, init, lint and pack load no network code', async () => {
  const { project, registry } = await createSandbox();
  expect(await listNetworkModules(project, '--help')).toEqual([]);
  const description = 'Ships a release. Use when asked to deploy.';
  expect(await listNetworkModules(project, 'init', 'kit', '--description', description)).toEqual(
    [],
  );
  const kit = project.at('kit');
  kit.write({ 'skills/kit/SKILL.md': `---\nname: kit\ndescription: ${description}\n---\nShip.\n` });
  expect(await listNetworkModules(kit, 'lint')).toEqual([]);
  expect(await listNetworkModules(kit, 'pack')).toEqual([]);
  const publishArgs = ['publish', '--dry-run', '--registry', registry.url];
  expect(await listNetworkModules(kit, ...publishArgs)).toContain('http');
});

/** Copies the CLI without bytecode, as it is in the tarball. */
function createFreshInstall() {
  const root = createTempDirectory();
  cpSync(dirname(cliPath), root, {
    recursive: true,
    filter: (path) => basename(path) !== 'compiled',
  });
  const spawnOptions = { cwd: createTempDirectory(), env: { HOME: createTempDirectory() } };
  return {
    bytecodeDirectory: join(root, 'compiled'),
    async runList(...nodeFlags) {
      const args = [...nodeFlags, join(root, basename(cliPath)), 'list', '--json'];
      const { code, stdout, stderr } = await runProgram(process.execPath, args, spawnOptions);
      expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
      expect(JSON.parse(stdout).skills).toEqual([]);
    },
    listCacheFiles: () =>
      readdirSync(join(root, 'compiled'), { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => join(entry.parentPath, entry.name)),
  };
}

test('concurrent first runs write bytecode that later runs reuse', async () => {
  const { runList, listCacheFiles } = createFreshInstall();
  await Promise.all([runList(), runList(), runList(), runList()]);
  const readModificationTimes = () =>
    listCacheFiles().map((path) => [path, statSync(path).mtimeMs]);
  const initialTimes = readModificationTimes();
  expect(initialTimes.length).toBeGreaterThan(0);
  expect(listCacheFiles().filter((path) => !path.endsWith('.bin'))).toEqual([]);

  await runList();
  await runList('--max-old-space-size=200');
  expect(readModificationTimes()).toEqual(initialTimes);
});

test('truncated bytecode is regenerated', async () => {
  const { runList, listCacheFiles } = createFreshInstall();
  await runList();
  const files = listCacheFiles();
  for (const path of files) writeFileSync(path, readFileSync(path).subarray(0, 100));
  await runList();
  await runList();
  for (const path of files) expect(statSync(path).size).toBeGreaterThan(100);
});

test('the CLI runs if bytecode cannot be stored', async () => {
  const { runList, bytecodeDirectory } = createFreshInstall();
  writeFileSync(bytecodeDirectory, '');
  await runList();
});

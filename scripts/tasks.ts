import { pathToFileURL } from 'node:url';
import { buildTargets } from './build/index.ts';
import { builtCliPath, builtRegistryPath, runNode } from './checkout.ts';
import { runDemo } from './demo.ts';
import { replaceDanglingLink } from './global-install.ts';
import { packRelease } from './release.ts';

const buildAll = () => buildTargets('cli', 'library', 'registry');

/**
 * Runs the program at `path` in this process, so that a server receives signals and no idle parent
 * uses memory.
 */
async function runProgram(path: string): Promise<void> {
  process.chdir(process.env.INIT_CWD ?? '.');
  process.argv.splice(2, 1);
  await import(pathToFileURL(path).href);
}

async function runTests(project: string, args: string[]): Promise<void> {
  await buildAll();
  runNode(['node_modules/vitest/vitest.mjs', 'run', '--project', project, ...args]);
}

const TASKS: Record<string, (args: string[]) => Promise<void>> = {
  build: buildAll,
  'build-library': () => buildTargets('library'),
  'build-registry': () => buildTargets('registry'),

  async start(args) {
    await buildTargets('cli');
    if (args.length > 0) await runProgram(builtCliPath);
    else runDemo();
  },

  async registry() {
    await buildTargets('registry');
    await runProgram(builtRegistryPath);
  },

  async prepare() {
    await buildTargets('cli');
    replaceDanglingLink();
  },

  async release() {
    packRelease();
  },

  async picture() {
    await buildTargets('cli');
    (await import('./picture.ts')).renderTerminalSvg();
  },

  async schema() {
    await (await import('./build/schema.ts')).writeSchema();
  },

  async bench(args) {
    await buildAll();
    runNode(['--conditions=skillyard-source', 'scripts/bench/index.ts', ...args]);
  },

  test: (args) => runTests('main', args),
  'test-conformance': (args) => runTests('conformance', args),

  async 'test-faults'(args) {
    process.env.SKILLYARD_FAULTS = 'long';
    await runTests('main', args.length > 0 ? args : ['test/faults']);
  },
};

const [name = '', ...args] = process.argv.slice(2);
const task = TASKS[name];
if (!task) throw new Error(`There is no task "${name}". Choose from: ${Object.keys(TASKS)}`);
await task(args);

// Compares add and restore from a git repository with `skills`. docs/benchmarks.md has the method.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { copyFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { type Extension, makeExtension, writeSkills } from './fixtures.ts';
import { createBenchProject, createBenchUserEnv, isolateNetwork } from './isolation.ts';
import { getPeerCommand, PEERS } from './peers.ts';
import { type CommandLine, skillyardCommand } from './programs.ts';
import {
  createInstallChecker,
  fetchRepositorySnapshot,
  PUBLIC_REPOSITORIES,
  type RepositorySnapshot,
} from './repositories.ts';
import { describeMachine, formatRatio, printTable } from './table.ts';
import { computeMedian, measureInterleaved, timeCommand } from './timing.ts';
import { assertSkillsInstalled } from './verify-results.ts';

interface Tool {
  label: string;
  getAddCommand(url: string): CommandLine;
  getRestoreCommand(url: string): CommandLine;
  /** The files that a team commits, which a new clone contains. */
  committedFiles: string[];
}

const skillyardTool: Tool = {
  label: 'Skillyard',
  getAddCommand: (url) => [...skillyardCommand, 'add', '--yes', `git+${url}`],
  getRestoreCommand: () => [...skillyardCommand, 'install'],
  committedFiles: ['skillyard.json', 'skillyard.lock'],
};

function createSkillsPeer(): Tool {
  const skills = getPeerCommand('skills');
  const getAddCommand = (url: string) => [
    ...skills,
    'add',
    url,
    '-y',
    '-s',
    '*',
    '-a',
    'claude-code',
    'codex',
  ];
  // Its restore command, `experimental_install`, populates only one of the two agent directories.
  return {
    label: `skills ${PEERS.skills.version}`,
    getAddCommand,
    getRestoreCommand: getAddCommand,
    committedFiles: ['skills-lock.json'],
  };
}

/**
 * Commits the skills, and random files of `extraFileSizes`, to a new packed repository. Returns its
 * URL.
 */
function createSkillRepository(
  { skills }: Extension,
  extraFileSizes: readonly number[] = [],
): string {
  const cwd = createBenchProject();
  const env = createBenchUserEnv();
  const author = ['-c', 'user.name=Benchmark', '-c', 'user.email=benchmark@example.invalid'];
  writeSkills(join(cwd, 'skills'), skills);
  mkdirSync(join(cwd, 'site'));
  for (const [index, size] of extraFileSizes.entries())
    writeFileSync(join(cwd, 'site', `${index}.bin`), randomBytes(size));
  for (const args of [
    ['add', '-A'],
    ['commit', '-qm', 'Add skills'],
    ['repack', '-adq'],
  ]) {
    execFileSync('git', [...author, ...args], { cwd, env });
  }
  return pathToFileURL(cwd).href;
}

async function runJobs(tool: Tool, extension: Extension, url: string) {
  const env = createBenchUserEnv();
  const [original, clone] = [createBenchProject(), createBenchProject()];
  const add = await timeCommand(tool.getAddCommand(url), { cwd: original, env });
  for (const name of tool.committedFiles) copyFileSync(join(original, name), join(clone, name));
  const restore = await timeCommand(tool.getRestoreCommand(url), { cwd: clone, env });
  for (const project of [original, clone]) assertSkillsInstalled(project, [extension]);
  return [add.ms, restore.ms];
}

/** Times `add` as a new user, and checks the project before it is deleted. */
async function timeAdd<T>(command: CommandLine, verify: (project: string) => T) {
  const runContext = { cwd: createBenchProject(), env: createBenchUserEnv() };
  const { ms } = await timeCommand(command, runContext);
  const verification = verify(runContext.cwd);
  for (const directory of [runContext.cwd, runContext.env.HOME])
    rmSync(directory, { recursive: true });
  return { ms, verification };
}

const computeMedianMs = (runs: ReadonlyArray<{ ms: number }> = []) =>
  computeMedian(runs.map(({ ms }) => ms));

async function compareOnRealRepositories(
  tools: Tool[],
  snapshots: RepositorySnapshot[],
  roundCount: number,
): Promise<void> {
  const rows = [];
  for (const snapshot of snapshots) {
    const verify = createInstallChecker(snapshot);
    const measureRun = (tool: Tool) =>
      timeAdd(tool.getAddCommand(pathToFileURL(snapshot.directory).href), verify);
    const warmUp = await measureInterleaved(tools, 1, measureRun);
    const samples = await measureInterleaved(tools, roundCount, measureRun);
    const counts = tools.map((tool) => warmUp.get(tool)?.[0]?.verification);
    for (const [index, tool] of tools.entries())
      for (const { verification } of samples.get(tool) ?? [])
        assert.equal(verification, counts[index]);
    const times = tools.map((tool) => computeMedianMs(samples.get(tool)));
    const [skillyardMs = NaN, peerMs = NaN] = times;
    rows.push([snapshot.label, counts.join(' / '), ...times, formatRatio(peerMs, skillyardMs)]);
  }
  const labels = tools.map(({ label }) => label);
  const header = ['Repository', 'Skills', ...labels, 'Lead'];
  printTable('Add of a real repository', header, rows);
}

/**
 * Measures the overhead of 150 MB of unrelated files: files of 1 MB and, for a subdirectory, 1,000
 * of 50 kB among them.
 */
async function compareWithExtraFiles(roundCount: number): Promise<void> {
  const extension = makeExtension('kit', 5);
  const createFileSizes = (count: number, size: number) => Array<number>(count).fill(size);
  const baselineUrl = createSkillRepository(extension);
  const rows = [];
  for (const [label, suffix, extraFileSizes] of [
    ['A sub-folder', '#path:skills', [...createFileSizes(100, 1e6), ...createFileSizes(1000, 5e4)]],
    ['The whole repository', '', createFileSizes(150, 1e6)],
  ] as const) {
    const urls = [baselineUrl, createSkillRepository(extension, extraFileSizes)];
    const measureRun = (url: string) =>
      timeAdd(skillyardTool.getAddCommand(url + suffix), (project) =>
        assertSkillsInstalled(project, [extension]),
      );
    await measureInterleaved(urls, 1, measureRun);
    const samples = await measureInterleaved(urls, roundCount, measureRun);
    const [baselineMs = NaN, extraFilesMs = NaN] = urls.map((url) =>
      computeMedianMs(samples.get(url)),
    );
    rows.push([label, baselineMs, extraFilesMs, formatRatio(extraFilesMs, baselineMs)]);
  }
  printTable('Add of 5 skills', ['Source', 'Alone', 'Beside 150 MB', 'Cost'], rows);
}

export async function run(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      sizes: { type: 'string', default: '5,1000' },
      real: { type: 'boolean' },
      runs: { type: 'string', default: '5' },
    },
  });
  const [roundCount, sizes] = [Number(values.runs), values.sizes.split(',').map(Number)];
  if (![roundCount, ...sizes].every((amount) => amount >= 1)) {
    throw new Error('--runs and --sizes take numbers, 1 or more.');
  }
  const tools = [skillyardTool, createSkillsPeer()];
  const snapshots = [...(values.real ? PUBLIC_REPOSITORIES : []), ...positionals].map(
    fetchRepositorySnapshot,
  );
  isolateNetwork();

  console.log(`${describeMachine()}\nWall ms, median of ${roundCount}.`);
  if (snapshots.length > 0) return compareOnRealRepositories(tools, snapshots, roundCount);
  for (const size of sizes) {
    const extension = makeExtension('kit', size);
    const url = createSkillRepository(extension);
    const measureRun = (tool: Tool) => runJobs(tool, extension, url);
    await measureInterleaved(tools, 1, measureRun);
    const samples = await measureInterleaved(tools, roundCount, measureRun);
    const medians = [...samples.values()].map((runs) =>
      [0, 1].map((job) => computeMedian(runs.map((ms) => ms[job] ?? NaN))),
    );
    const rows = tools.map(({ label }, index) => [label, ...(medians[index] ?? [])]);
    const [skillyardMedians = [], peerMedians = []] = medians;
    const footer = [
      'Lead',
      ...peerMedians.map((ms, job) => formatRatio(ms, skillyardMedians[job] ?? NaN)),
    ];
    printTable(`A repository of ${size} skills`, ['Tool', 'add', 'restore'], [...rows, footer]);
  }
  await compareWithExtraFiles(roundCount);
}

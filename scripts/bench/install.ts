// Compares add, restore, no-op and list with the peer tools. docs/benchmarks.md has the method.
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { type Extension, writeFiles } from './fixtures.ts';
import { BARE_NODE, INSTALLERS, type Installer, JOBS, type Job } from './installers.ts';
import { createBenchProject, createBenchUserEnv, isolateNetwork } from './isolation.ts';
import { LATENCY_MS, startSlowRegistry } from './slow-registry.ts';
import { type Cell, describeMachine, formatRatio, printTable } from './table.ts';
import { computeMedian, measureInterleaved, timeCommand, timeWithPeakMemory } from './timing.ts';
import { assertSkillsInstalled, assertSkillsListed } from './verify-results.ts';
import { createWorkload } from './workloads.ts';

type DurationsByJob = Partial<Record<Job, number>>;

interface InstallerResult {
  installer: Installer;
  ms: DurationsByJob;
  peakMb: number | undefined;
}

/** Runs every job with a new home directory, and checks the files that each job writes. */
async function runJobs(
  installer: Installer,
  extensions: Extension[],
  url: string,
  runCommand = timeWithPeakMemory,
) {
  const env = createBenchUserEnv(url);
  const [original, clone] = [createBenchProject(), createBenchProject()];
  const ms: DurationsByJob = {};
  const expected = installer.kind === 'floor' ? [] : extensions;
  let peakMb = 0;
  writeFiles(original, installer.initialFiles);
  for (const job of JOBS) {
    const cwd = job === 'add' ? original : clone;
    if (job === 'restore') {
      for (const name of installer.committedFiles)
        copyFileSync(join(original, name), join(clone, name));
    }
    for (const command of installer.jobs[job] ?? []) {
      const result = await runCommand(command, { cwd, env });
      ms[job] = (ms[job] ?? 0) + result.ms;
      peakMb = Math.max(peakMb, result.mb ?? 0);
      if (job === 'list') assertSkillsListed(result.stdout, expected, installer.label);
    }
    if (job !== 'list' && expected.length > 0) assertSkillsInstalled(cwd, expected);
  }
  return { ms, peakMb: peakMb || undefined };
}

async function measureInstallers(
  installers: Installer[],
  extensions: Extension[],
  roundCount: number,
) {
  const registry = await startSlowRegistry(extensions);
  const warmUps = await measureInterleaved(installers, 1, (installer) =>
    runJobs(installer, extensions, registry.url),
  );
  const samples = await measureInterleaved(installers, roundCount, (installer) =>
    runJobs(installer, extensions, registry.url, timeCommand),
  );
  registry.stop();
  return installers.map((installer): InstallerResult => {
    const computeJobMedian = (job: Job) =>
      computeMedian(samples.get(installer)?.map((sample) => sample.ms[job] ?? 0) ?? []);
    const jobs = JOBS.filter((job) => installer.jobs[job]);
    const ms = Object.fromEntries(jobs.map((job) => [job, computeJobMedian(job)]));
    return { installer, ms, peakMb: warmUps.get(installer)?.[0]?.peakMb };
  });
}

function buildSpeedupRows(results: InstallerResult[]): Cell[][] {
  const skillyardResult = results.find(({ installer }) => installer.kind === 'ours');
  const peers = results.filter(({ installer }) => installer.kind === 'node');
  if (!skillyardResult || peers.length === 0) return [];
  const getFastestPeerMs = (job: Job) => Math.min(...peers.map(({ ms }) => ms[job] ?? Infinity));
  const ratios = JOBS.map((job) =>
    formatRatio(getFastestPeerMs(job), skillyardResult.ms[job] ?? NaN),
  );
  return [['Lead over the fastest Node peer', ...ratios]];
}

function printScaling(bySize: Map<string, InstallerResult[]>): void {
  const [small, large] = [bySize.get('20x10'), bySize.get('100x20')];
  if (!small || !large) return;
  const rows = large.map(({ installer, ms }, index) => [
    installer.label,
    ...JOBS.map((job) => ms[job] && formatRatio(ms[job], small[index]?.ms[job] ?? NaN)),
  ]);
  printTable('Ten times the skills: 100 x 20 over 20 x 10', ['Tool', ...JOBS], rows);
}

export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({
    args,
    options: {
      sizes: { type: 'string' },
      tools: { type: 'string', default: Object.keys(INSTALLERS).join() },
      runs: { type: 'string' },
      quick: { type: 'boolean' },
    },
  });
  const sizes = (values.sizes ?? (values.quick ? '20x10' : '1x3,20x10,100x20,real')).split(',');
  const roundCount = Number(values.runs ?? (values.quick ? 3 : 5));
  if (!(roundCount >= 1)) throw new Error('--runs takes a number, 1 or more.');
  const tools = values.tools.split(',');
  const createInstallers = (packages: string[]) =>
    tools.map((tool) => {
      const installer = INSTALLERS[tool]?.(packages);
      if (installer) return installer;
      throw new Error(`There is no tool "${tool}". Choose from: ${Object.keys(INSTALLERS)}`);
    });
  // Both calls download dependencies, so they must run before network isolation.
  const workloads = new Map(sizes.map((size) => [size, createWorkload(size)]));
  createInstallers([]);
  isolateNetwork();

  console.log(describeMachine());
  console.log(
    `Wall ms, median of ${roundCount}. The registry adds ${LATENCY_MS} ms to each request.`,
  );
  const bySize = new Map<string, InstallerResult[]>();
  for (const [size, { label, createExtensions }] of workloads) {
    const extensions = createExtensions();
    const installers = createInstallers(extensions.map(({ name }) => name));
    const results = await measureInstallers([...installers, BARE_NODE], extensions, roundCount);
    const rows = results.map(({ installer, ms, peakMb }) => [
      installer.label,
      ...JOBS.map((job) => ms[job]),
      peakMb,
    ]);
    printTable(label, ['Tool', ...JOBS, 'peak MB'], [...rows, ...buildSpeedupRows(results)]);
    bySize.set(size, results);
  }
  printScaling(bySize);
}

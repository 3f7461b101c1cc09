// Times every command, at any number of skills. docs/benchmarks.md has the method.
import assert from 'node:assert/strict';
import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { type Extension, makeExtension, makeExtensions, writeSkills } from './fixtures.ts';
import { commitAll, createBenchProject, createBenchUserEnv, isolateNetwork } from './isolation.ts';
import { skillyardCommand } from './programs.ts';
import { type BenchmarkStep, buildProjectSteps, EXTENSION_NAME } from './project-steps.ts';
import { startSkillyard } from './registry-servers.ts';
import { startSlowRegistry } from './slow-registry.ts';
import {
  createAddScenario,
  createImportScenario,
  createPackScenario,
  createPlugin,
  createPublishScenario,
} from './source-steps.ts';
import { describeMachine, printTable } from './table.ts';
import {
  computeMedian,
  measureInterleaved,
  type RunContext,
  timeCommand,
  timeWithCpu,
} from './timing.ts';

const SKILLS_PER_EXTENSION = 20;
const SECTIONS = ['installed', 'hand-written', 'sources'];

/** A command line and its CPU time in ms. */
type Sample = [command: string, ms: number];

/** One column of a table. */
interface BenchmarkColumn {
  title: string;
  runRound(): Promise<Sample[]>;
}

async function runSteps(steps: BenchmarkStep[], runContext: RunContext): Promise<Sample[]> {
  const samples: Sample[] = [];
  for (const [command, isCorrect] of steps) {
    const { cpuMs, stdout } = await timeWithCpu(
      [...skillyardCommand, ...command.split(' ')],
      runContext,
    );
    assert.ok(isCorrect(stdout, runContext.cwd), `skillyard ${command} gave a wrong result`);
    samples.push([command, cpuMs]);
  }
  return samples;
}

/**
 * Sets up a project that installs the first `installedCount` extensions, and has the other skills
 * as unmanaged ones.
 */
async function setUpProjectRounds(
  extensions: Extension[],
  installedCount: number,
): Promise<BenchmarkColumn['runRound']> {
  const registry = await startSlowRegistry([
    ...extensions,
    makeExtension('extra', SKILLS_PER_EXTENSION),
  ]);
  const runContext = { cwd: createBenchProject(), env: createBenchUserEnv(registry.url) };
  for (const { skills } of extensions.slice(installedCount))
    writeSkills(join(runContext.cwd, '.agents/skills'), skills);
  await timeCommand(
    [...skillyardCommand, 'add', ...extensions.slice(0, installedCount).map(({ name }) => name)],
    runContext,
  );
  commitAll(runContext.cwd);
  const update = makeExtension(EXTENSION_NAME, SKILLS_PER_EXTENSION, '1.1.0');
  registry.publish(update);
  return () => runSteps(buildProjectSteps(extensions, update), runContext);
}

/** Each round uses a new home directory and new project directories. */
async function setUpSourceRounds(extensions: Extension[]): Promise<BenchmarkColumn['runRound']> {
  const size = extensions.length * SKILLS_PER_EXTENSION;
  const largeExtension = makeExtension('large', size);
  const { url } = await startSlowRegistry([largeExtension, createPlugin(size / 10)]);
  const skillyardRegistry = await startSkillyard({});
  const token = skillyardRegistry.headers.authorization?.replace('Bearer ', '');
  const publishScenario = createPublishScenario(extensions);
  const scenarios = [
    createAddScenario(largeExtension),
    createImportScenario(extensions),
    createPackScenario(largeExtension),
    publishScenario,
  ];
  return async () => {
    const samples = [];
    for (const scenario of scenarios) {
      const env = createBenchUserEnv(scenario === publishScenario ? skillyardRegistry.url : url);
      appendFileSync(
        join(env.HOME, '.npmrc'),
        `${skillyardRegistry.url.slice(5)}/:_authToken=${token}\n`,
      );
      const cwd = createBenchProject();
      scenario.prepare(cwd);
      samples.push(...(await runSteps(scenario.steps, { cwd, env })));
      for (const directory of [cwd, env.HOME]) rmSync(directory, { recursive: true });
    }
    return samples;
  };
}

async function printResults(
  title: string,
  benchmarkColumns: BenchmarkColumn[],
  runCount: number,
): Promise<void> {
  if (benchmarkColumns.length === 0) return;
  const columns = [
    ...(
      await measureInterleaved(benchmarkColumns, runCount, ({ runRound }) => runRound())
    ).values(),
  ];
  const rows = (columns[0]?.[0] ?? []).map(([command], stepIndex) => [
    `\`${command.replace(/\S+-skill-000/, '<skill>').replace(EXTENSION_NAME, '<extension>')}\``,
    ...columns.map((rounds) =>
      computeMedian(rounds.map((samples) => samples[stepIndex]?.[1] ?? NaN)),
    ),
  ]);
  const header = ['Command', ...benchmarkColumns.map((column) => column.title)];
  printTable(`${title}. CPU ms, median of ${runCount}.`, header, rows);
}

export async function run(args: string[]): Promise<void> {
  const options = {
    runs: { type: 'string', default: '3' },
    skills: { type: 'string', default: '200,2000' },
    only: { type: 'string', default: SECTIONS.join() },
  } as const;
  const { values } = parseArgs({ args, options });
  isolateNetwork();
  console.log(describeMachine());
  const [projects, sources]: [BenchmarkColumn[], BenchmarkColumn[]] = [[], []];
  const sizes = values.skills.split(',').map(Number);
  const allExtensions = makeExtensions(
    Math.max(...sizes) / SKILLS_PER_EXTENSION,
    SKILLS_PER_EXTENSION,
  );
  for (const section of values.only.split(',')) {
    assert.ok(SECTIONS.includes(section), `--only takes some of ${SECTIONS.join(', ')}`);
    for (const size of sizes) {
      const [extensions, title] = [
        allExtensions.slice(0, size / SKILLS_PER_EXTENSION),
        size.toLocaleString('en-US'),
      ];
      if (section === 'sources')
        sources.push({ title, runRound: await setUpSourceRounds(extensions) });
      else {
        const round = await setUpProjectRounds(
          extensions,
          section === 'installed' ? extensions.length : 1,
        );
        projects.push({ title: `${title} ${section}`, runRound: round });
      }
    }
  }
  await printResults('In a project', projects, Number(values.runs));
  await printResults('On a source', sources, Number(values.runs));
  // The registries that were started would keep this process alive.
  process.exit(0);
}

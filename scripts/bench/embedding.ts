// Compares the library with pi's loader, then times the HTTP and MCP servers. docs/benchmarks.md
// has the method.
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { checkoutRoot } from '../checkout.ts';
import { startWithConflicts } from './embedding-conflicts.ts';
import { type EmbeddingScenario, runSoakTest, startHttp, startMcp } from './embedding-servers.ts';
import { makeExtensions, writeFiles, writeSkills } from './fixtures.ts';
import { createBenchProject, createBenchUserEnv, isolateNetwork } from './isolation.ts';
import { installPeer, PEERS } from './peers.ts';
import { skillyardCommand } from './programs.ts';
import { type Cell, describeMachine, formatRatio, printTable } from './table.ts';
import { computeMedian, measureInterleaved, timeCommand } from './timing.ts';

const SKILLS_PER_EXTENSION = 100;
const PROCESS_COUNT = 7;
const REQUEST_COUNT = 21;
const CHANGE_COUNT = 7;
const MEMORY_CHECKPOINTS = [1000, 2500, 5000, 7500, 10_000];

type Modules = Record<string, string>;
type ProbeResults = Record<string, { samples: number[]; afterEdit: number[] } | undefined>;

/** Creates two scenarios with the same skills: unmanaged, and installed from tarballs. */
async function createScenarios(count: number): Promise<EmbeddingScenario[]> {
  const extensions = makeExtensions(count / SKILLS_PER_EXTENSION, SKILLS_PER_EXTENSION);
  const skill = Object.keys(extensions[0]?.skills ?? {})[0] ?? '';
  function createScenario(kind: string): EmbeddingScenario {
    const cwd = createBenchProject();
    const directory = join(cwd, '.agents/skills');
    const label = `${count.toLocaleString('en-US')} ${kind}`;
    const edited = join(directory, skill, 'SKILL.md');
    return { label, count, cwd, env: createBenchUserEnv(), directory, skill, edited };
  }
  const [unmanaged, installed] = [createScenario('hand-written'), createScenario('installed')];
  for (const { name, skills, tarball } of extensions) {
    writeSkills(unmanaged.directory, skills);
    writeFiles(installed.cwd, { [`${name}.tgz`]: tarball });
  }
  await timeCommand(
    [...skillyardCommand, 'add', ...extensions.map(({ name }) => `./${name}.tgz`)],
    installed,
  );
  return [unmanaged, installed];
}

async function runProbe(
  mode: string,
  modules: Modules,
  scenario: EmbeddingScenario,
): Promise<ProbeResults> {
  const script = join(checkoutRoot, 'scripts/bench/embedding-probe.mjs');
  const job = JSON.stringify({ ...scenario, modules });
  return JSON.parse((await timeCommand([process.execPath, script, mode, job], scenario)).stdout);
}

async function compareInProcess(modules: Modules, scenario: EmbeddingScenario): Promise<Cell[][]> {
  const firstCallSamples = await measureInterleaved(
    Object.keys(modules),
    PROCESS_COUNT,
    async (name) => {
      const results = await runProbe('first', { [name]: modules[name] ?? '' }, scenario);
      return results[name]?.samples[0] ?? Number.NaN;
    },
  );
  const { skillyard: skillyardResult, pi } = await runProbe('repeat', modules, scenario);
  const createRow = (
    call: string,
    skillyardSamples: number[] = [],
    peerSamples: number[] = [],
  ): Cell[] => [
    scenario.label,
    call,
    computeMedian(skillyardSamples),
    computeMedian(peerSamples),
    formatRatio(computeMedian(peerSamples), computeMedian(skillyardSamples)),
  ];
  return [
    createRow('first', firstCallSamples.get('skillyard'), firstCallSamples.get('pi')),
    createRow('repeated', skillyardResult?.samples, pi?.samples),
    createRow('after an edit', skillyardResult?.afterEdit, pi?.afterEdit),
  ];
}

async function timeRequests(scenario: EmbeddingScenario): Promise<Map<string, number>> {
  const medians = new Map<string, number>();
  for (const startServer of [startHttp, startMcp, startWithConflicts]) {
    const server = await startServer(scenario);
    try {
      // Each change is timed separately; otherwise the other requests would always follow a change.
      const changes = Object.entries(server.changes).map(
        (change) => [[change], CHANGE_COUNT] as const,
      );
      for (const [requests, count] of [
        [Object.entries(server.requests), REQUEST_COUNT] as const,
        ...changes,
      ]) {
        const samples = await measureInterleaved([...requests], count, async ([, send]) => {
          const startTime = performance.now();
          await send();
          return performance.now() - startTime;
        });
        for (const [[name], times] of samples) medians.set(name, computeMedian(times));
      }
    } finally {
      await server.stop();
    }
  }
  return medians;
}

async function measureMemory(scenario: EmbeddingScenario): Promise<Cell[][]> {
  const rows: Cell[][] = [];
  for (const [name, startServer] of Object.entries({ HTTP: startHttp, MCP: startMcp })) {
    const server = await startServer(scenario);
    const memorySamples = await runSoakTest(server, scenario, MEMORY_CHECKPOINTS).finally(
      server.stop,
    );
    rows.push([`${name}, live`, ...memorySamples.map(({ heap }) => heap.toFixed(1))]);
    rows.push([`${name}, resident`, ...memorySamples.map(({ resident }) => resident.toFixed(0))]);
  }
  return rows;
}

export async function run(args: string[]): Promise<void> {
  const { quick } = parseArgs({ args, options: { quick: { type: 'boolean' } } }).values;
  const modules: Modules = {
    skillyard: join(checkoutRoot, 'packages/core/dist/index.js'),
    pi: join(installPeer('pi'), PEERS.pi.package, 'dist/core/skills.js'),
  };
  isolateNetwork();
  console.log(describeMachine());
  const scenarios = [...(await createScenarios(200)), ...(await createScenarios(2000))];

  const rows = [];
  for (const scenario of scenarios) rows.push(...(await compareInProcess(modules, scenario)));
  const header = ['Skills', 'Call', 'Skillyard', `pi ${PEERS.pi.version}`, 'Faster by'];
  printTable('In process, median ms', header, rows);
  if (quick) return;

  const columns: Map<string, number>[] = [];
  for (const scenario of scenarios) columns.push(await timeRequests(scenario));
  printTable(
    'One request, median ms',
    ['Request', ...scenarios.map(({ label }) => label)],
    [...(columns[0]?.keys() ?? [])].map((name) => [
      name,
      ...columns.map((column) => column.get(name)),
    ]),
  );
  for (const scenario of scenarios.slice(0, 1)) {
    printTable(
      `Memory in MB after so many requests, ${scenario.label} skills`,
      ['Server', ...MEMORY_CHECKPOINTS.map((checkpoint) => checkpoint.toLocaleString('en-US'))],
      await measureMemory(scenario),
    );
  }
}

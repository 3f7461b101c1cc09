// Compares `check` with `listMs` in a fresh clone of a vendored project. docs/benchmarks.md has the
// method.
import assert from 'node:assert/strict';
import { parseArgs } from 'node:util';
import { makeExtensions } from './fixtures.ts';
import {
  commitAll,
  createBenchDirectory,
  createBenchProject,
  createBenchUserEnv,
  isolateNetwork,
} from './isolation.ts';
import { skillyardCommand } from './programs.ts';
import { startSlowRegistry } from './slow-registry.ts';
import { describeMachine, formatRatio, printTable } from './table.ts';
import { computeMedian, measureInterleaved, timeCommand } from './timing.ts';

const [EXTENSION_COUNT, SKILLS_PER_EXTENSION] = [100, 20];

export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: { runs: { type: 'string', default: '9' } } });
  isolateNetwork();
  console.log(describeMachine());
  const extensions = makeExtensions(EXTENSION_COUNT, SKILLS_PER_EXTENSION);
  const { url } = await startSlowRegistry(extensions);
  const origin = { cwd: createBenchProject(), env: createBenchUserEnv(url) };
  const clone = { cwd: createBenchDirectory(), env: createBenchUserEnv(url) };
  await timeCommand([...skillyardCommand, 'add', ...extensions.map(({ name }) => name)], origin);
  const vendorResult = await timeCommand([...skillyardCommand, 'vendor'], origin);
  commitAll(origin.cwd);
  await timeCommand(['git', 'clone', '--quiet', origin.cwd, '.'], clone);

  const samples = await measureInterleaved(
    ['list', 'check', 'install'],
    Number(values.runs),
    async (name) => {
      const { ms, stdout } = await timeCommand([...skillyardCommand, name, '--json'], clone);
      const { skills, changed } = JSON.parse(stdout);
      assert.equal(skills.length ?? skills, EXTENSION_COUNT * SKILLS_PER_EXTENSION);
      assert.ok(!changed);
      return ms;
    },
  );
  const listMs = computeMedian(samples.get('list') ?? []);
  printTable(
    `A clone with ${EXTENSION_COUNT * SKILLS_PER_EXTENSION} vendored skills. Median of ${values.runs}. vendor took ${Math.round(vendorResult.ms)} ms.`,
    ['', 'ms', 'Against list'],
    [...samples].map(([name, runs]) => [
      name,
      computeMedian(runs),
      formatRatio(computeMedian(runs), listMs),
    ]),
  );
}

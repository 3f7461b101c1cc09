// Times a no-op install with nested manifests. docs/benchmarks.md has the method.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { type Extension, makeExtensions, writeFiles } from './fixtures.ts';
import { createBenchProject, createBenchUserEnv, isolateNetwork } from './isolation.ts';
import { skillyardCommand } from './programs.ts';
import { startSlowRegistry } from './slow-registry.ts';
import { describeMachine, formatRatio, printTable } from './table.ts';
import {
  computeMedian,
  measureInterleaved,
  type RunContext,
  timeCommand,
  timeWithCpu,
} from './timing.ts';

const PACKAGE_COUNT = 50;

/** Creates a repository with a manifest in each directory of `layout`, and installs it. */
async function createInstalledProject(
  layout: Array<[string, Extension[]]>,
  url: string,
): Promise<RunContext> {
  const runContext = { cwd: createBenchProject(), env: createBenchUserEnv(url) };
  for (const [directory, layerExtensions] of layout) {
    const extensions = Object.fromEntries(
      layerExtensions.map(({ name, version }) => [name, version]),
    );
    writeFiles(join(runContext.cwd, directory), {
      'skillyard.json': JSON.stringify({ extensions }),
    });
  }
  await timeCommand([...skillyardCommand, 'install'], runContext);
  for (const [directory, layerExtensions] of layout)
    for (const name of layerExtensions.flatMap(({ skills }) => Object.keys(skills)))
      assert.ok(
        existsSync(join(runContext.cwd, directory, '.claude/skills', name, 'SKILL.md')),
        name,
      );
  return runContext;
}

async function measureNoOpInstall(runContext: RunContext): Promise<number[]> {
  const { ms, cpuMs, stdout } = await timeWithCpu(
    [...skillyardCommand, 'install', '--json'],
    runContext,
  );
  assert.equal(JSON.parse(stdout).changed, false);
  return [ms, cpuMs];
}

export async function run(args: string[]): Promise<void> {
  const options = {
    runs: { type: 'string', default: '9' },
    skills: { type: 'string', default: '10' },
  } as const;
  const { values } = parseArgs({ args, options });
  isolateNetwork();
  console.log(describeMachine());
  const allExtensions = makeExtensions(PACKAGE_COUNT + 1, Number(values.skills));
  const { url } = await startSlowRegistry(allExtensions);
  const nestedLayout = allExtensions.map((extension, index): [string, Extension[]] => [
    index ? `packages/p${index}` : '.',
    [extension],
  ]);
  const runContexts = [
    await createInstalledProject([['.', allExtensions]], url),
    await createInstalledProject(nestedLayout, url),
  ];
  const samples = [
    ...(await measureInterleaved(runContexts, Number(values.runs), measureNoOpInstall)).values(),
  ];
  const rows = ['Wall ms', 'CPU ms'].map((label, index) => {
    const [singleManifestMs = NaN, nestedMs = NaN] = samples.map((runs) =>
      computeMedian(runs.map((run) => run[index] ?? NaN)),
    );
    return [label, singleManifestMs, nestedMs, formatRatio(nestedMs, singleManifestMs)];
  });
  printTable(
    `install with nothing to do: ${allExtensions.length} extensions of ${values.skills} skills. Median of ${values.runs}.`,
    ['', 'One manifest', `${PACKAGE_COUNT} nested`, 'Ratio'],
    rows,
  );
}

// Times `git status` with Skillyard's symlinks present. docs/benchmarks.md has the method.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { type Files, generateText, makeExtension } from './fixtures.ts';
import { commitAll, createBenchProject, createBenchUserEnv, isolateNetwork } from './isolation.ts';
import { skillyardCommand } from './programs.ts';
import { startSlowRegistry } from './slow-registry.ts';
import { type Cell, describeMachine, printTable } from './table.ts';
import { computeMedian, measureInterleaved, timeCommand, timeWithCpu } from './timing.ts';

/** The baseline: git does not traverse an ignored directory. */
const IGNORE_DOT_DIRECTORIES = '/.*\n';

/**
 * Generates names of two or three words. Numbered names would have longer common prefixes than real
 * ones.
 */
function generateNames(count: number): string[] {
  const names = new Set<string>();
  for (let seed = 0; names.size < count; seed++) {
    const words = generateText(`name ${seed}`, 30).split(' ');
    names.add(words.slice(0, seed % 3 ? 3 : 2).join('-'));
  }
  // Shuffles the names: two-word names are exhausted first, so the longer ones would otherwise be
  // last.
  const sortKeys = new Map([...names].map((name) => [name, generateText(name, 60)]));
  return [...names].sort((a, b) => (sortKeys.get(a) ?? '').localeCompare(sortKeys.get(b) ?? ''));
}

async function measureGitStatus(count: number): Promise<Cell[]> {
  const names = generateNames(count);
  const files: Files = {};
  for (const name of names)
    files[`skills/${name}/SKILL.md`] = `---\nname: ${name}\ndescription: Use for ${name}.\n---\n`;
  const { url } = await startSlowRegistry([makeExtension('kit', 0, '1.0.0', files)]);
  const runContext = { cwd: createBenchProject(), env: createBenchUserEnv(url) };
  await timeCommand([...skillyardCommand, 'add', 'kit', '--yes'], runContext);
  commitAll(runContext.cwd);

  const excludePath = join(runContext.cwd, '.git/info/exclude');
  const samples = await measureInterleaved([IGNORE_DOT_DIRECTORIES, ''], 5, async (lines) => {
    writeFileSync(excludePath, lines);
    const { cpuMs, stdout } = await timeWithCpu(['git', 'status', '--porcelain'], runContext);
    assert.equal(stdout, '');
    return cpuMs;
  });
  return [count, ...[...samples.values()].map(computeMedian)];
}

export async function run(args: string[]): Promise<void> {
  const options = { skills: { type: 'string', default: '20,200,1000,2000,20000' } } as const;
  const { values } = parseArgs({ args, options });
  isolateNetwork();
  console.log(describeMachine());
  const rows = [];
  for (const count of values.skills.split(',')) rows.push(await measureGitStatus(Number(count)));
  const header = ['Skills', 'Without us', 'With us'];
  printTable('git status. CPU ms, median of 5.', header, rows);
}

import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createBenchDirectory, type Env } from './isolation.ts';
import type { CommandLine } from './programs.ts';

export interface RunContext {
  cwd: string;
  env: Env;
}

export interface TimedResult {
  /** Wall time, from spawn to exit. */
  ms: number;
  stdout: string;
}

/** Times one command, and throws unless it exits with `expectedCode`. */
export async function timeCommand(
  command: CommandLine,
  runContext: RunContext,
  expectedCode = 0,
): Promise<TimedResult> {
  const [program = '', ...args] = command;
  // Output goes to files, because a peer may exit before a pipe has drained.
  const directory = createBenchDirectory();
  const files = ['stdout', 'stderr'].map((name) => join(directory, name));
  const descriptors = files.map((file) => openSync(file, 'w'));
  const start = performance.now();
  const child = spawn(program, args, { ...runContext, stdio: ['ignore', ...descriptors] });
  const [code] = await once(child, 'exit');
  const ms = performance.now() - start;
  for (const descriptor of descriptors) closeSync(descriptor);
  const [stdout = '', stderr = ''] = files.map((file) => readFileSync(file, 'utf8'));
  if (code === expectedCode) return { ms, stdout };
  throw new Error(`${command.join(' ')} exited with ${code}:\n${(stdout + stderr).slice(-2000)}`);
}

/** CPU time includes child processes, and varies less than wall time on a busy machine. */
export async function timeWithCpu(command: CommandLine, runContext: RunContext) {
  const reportPath = join(createBenchDirectory(), 'times');
  const result = await timeCommand(
    ['bash', '-c', '"$@" && times > "$0"', reportPath, ...command],
    runContext,
  );
  const durations = [...readFileSync(reportPath, 'utf8').matchAll(/(\d+)m([\d.]+)s/g)];
  const cpuMs = durations.reduce(
    (sum, [, min, sec]) => sum + Number(min) * 6e4 + Number(sec) * 1e3,
    0,
  );
  return { ...result, cpuMs };
}

const hasGnuTime = spawnSync('time', ['--format=%M', 'true']).status === 0;

/** Times one command, and also returns its peak resident memory in MB if GNU time is installed. */
export async function timeWithPeakMemory(
  command: CommandLine,
  runContext: RunContext,
): Promise<TimedResult & { mb?: number }> {
  if (!hasGnuTime) return timeCommand(command, runContext);
  const reportPath = join(createBenchDirectory(), 'peak');
  const result = await timeCommand(
    ['time', '--format=%M', `--output=${reportPath}`, ...command],
    runContext,
  );
  return { ...result, mb: (Number(readFileSync(reportPath, 'utf8')) * 1024) / 1e6 };
}

export function computeMedian(values: readonly number[]): number {
  const sortedValues = [...values].sort((a, b) => a - b);
  const middle = (sortedValues.length - 1) / 2;
  return ((sortedValues[Math.floor(middle)] ?? NaN) + (sortedValues[Math.ceil(middle)] ?? NaN)) / 2;
}

/**
 * Measures every subject once per round, rotating the order so that load spikes affect all subjects
 * equally. Returns each subject's samples.
 */
export async function measureInterleaved<Subject, Sample>(
  subjects: readonly Subject[],
  roundCount: number,
  measure: (subject: Subject) => Promise<Sample>,
): Promise<Map<Subject, Sample[]>> {
  const samples = new Map(subjects.map((subject) => [subject, [] as Sample[]]));
  for (let round = 0; round < roundCount; round++) {
    const startIndex = round % subjects.length;
    for (const subject of [...subjects.slice(startIndex), ...subjects.slice(0, startIndex)]) {
      samples.get(subject)?.push(await measure(subject));
    }
  }
  return samples;
}

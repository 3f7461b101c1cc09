import { setTimeout as sleep } from 'node:timers/promises';
import { Pool } from 'undici';
import { createLargeExtension } from './registry-corpus.ts';
import { preparePublish, type RegistryServer } from './registry-servers.ts';
import type { Cell } from './table.ts';
import { computeMedian } from './timing.ts';

const INTERVAL_MS = 5;
const MiB = 1024 * 1024;

export const PUBLISH_TABLE_HEADER = [
  'MiB of text',
  'Publish s',
  'Reads',
  'p50 ms',
  'p99 ms',
  'Worst ms',
];

export function computePercentile(values: readonly number[], fraction: number): number | undefined {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * fraction) - 1];
}

/**
 * Times reads while `operation` runs. Reads start at a fixed interval without waiting for earlier
 * responses; otherwise a stall of seconds would count as one slow read.
 */
export async function timeReadsDuring(
  server: RegistryServer,
  paths: string[],
  operation: () => Promise<unknown>,
) {
  const pool = new Pool(server.url);

  async function timeRead(path = ''): Promise<number> {
    const start = performance.now();
    const { statusCode, body } = await pool.request({
      method: 'GET',
      path,
      headers: server.headers,
    });
    await body.dump();
    if (statusCode !== 200) throw new Error(`${server.url}${path} gave ${statusCode}.`);
    return performance.now() - start;
  }

  const start = performance.now();
  const durationPromise = operation().then(() => performance.now() - start);
  const reads: Array<Promise<number>> = [];
  do reads.push(timeRead(paths[reads.length % paths.length]));
  while (!(await Promise.race([durationPromise, sleep(INTERVAL_MS)])));
  const times = await Promise.all(reads);
  await pool.close();
  return { ms: await durationPromise, times };
}

export async function timeReadsDuringPublish(
  server: RegistryServer,
  paths: string[],
): Promise<Cell[]> {
  const extension = createLargeExtension();
  const { ms, times } = await timeReadsDuring(server, paths, preparePublish(server, extension));
  const statistics = [
    computeMedian(times),
    computePercentile(times, 0.99),
    computePercentile(times, 1),
  ];
  return [extension.bytes / MiB, ms / 1000, times.length, ...statistics];
}

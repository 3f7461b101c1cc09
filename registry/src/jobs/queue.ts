import { once } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { SkillyardError } from '@skillyard/core/base';
import pLimit from 'p-limit';
import type { Database, DatabaseLocation } from '../storage/database.ts';
import type { JOBS, JobName, JobResponse } from './jobs.ts';

type Job<Name extends JobName> = (typeof JOBS)[Name];
type Arguments<Name extends JobName> =
  Parameters<Job<Name>> extends [Database, ...infer Rest] ? Rest : never;

/** Without these limits, V8 scales the thread's uncollected garbage with the machine's memory. */
const HEAP_LIMITS = { maxYoungGenerationSizeMb: 8 };

export interface Jobs {
  run<Name extends JobName>(
    name: Name,
    ...args: Arguments<Name>
  ): Promise<Awaited<ReturnType<Job<Name>>>>;
  /** Waits for the queued jobs, and stops the thread. */
  stop(): Promise<void>;
}

/**
 * Runs jobs on a worker thread, which starts with the first job. Jobs run serially, because each
 * needs several times its package's size in memory.
 */
export function startJobs(location: DatabaseLocation, connections: number): Jobs {
  const queue = pLimit(1);
  let worker: Worker | undefined;

  async function sendRequest(name: JobName, args: unknown[]): Promise<unknown> {
    // Both threads start from `main.ts`, which checks `isMainThread`. A worker that fails exits,
    // and the next job starts a new one.
    worker ??= new Worker(join(__dirname, '../skillyard-registry.cjs'), {
      workerData: { location, connections },
      resourceLimits: HEAP_LIMITS,
    }).on('error', () => {
      worker = undefined;
    });
    worker.postMessage({ name, args });
    const [response] = (await once(worker, 'message')) as [JobResponse];
    if ('result' in response) return response.result;
    if ('internalError' in response) throw response.internalError;
    throw new SkillyardError(
      response.rejection.code,
      response.rejection.message,
      response.rejection,
    );
  }

  return {
    run: (name, ...args) => queue(() => sendRequest(name, args)) as never,
    stop: () =>
      queue(async () => {
        worker?.postMessage('stop');
        if (worker) await once(worker, 'exit');
      }),
  };
}

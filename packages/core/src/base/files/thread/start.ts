import { Worker } from 'node:worker_threads';
import type { JobResponse, Thread, ThreadData } from './messages.ts';
import program from './program.ts?thread';

const IDLE_TIMEOUT_MS = 1000;
/**
 * The buffers of finished jobs are freed only by garbage collection, which a small heap triggers
 * early.
 */
const HEAP_LIMITS = { maxYoungGenerationSizeMb: 3 };

/** The thread exits after `IDLE_TIMEOUT_MS` without jobs, and never keeps an idle process alive. */
export function startThread(onEnd: () => void): Thread {
  const pendingJobCount = new Int32Array(new SharedArrayBuffer(4)).fill(-1);
  const workerData: ThreadData = { pendingJobCount };
  const options = { eval: true, workerData, resourceLimits: HEAP_LIMITS, execArgv: [], env: {} };
  const worker = new Worker(program, options);
  const listeners: Array<(response: JobResponse) => void> = [];
  function stopThread(error?: Error): void {
    clearTimeout(idleTimer);
    onEnd();
    for (const listener of listeners.splice(0)) listener({ error });
    void worker.terminate();
  }
  const idleTimer = setTimeout(
    () => listeners.length === 0 && stopThread(),
    IDLE_TIMEOUT_MS,
  ).unref();
  worker.on('error', stopThread).on('message', (response: JobResponse) => {
    listeners.shift()?.(response);
    if (listeners.length === 0) worker.unref();
    idleTimer.refresh();
  });
  worker.unref();

  return {
    hasCapacity(queueLength) {
      const jobCount = Atomics.load(pendingJobCount, 0);
      return jobCount >= 0 && jobCount < queueLength;
    },
    run(job) {
      Atomics.add(pendingJobCount, 0, 1);
      worker.ref();
      worker.postMessage(job, 'bytes' in job ? [job.bytes] : []);
      return new Promise((resolve, reject) =>
        listeners.push(({ files, error }) =>
          error ? reject(Object.assign(new Error(error.message), error)) : resolve(files),
        ),
      );
    },
  };
}

import { parentPort, workerData } from 'node:worker_threads';
import { SkillyardError } from '@skillyard/core/base';
import { type Database, openDatabase } from '../storage/database.ts';
import { JOBS, type JobRequest, type JobResponse } from './jobs.ts';

type Job = (database: Database, ...args: unknown[]) => Promise<unknown>;

/** The worker thread: handles each request from `startJobs`, on a separate database connection. */
export function serveJobs(): void {
  let database: Database | undefined;

  async function handleRequest({ name, args }: JobRequest): Promise<JobResponse> {
    try {
      database ??= await openDatabase(workerData.location, { connections: workerData.connections });
      return { result: await (JOBS[name] as Job)(database, ...args) };
    } catch (error) {
      if (!database || !(error instanceof SkillyardError))
        return { internalError: toPlainError(error) };
      const { code, message, hint, details } = error;
      return { rejection: { code, message, hint, details } };
    }
  }

  parentPort?.on('message', async (request: JobRequest | 'stop') => {
    if (request !== 'stop') return parentPort?.postMessage(await handleRequest(request));
    await database?.[Symbol.asyncDispose]();
    parentPort?.close();
  });
}

/** A library's error may contain values that cannot be cloned to another thread. */
function toPlainError(error: unknown): Error {
  return new Error(error instanceof Error ? error.stack : String(error));
}

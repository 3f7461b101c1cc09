import { availableParallelism } from 'node:os';
import type { Thread } from './messages.ts';

/*
 * A large install delegates unpacking and writing to a worker thread while its queue has capacity,
 * and does the rest on the main thread with the same functions. Node's asynchronous calls would not
 * help: their three round trips per file cost as much as writing it.
 */

/** With fewer files, starting the thread takes more time than it saves. */
const MIN_FILES_FOR_THREAD = 600;

/** Enough jobs that the worker is not idle while the main thread runs one. */
export const SHORT_QUEUE_LENGTH = 4;
/** For bursts of jobs while the main thread reads downloads. */
export const LONG_QUEUE_LENGTH = 64;

let expectedFileCount = 0;
let startupPromise: Promise<void> | undefined;
let thread: Thread | undefined;

/** Announces that about `fileCount` files will be written, so that the thread can start in advance. */
export function prepareThreadForFiles(fileCount: number): Promise<void> | undefined {
  expectedFileCount += fileCount;
  if (expectedFileCount >= MIN_FILES_FOR_THREAD)
    startupPromise ??= startSharedThread().catch(() => {});
  return startupPromise;
}

/** May fail, such as when a host forbids threads. The main thread then runs every job. */
async function startSharedThread(): Promise<void> {
  if (availableParallelism() < 2) return;
  thread = (await import('./start.ts')).startThread(() => {
    [expectedFileCount, startupPromise, thread] = [0, undefined, undefined];
  });
}

export function findAvailableThread(queueLength: number): Thread | undefined {
  return thread?.hasCapacity(queueLength) ? thread : undefined;
}

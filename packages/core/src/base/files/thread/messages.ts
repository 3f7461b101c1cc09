import type { PackedFiles } from './packed-files.ts';

export interface Link {
  path: string;
  target: string;
}

/** A job for the worker thread. */
export type Job =
  | ({ kind: 'write'; root: string } & PackedFiles)
  | { kind: 'link'; links: readonly Link[] }
  | { kind: 'unpack'; bytes: ArrayBuffer; maxBytes: number };

export interface JobResponse {
  /** The unpacked files. */
  files?: PackedFiles | undefined;
  /** The error's fields, if the job failed. */
  error?: { message: string };
}

export interface ThreadData {
  /** The number of unfinished jobs. Negative while the thread accepts none. */
  pendingJobCount: Int32Array;
}

export interface Thread {
  /** Whether the thread is running and has fewer than `queueLength` pending jobs. */
  hasCapacity(queueLength: number): boolean;
  run(job: Job): Promise<PackedFiles | undefined>;
}

// The entry point of the worker thread, which start.ts starts.
import { parentPort, workerData } from 'node:worker_threads';
import { getErrorMessage } from '../../errors.ts';
import { createMemoryBlob } from '../blob.ts';
import { writeFiles } from '../directory.ts';
import { createDirectoryLink } from '../disk.ts';
import { openMemorySpool } from '../spool.ts';
import { readTarball } from '../tar.ts';
import type { Job, JobResponse, ThreadData } from './messages.ts';
import { type PackedFiles, packFiles, unpackFiles } from './packed-files.ts';

const { pendingJobCount }: ThreadData = workerData;

function runJob(job: Job): PackedFiles | undefined {
  if (job.kind === 'unpack') {
    const spool = openMemorySpool(job.maxBytes);
    const tree = readTarball(createMemoryBlob(Buffer.from(job.bytes)), {
      spool,
      hasTopLevelDirectory: true,
    });
    // A link to a file uses no space in the spool, but does in a message.
    const size = [...tree.values()].reduce((sum, file) => sum + file.size, 0);
    return size <= job.maxBytes ? packFiles([...tree]) : undefined;
  }
  if (job.kind === 'write') writeFiles(job.root, unpackFiles(job));
  else for (const { path, target } of job.links) createDirectoryLink(target, path);
  return undefined;
}

function handleJob(job: Job): JobResponse {
  try {
    return { files: runJob(job) };
  } catch (error) {
    // Cloning an error would lose its code and its path.
    return { error: { ...(error as object), message: getErrorMessage(error) } };
  }
}

parentPort?.on('message', (job: Job) => {
  const response = handleJob(job);
  parentPort?.postMessage(response, response.files ? [response.files.bytes] : []);
  Atomics.sub(pendingJobCount, 0, 1);
});
Atomics.store(pendingJobCount, 0, 0);

import { renderChanges, renderContent } from '../catalog/render-jobs.ts';
import { setTag } from '../packages/changes.ts';
import { eraseWithdrawnVersions } from '../packages/erase.ts';
import { handlePackagePut } from '../packages/publish.ts';
import { reindexPackage } from '../packages/reindex.ts';
import { withdrawVersions } from '../packages/withdraw.ts';
import { approveSubmission, rejectSubmission } from '../review/decisions.ts';

/**
 * The jobs that unpack, check, index or render a package. They take seconds for a large package, so
 * the server runs them on a worker thread. Arguments and results must be plain data.
 */
export const JOBS = {
  handlePackagePut,
  setTag,
  withdrawVersions,
  eraseWithdrawnVersions,
  approveSubmission,
  rejectSubmission,
  reindexPackage,
  renderContent,
  renderChanges,
};

export type JobName = keyof typeof JOBS;

export interface JobRequest {
  name: JobName;
  args: unknown[];
}

export type JobResponse =
  | { result: unknown }
  | { rejection: { code: string; message: string; hint?: string; details: readonly string[] } }
  | { internalError: Error };

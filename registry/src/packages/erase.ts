import { dirname } from 'node:path';
import { getErrorMessage, tryStat } from '@skillyard/core/base';
import { findSubmissionByVersion } from '../review/submissions.ts';
import { type Database, openDatabase } from '../storage/database.ts';
import type { ResidualCopy } from '../storage/engine.ts';
import { findMove, isCopyOf, listCandidateFiles } from '../storage/moved-file.ts';
import { findPackage, findVersion } from './records.ts';
import { withdrawVersionOrSubmission } from './withdraw.ts';

export interface Erasure {
  /** The SQLite files, left by `move-to-postgres`, from which the versions were erased too. */
  erasedFiles: string[];
  remains: ResidualCopy[];
}

const EXTERNAL_COPIES: ResidualCopy = {
  location: 'Backups, disk and Redis snapshots, and the caches of clients that fetched it',
  remedy:
    'Delete the older backups and make a new one; after restoring one, withdraw again. Revoke any secret that it held.',
};

/** Erases every withdrawn version from the files that the registry controls. */
export async function eraseWithdrawnVersions(database: Database): Promise<Erasure> {
  const erasure: Erasure = { erasedFiles: [], remains: await database.eraseDeleted() };
  const move = await findMove(database);
  if (move && database.location.url) await eraseMovedFiles(database, move.file, erasure);
  else if (move) {
    erasure.remains.push({
      location: `${move.target}, to which this registry was moved and which still serves it`,
      remedy: 'Set DATABASE_URL and run `skillyard-registry withdraw` again.',
    });
  }
  erasure.remains.push(EXTERNAL_COPIES);
  return erasure;
}

async function eraseMovedFiles(
  database: Database,
  recordedFile: string | undefined,
  { erasedFiles, remains }: Erasure,
): Promise<void> {
  const remedy =
    'Delete it with its -wal file, or run `skillyard-registry withdraw` again with its directory as --data.';
  const initialCount = remains.length;
  for (const file of listCandidateFiles(database, recordedFile)) {
    try {
      if (!tryStat(file) || !(await isCopyOf(file, database))) continue;
      await using copy = await openDatabase({ data: dirname(file) });
      await replayWithdrawals(database, copy);
      await copy.eraseDeleted();
      erasedFiles.push(file);
    } catch (error) {
      remains.push({ location: `${file} (${getErrorMessage(error)})`, remedy });
    }
  }
  if (erasedFiles.length > 0 || remains.length > initialCount) return;
  const location = `${recordedFile ?? 'The registry.db'} from before move-to-postgres, if it still exists on another machine or path`;
  remains.push({ location, remedy });
}

/** Withdraws from `copy` each version that it still contains and `database` has withdrawn. */
async function replayWithdrawals(database: Database, copy: Database): Promise<void> {
  const withdrawals = await database.db.selectFrom('withdrawals').selectAll().execute();
  for (const { name, version, reason } of withdrawals) {
    const record = await findPackage(copy, name);
    const storedVersion =
      (record && (await findVersion(copy, record, version))) ??
      (await findSubmissionByVersion(copy, name, version));
    if (storedVersion) await withdrawVersionOrSubmission(copy, name, version, reason);
  }
}

import { formatCount, SkillyardError } from '@skillyard/core/base';
import type { Command } from 'commander';
import { recordEvent } from '../history/events.ts';
import { findPackageToReindex, reindexPackage } from '../packages/reindex.ts';
import { copyTables } from '../storage/copy.ts';
import { type Database, openDatabase } from '../storage/database.ts';
import { MOVE_ACTION } from '../storage/moved-file.ts';
import { printNote, printResult } from './output.ts';
import { addStorageCommand, getDatabaseUrl, type StorageOptions, withDatabase } from './storage.ts';

export function addMoveCommand(program: Command): void {
  addStorageCommand(
    program,
    'move-to-postgres',
    'copy everything from --data to DATABASE_URL',
  ).action(async (options: StorageOptions) => {
    if (!getDatabaseUrl()) {
      throw new SkillyardError('database-error', 'DATABASE_URL is not set.', {
        hint: 'Set it to the empty PostgreSQL database that the registry is to move to.',
      });
    }
    await using source = await openDatabase({ data: options.data });
    await withDatabase(options, 'new or existing', (target) =>
      moveDatabase(source, target, options),
    );
  });
}

async function moveDatabase(
  source: Database,
  target: Database,
  options: StorageOptions,
): Promise<void> {
  const details = { file: source.label, target: target.label };
  // The SQLite transaction writes nothing. It blocks other writers while the rows are read.
  const rows = await source.record((sourceTransaction) =>
    target.write(async (targetWriter) => {
      const counts = await copyTables(sourceTransaction, targetWriter);
      await recordEvent(targetWriter, null, MOVE_ACTION, '', details);
      return counts;
    }),
  );
  await source.record((sourceTransaction) =>
    recordEvent(sourceTransaction, null, MOVE_ACTION, '', details),
  );
  printNote('Copied. Now building the search index; if this is interrupted, `serve` finishes it.');
  for (
    let name = await findPackageToReindex(target);
    name;
    name = await findPackageToReindex(target)
  ) {
    const { errorMessage } = await reindexPackage(target, name);
    if (errorMessage) printNote(`warning: Search will not find ${name}: ${errorMessage}`);
  }
  const summary = `${formatCount(rows.packages ?? 0, 'package')} and ${formatCount(rows.people ?? 0, 'user')}`;
  printResult(options, { rows }, `Moved ${summary} to ${target.label}. ${source.label} is kept.`);
}

import { closeSync, fsyncSync, mkdirSync, openSync, renameSync, rmSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { SkillyardError, tryLstat } from '@skillyard/core/base';
import type { Command } from 'commander';
import { sql } from 'kysely';
import type { Database } from '../storage/database.ts';
import { printResult } from './output.ts';
import { addStorageCommand, getDatabaseUrl, type StorageOptions, withDatabase } from './storage.ts';

export function addBackupCommand(program: Command): void {
  addStorageCommand(
    program,
    'backup <file>',
    'copy the SQLite database, even while it serves',
  ).action((target: string, options: StorageOptions) => {
    const file = resolve(target);
    if (getDatabaseUrl()) {
      throw new SkillyardError('not-supported', 'This command backs up SQLite only.', {
        hint: "Use pg_dump: that database contains all of the registry's data.",
      });
    }
    if (tryLstat(file)) {
      throw new SkillyardError('file-exists', `${file} exists.`, {
        hint: 'Specify a path that does not exist.',
      });
    }
    return withDatabase(options, 'existing', async (database) => {
      await copyDatabaseTo(database, file);
      printResult(options, { file }, file);
    });
  });
}

/**
 * Writes to a temporary file and renames it after flushing, so that `file` is never a partial
 * backup.
 */
async function copyDatabaseTo({ db }: Database, file: string): Promise<void> {
  const temporaryFile = `${file}.${process.pid}.partial`;
  mkdirSync(dirname(file), { recursive: true });
  const descriptor = openSync(temporaryFile, 'wx', 0o600);
  try {
    await sql`vacuum into ${temporaryFile}`.execute(db);
    fsyncSync(descriptor);
    renameSync(temporaryFile, file);
  } finally {
    closeSync(descriptor);
    rmSync(temporaryFile, { force: true });
  }
}

import { homedir } from 'node:os';
import { join } from 'node:path';
import { type Command, Option } from 'commander';
import { type Database, openDatabase } from '../storage/database.ts';
import { parseText } from './argument-parsers.ts';

export interface StorageOptions {
  data: string;
  json?: boolean;
}

/** Adds a subcommand that works on the database. */
export function addStorageCommand(parent: Command, usage: string, summary: string): Command {
  const dataOption = new Option(
    '--data <directory>',
    'the SQLite data directory; DATABASE_URL overrides it',
  )
    .env('SKILLYARD_REGISTRY_DATA')
    .argParser(parseText)
    .default(join(homedir(), '.skillyard-registry'), '~/.skillyard-registry');
  return parent
    .command(usage)
    .description(summary)
    .addOption(dataOption)
    .option('--json', 'print the result as JSON');
}

export function getDatabaseUrl(): string | undefined {
  return process.env.DATABASE_URL?.trim() || undefined;
}

/**
 * Opens the database for `callback`. With `existing`, a mistyped --data is an error, and does not
 * create an empty registry.
 */
export async function withDatabase(
  { data }: StorageOptions,
  openMode: 'existing' | 'new or existing',
  callback: (database: Database) => Promise<void>,
): Promise<void> {
  const mayCreate = openMode !== 'existing';
  await using database = await openDatabase({ data, url: getDatabaseUrl() }, { mayCreate });
  await callback(database);
}

import { formatNumber, formatTable } from '@skillyard/core/base';
import type { Command } from 'commander';
import { listDownloadCounts, listFetches } from '../history/downloads.ts';
import { type EventFilter, readEvents } from '../history/events.ts';
import { findPackage, throwNotFound } from '../packages/records.ts';
import type { Database } from '../storage/database.ts';
import { parseCount, parseUser } from './argument-parsers.ts';
import { printData, printResult } from './output.ts';
import { addStorageCommand, type StorageOptions, withDatabase } from './storage.ts';

export function addHistoryCommands(program: Command): void {
  addStorageCommand(program, 'events', 'print the audit log, oldest first')
    .option('--user <user>', 'only what this user did', parseUser)
    .option('--subject <name>', 'only about this package, scope, team or user')
    .option('--after <id>', 'only events after this one', parseCount)
    .action((options: StorageOptions & EventFilter) =>
      withDatabase(options, 'existing', (database) => printEvents(database, options)),
    );

  addStorageCommand(program, 'downloads', 'count downloads, or list who fetched one version')
    .argument('[name[@version]]')
    .action((spec: string | undefined, options: StorageOptions) =>
      withDatabase(options, 'existing', async (database) => {
        const [name, version] = spec?.trim().split(/(?<=.)@/) ?? [];
        if (name && !(await findPackage(database, name))) throwNotFound(name);
        if (name && version) {
          const fetches = await listFetches(database, name, version);
          return printResult(options, { name, version, fetches }, formatFetches(fetches));
        }
        const downloads = await listDownloadCounts(database, name);
        const rows = downloads.map((row) => [row.name, row.version, formatNumber(row.count)]);
        printResult(
          options,
          { downloads },
          formatTable([['package', 'version', 'downloads'], ...rows]),
        );
      }),
    );
}

/** Prints one page at a time, because the audit log is unbounded. */
async function printEvents(database: Database, options: StorageOptions & EventFilter) {
  let separator = '';
  if (options.json) printData('{"events":[');
  for await (const page of readEvents(database, options)) {
    for (const event of page) {
      const { id, time, actor, action, subject, details } = event;
      const line = [id, time, actor ?? '-', action, subject, JSON.stringify(details)].join('  ');
      printData(options.json ? separator + JSON.stringify(event) : line);
      separator = ',';
    }
  }
  if (options.json) printData(']}');
}

export function formatFetches(fetches: Awaited<ReturnType<typeof listFetches>>): string {
  if (fetches.length === 0) return 'No fetch of it is on record.';
  const rows = fetches.map(({ user, kind, count, last, address }) => [
    user ?? '(anonymous)',
    kind,
    formatNumber(count),
    last.replace(/\.\d+/, ''),
    address,
  ]);
  return formatTable([['fetched by', 'as', 'times that day', 'last', 'from'], ...rows]);
}

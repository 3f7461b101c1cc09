import { defineRecord } from '@skillyard/core/base';
import type { Command } from 'commander';
import semver from 'semver';
import { listFetches } from '../history/downloads.ts';
import { describePause, formatResumeHint, listMirrorsWithPauses } from '../mirror/pauses.ts';
import { eraseWithdrawnVersions } from '../packages/erase.ts';
import { findPackage, selectVersions } from '../packages/records.ts';
import { withdrawVersionOrSubmission } from '../packages/withdraw.ts';
import { listSubmissions } from '../review/submissions.ts';
import type { Reader } from '../storage/database.ts';
import type { ResidualCopy } from '../storage/engine.ts';
import { type NamedVersion, parseNamedVersion, parseReason } from './argument-parsers.ts';
import { formatFetches } from './history.ts';
import { printResult } from './output.ts';
import { addStorageCommand, type StorageOptions, withDatabase } from './storage.ts';

const MAX_LISTED_VERSIONS = 10;
const residueCodec = defineRecord<ResidualCopy>({ location: 'location', remedy: 'remedy' });

export function addWithdrawCommand(program: Command): void {
  addStorageCommand(
    program,
    'withdraw',
    "delete a version's content permanently; its number stays reserved",
  )
    .argument('<name@version>', 'such as @acme/kit@1.2.0', parseNamedVersion)
    .requiredOption('--reason <text>', 'the message for clients that request it', parseReason)
    .action(({ name, version }: NamedVersion, options: StorageOptions & { reason: string }) =>
      withDatabase(options, 'existing', async (database) => {
        await withdrawVersionOrSubmission(database, name, version, options.reason);
        const { erasedFiles, remains } = await eraseWithdrawnVersions(database);
        remains.unshift(...(await findOtherVersions(database, name)));
        const fetches = await listFetches(database, name, version);
        const mirrors = await listMirrorsWithPauses(database);
        const pauses = new Map(
          mirrors.flatMap((mirror) =>
            mirror.paused?.name === name ? [[mirror.name, mirror.paused]] : [],
          ),
        );
        const lines = [
          `Withdrew ${name}@${version}.`,
          ...erasedFiles.map((file) => `Erased it from ${file} too.`),
          ...[...pauses].map(
            ([mirror, pause]) => `${describePause(mirror, pause)} ${formatResumeHint(pause)}`,
          ),
          formatFetches(fetches),
          'Copies may remain in:',
          ...remains.map(({ location, remedy }) => `- ${location}. ${remedy}`),
        ];
        const pausedMirrors = [...pauses.keys()];
        const result = {
          name,
          version,
          fetches,
          pausedMirrors,
          erasedFiles,
          remains: remains.map(residueCodec.encode),
        };
        printResult(options, result, lines.join('\n'));
      }),
    );
}

/**
 * Returns the served and pending versions of `name`, which may contain the same text as the
 * withdrawn version.
 */
async function findOtherVersions(reader: Reader, name: string): Promise<ResidualCopy[]> {
  const record = await findPackage(reader, name);
  const servedVersions = record ? await selectVersions(reader, record).execute() : [];
  const storedVersions = [...servedVersions, ...(await listSubmissions(reader, name))];
  const versions = semver.rsort(storedVersions.map(({ version }) => version));
  if (versions.length === 0) return [];
  const omittedCount = versions.length - MAX_LISTED_VERSIONS;
  const list =
    versions.slice(0, MAX_LISTED_VERSIONS).join(', ') +
    (omittedCount > 0 ? ` and ${omittedCount} more` : '');
  return [
    {
      location: `Other versions of ${name}: ${list}`,
      remedy: 'Withdraw each one that has the same text.',
    },
  ];
}

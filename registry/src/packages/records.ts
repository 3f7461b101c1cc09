import { formatSize, SkillyardError } from '@skillyard/core/base';
import { isExtensionName, isVersion } from '@skillyard/core/model';
import type { Reader, Writer } from '../storage/database.ts';
import type { Tables } from '../storage/schema.ts';
import { parseVersionSummary } from './package-summaries.ts';

export interface PackageRecord
  extends Omit<Tables['packages'], 'tags' | 'owners' | 'index_format'> {
  tags: Record<string, string>;
  owners: string[];
}

export type VersionRecord = Omit<Tables['versions'], 'package_id' | 'about' | 'manifest'>;

const VERSION_COLUMNS = [
  ...(['version', 'integrity', 'shasum', 'size'] as const),
  ...(['publisher', 'published', 'deprecated'] as const),
];

export async function findPackage(
  { db }: Reader,
  name: string,
): Promise<PackageRecord | undefined> {
  if (!isExtensionName(name)) return undefined;
  const [row] = await db.selectFrom('packages').selectAll().where('name', '=', name).execute();
  return row && { ...row, tags: JSON.parse(row.tags), owners: JSON.parse(row.owners) };
}

export async function savePackage({ db, revision, now }: Writer, record: PackageRecord) {
  const [tags, owners] = [JSON.stringify(record.tags), JSON.stringify(record.owners)];
  const { listed, restricted } = record;
  const changes = { listed, restricted, tags, owners, revision, modified: now };
  await db
    .insertInto('packages')
    .values({ ...record, ...changes })
    .onConflict((conflict) => conflict.column('id').doUpdateSet(changes))
    .execute();
}

export function selectVersions({ db }: Reader, { id }: PackageRecord) {
  return db.selectFrom('versions').select(VERSION_COLUMNS).where('package_id', '=', id);
}

export async function findVersion(reader: Reader, record: PackageRecord, version: string) {
  if (!isVersion(version)) return undefined;
  return selectVersions(reader, record).where('version', '=', version).executeTakeFirst();
}

export function selectWithdrawals({ db }: Reader, name: string) {
  return db
    .selectFrom('withdrawals')
    .select(['version', 'reason', 'time'])
    .where('name', '=', name);
}

export async function findWithdrawal(reader: Reader, name: string, version: string) {
  if (!isExtensionName(name) || !isVersion(version)) return undefined;
  return selectWithdrawals(reader, name).where('version', '=', version).executeTakeFirst();
}

export async function readVersionSummary(
  reader: Reader,
  record: PackageRecord,
  { version }: VersionRecord,
) {
  const query = selectVersions(reader, record).select('about').where('version', '=', version);
  return parseVersionSummary((await query.executeTakeFirstOrThrow()).about);
}

export function throwNotFound(subject: string): never {
  throw new SkillyardError('not-found', `${subject} is not in this registry.`, {
    hint: 'Check the name. This registry serves only what was published or imported to it, and shows a restricted package only to a valid token.',
  });
}

export function createBadRequestError(message: string, hint: string): SkillyardError {
  return new SkillyardError('bad-request', message, { hint });
}

export function createTooLargeError(subject: string, maxBytes: number): SkillyardError {
  return new SkillyardError(
    'too-large',
    `${subject} is over the limit of ${formatSize(maxBytes)}.`,
    {
      hint: 'Exclude large files, or ask the operator about --max-package-size.',
    },
  );
}

export function parseJsonBody(bytes: Buffer): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    // The parser's message is dropped because it quotes the body, which may contain a token.
    throw createBadRequestError('The body is not valid JSON.', 'Send it as npm does.');
  }
}

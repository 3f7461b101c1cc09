import { getOwnProperty, SkillyardError } from '@skillyard/core/base';
import semver from 'semver';
import { createForbiddenError } from '../access/grant.ts';
import { type Right, requireRight } from '../access/rights.ts';
import { findScope } from '../access/scopes.ts';
import { requireUser } from '../access/users.ts';
import { recordEvent } from '../history/events.ts';
import { type Database, type Reader, stripNul, type Writer } from '../storage/database.ts';
import type { AccessLevel } from './access-level.ts';
import { prepareStoredListing } from './listing.ts';
import {
  createBadRequestError,
  findPackage,
  findVersion,
  type PackageRecord,
  savePackage,
  selectVersions,
  throwNotFound,
} from './records.ts';
import { storeListing } from './store-listing.ts';

const MAX_DEPRECATION_LENGTH = 1024;

export interface PackageChange {
  name: string;
  /** Null for the operator's commands, which need no right. */
  user: string | null;
  /** The revision of the document that the client edited. */
  baseRevision?: string | undefined;
}

async function loadPackageForChange(reader: Reader, { name, user }: PackageChange, right: Right) {
  const record = await findPackage(reader, name);
  if (user !== null) await requireRight(reader, user, right, name, record);
  return record ?? throwNotFound(name);
}

/** Applies `edit` to a package's record in one transaction, and returns the record. */
export function changePackage(
  database: Database,
  change: PackageChange,
  right: Right,
  edit: (record: PackageRecord, writer: Writer) => Promise<void>,
): Promise<PackageRecord> {
  const { name, baseRevision } = change;
  return database.write(async (writer) => {
    const record = await loadPackageForChange(writer, change, right);
    if (baseRevision !== undefined && baseRevision !== record.revision) {
      throw new SkillyardError('changed-meanwhile', `${name} changed while you were editing it.`, {
        hint: 'Run the command again.',
      });
    }
    await edit(record, writer);
    await savePackage(writer, record);
    return record;
  });
}

export function requireTagName(tag: string): void {
  if (/^[a-z0-9][\w.-]{0,99}$/i.test(tag) && semver.validRange(tag) === null) return;
  throw createBadRequestError(
    `"${tag}" cannot be a tag.`,
    'Use letters, digits, dots and dashes that do not read as a version range, such as "beta".',
  );
}

export async function setTag(
  database: Database,
  change: PackageChange,
  tag: string,
  version: string,
) {
  requireTagName(tag);
  const { name, user } = change;
  const existingRecord = await loadPackageForChange(database, change, 'publish');
  const target =
    (await findVersion(database, existingRecord, version)) ?? throwNotFound(`${name}@${version}`);
  const listing = tag === 'latest' && (await prepareStoredListing(database, name, target));
  return changePackage(database, change, 'publish', async (record, writer) => {
    if (!(await findVersion(writer, record, version))) throwNotFound(`${name}@${version}`);
    record.tags[tag] = version;
    await recordEvent(writer, user, 'tag-set', `${name}@${version}`, { tag });
    if (!listing) return;
    record.listed = version;
    await storeListing(writer, record, listing);
  });
}

export function removeTag(database: Database, change: PackageChange, tag: string) {
  return changePackage(database, change, 'publish', async ({ tags }, writer) => {
    if (tag === 'latest') {
      throw createBadRequestError(
        'The tag "latest" cannot be removed.',
        'Point it at another version.',
      );
    }
    if (!getOwnProperty(tags, tag)) throwNotFound(`The tag "${tag}" of ${change.name}`);
    delete tags[tag];
    await recordEvent(writer, change.user, 'tag-remove', change.name, { tag });
  });
}

/** `notices` maps versions to their message. An empty message clears the deprecation. */
export function deprecateVersions(
  database: Database,
  change: PackageChange,
  notices: Map<string, string>,
) {
  return changePackage(database, change, 'publish', async (record, writer) => {
    const rows = await selectVersions(writer, record).execute();
    const storedNotices = new Map(rows.map((row) => [row.version, row.deprecated ?? '']));
    for (const [version, notice] of notices) {
      if (!storedNotices.has(version)) throwNotFound(`${change.name}@${version}`);
      if (storedNotices.get(version) === notice) continue;
      if (notice.length > MAX_DEPRECATION_LENGTH) {
        throw createBadRequestError(
          `The message is over ${MAX_DEPRECATION_LENGTH} characters.`,
          'Shorten it.',
        );
      }
      await writer.db
        .updateTable('versions')
        .set({ deprecated: stripNul(notice) || null })
        .where('package_id', '=', record.id)
        .where('version', '=', version)
        .execute();
      const action = notice ? 'deprecate' : 'undeprecate';
      await recordEvent(writer, change.user, action, `${change.name}@${version}`);
    }
  });
}

export function setOwners(
  database: Database,
  change: PackageChange,
  edit: (currentOwners: string[]) => string[],
) {
  return changePackage(database, change, 'manage', async (record, writer) => {
    if (await findScope(writer, record.scope)) {
      const message = `The roles of ${record.scope} decide who publishes ${record.name}.`;
      throw createForbiddenError(
        message,
        'The operator changes them with `skillyard-registry scope`.',
      );
    }
    const owners = [...new Set(edit(record.owners))];
    if (owners.length === 0 && change.user !== null) {
      throw createBadRequestError(
        `${change.name} would be left without an owner.`,
        'Add another one first.',
      );
    }
    for (const owner of owners) await requireUser(writer, owner);
    record.owners = owners;
    await recordEvent(writer, change.user, 'owners-set', change.name, { owners });
  });
}

export function setAccess(database: Database, change: PackageChange, level: AccessLevel) {
  return changePackage(database, change, 'manage', async (record, writer) => {
    record.restricted = Number(level === 'restricted');
    await recordEvent(writer, change.user, 'access-set', change.name, { level });
  });
}

import { isRecord } from '@skillyard/core/base';
import semver from 'semver';
import { getPublicOrigins, type PublicOrigin } from '../mirror/origins.ts';
import type { Reader } from '../storage/database.ts';
import {
  type PackageRecord,
  selectVersions,
  selectWithdrawals,
  type VersionRecord,
} from './records.ts';

/** The version fields that an installer reads. See "abbreviated metadata" in npm's registry docs. */
const INSTALL_FIELDS = [
  ...[
    'name',
    'version',
    'deprecated',
    'dist',
    'bin',
    'directories',
    'engines',
    'os',
    'cpu',
    'libc',
  ],
  ...['dependencies', 'optionalDependencies', 'devDependencies', 'acceptDependencies'],
  ...['peerDependencies', 'peerDependenciesMeta', 'bundleDependencies', 'funding'],
  ...['hasInstallScript', '_hasShrinkwrap'],
];

export function getTarballName(packageName: string, version: string): string {
  return `${packageName.slice(packageName.indexOf('/') + 1)}-${version}.tgz`;
}

/** npm expects an email address with each user. We store none, so it is empty. */
export function toNpmUser(name: string) {
  return { name, username: name, email: '' };
}

function toVersionDocument(
  name: string,
  row: VersionRecord & { manifest: string },
  baseUrl: string,
  origins: Map<string, PublicOrigin>,
) {
  const { version, integrity, shasum, deprecated, publisher } = row;
  const manifest: Record<string, unknown> = JSON.parse(row.manifest);
  const { scripts } = manifest;
  const hasInstallScript =
    isRecord(scripts) && ['preinstall', 'install', 'postinstall'].some((event) => scripts[event]);
  const tarball = `${baseUrl}/${name}/-/${getTarballName(name, version)}`;
  // The registry's fields come last, and are present even when undefined, so that a package.json
  // cannot set them.
  return {
    ...manifest,
    _id: `${name}@${version}`,
    _npmUser: publisher ? toNpmUser(publisher) : undefined,
    importedFrom: publisher ? undefined : origins.get(version),
    maintainers: undefined,
    name,
    version,
    deprecated: deprecated ?? undefined,
    hasInstallScript: hasInstallScript || undefined,
    dist: { tarball, integrity, shasum },
  } as Record<string, unknown>;
}

export async function buildVersionDocument(
  reader: Reader,
  record: PackageRecord,
  version: string,
  baseUrl: string,
) {
  const query = selectVersions(reader, record).select('manifest').where('version', '=', version);
  return toVersionDocument(
    record.name,
    await query.executeTakeFirstOrThrow(),
    baseUrl,
    await getPublicOrigins(reader, record.name),
  );
}

/**
 * Builds npm's document of a package. The versions are read after `record`, so one that a tag
 * names may have been withdrawn in between.
 */
export async function buildPackageDocument(
  reader: Reader,
  record: PackageRecord,
  baseUrl: string,
  isAbbreviated: boolean,
) {
  const { name, created, modified } = record;
  const rows = await selectVersions(reader, record).select('manifest').execute();
  rows.sort((a, b) => semver.compare(a.version, b.version));
  const origins = await getPublicOrigins(reader, name);
  const versionEntries = rows.map(
    (row) => [row.version, toVersionDocument(name, row, baseUrl, origins)] as const,
  );
  const versionNumbers = new Set(rows.map((row) => row.version));
  const tags = Object.fromEntries(
    Object.entries(record.tags).filter(([, target]) => versionNumbers.has(target)),
  );
  const withdrawals = await selectWithdrawals(reader, name).orderBy('time').execute();
  const withdrawn =
    withdrawals.length > 0
      ? Object.fromEntries(withdrawals.map(({ version, ...withdrawal }) => [version, withdrawal]))
      : undefined;
  if (isAbbreviated) {
    const versions = versionEntries.map(([version, fields]) => [
      version,
      Object.fromEntries(INSTALL_FIELDS.map((key) => [key, fields[key]])),
    ]);
    return { name, modified, 'dist-tags': tags, versions: Object.fromEntries(versions), withdrawn };
  }
  const versions = Object.fromEntries(versionEntries);
  const { description, keywords, license, homepage, repository } = versions[record.listed] ?? {};
  return {
    _id: name,
    _rev: record.revision,
    name,
    description,
    keywords,
    license,
    homepage,
    repository,
    'dist-tags': tags,
    versions,
    withdrawn,
    time: {
      created,
      modified,
      ...Object.fromEntries(rows.map((row) => [row.version, row.published])),
    },
    maintainers: record.owners.map(toNpmUser),
  };
}

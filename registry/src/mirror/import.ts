import { type Context, SkillyardError } from '@skillyard/core/base';
import { isLocalSpec, parseArgument } from '@skillyard/core/sources';
import semver from 'semver';
import type { AccessLevel } from '../packages/access-level.ts';
import { type AdoptionOutcome, adoptRelease } from '../packages/adopt.ts';
import { findPackage, selectVersions, selectWithdrawals } from '../packages/records.ts';
import { prepareRelease, type Release } from '../packages/release.ts';
import { listSubmissions } from '../review/submissions.ts';
import type { Database, Reader } from '../storage/database.ts';
import { type ImportCandidate, withImportCandidate } from './import-candidates.ts';
import { listMirrors, type Mirror, saveMirror } from './mirrors.ts';
import { listVersionOrigins, saveOrigin } from './origins.ts';
import { applyAccessLevel } from './package-access.ts';
import { findPause, type Pause, requireNotPaused } from './pauses.ts';

export interface ImportResult {
  name: string;
  version: string;
  /**
   * `declinedOrigin`: these files were withdrawn or rejected in this registry, and are not imported.
   * `held`: the new files may contain the content for which a version was withdrawn. `paused`: the
   * source was not contacted, because of `pause`.
   */
  outcome: AdoptionOutcome | 'declined' | 'held' | 'paused';
  pause?: Pause;
  /** Set if the package was restricted here because its source is. */
  inheritsRestriction?: boolean;
  /** Absent if nothing had to be packed or downloaded. */
  release?: Release;
}

/** Imports a source's current content, and saves the source as a mirror for `sync`. */
export async function importSource(
  database: Database,
  context: Context,
  rawSpec: string,
  {
    as,
    registry,
    owner,
    access,
  }: { as?: string; access?: AccessLevel } & Pick<Mirror, 'registry' | 'owner'>,
): Promise<ImportResult> {
  const { spec, ...argument } = parseArgument(rawSpec, context.cwd, context.cwd);
  // The name never comes from the source's files, because a source could then claim any name.
  const name = as ?? argument.name;
  if (!name) {
    throw new SkillyardError('bad-spec', `${spec.text} needs a name on this registry.`, {
      hint: 'Add --as @scope/name.',
    });
  }
  const source = spec.packageName ? `${spec.packageName}@${spec.selector || 'latest'}` : spec.text;
  const mirror = {
    name,
    source,
    registry,
    owner,
    directory: isLocalSpec(spec) ? context.cwd : undefined,
  };
  await requireNotPaused(database, name);
  return withImportCandidate(context, mirror, spec, async (candidate) => {
    const inheritsRestriction = !access && candidate.access === 'restricted';
    const level = inheritsRestriction ? 'restricted' : access;
    const imported = await importCandidate(database, mirror, candidate, {
      isManual: true,
      access: level,
    });
    await database.write(async (writer) => {
      if (level) await applyAccessLevel(writer, name, level);
      await saveMirror(writer, { ...mirror, originAccess: candidate.access });
    });
    return { ...imported, inheritsRestriction };
  });
}

export async function syncMirror(
  database: Database,
  context: Context,
  mirror: Mirror,
): Promise<ImportResult> {
  const { name } = mirror;
  const pause = await findPause(database, name);
  if (pause) return { name, version: pause.version, outcome: 'paused', pause };
  const directory = mirror.directory ?? context.cwd;
  const { spec } = parseArgument(mirror.source, directory, directory);
  return withImportCandidate(context, mirror, spec, async (candidate) => {
    const isRestricted = candidate.access === 'restricted';
    // Only a change at the source restricts an existing package, so the operator's `access public`
    // persists.
    const hasChanged = candidate.access !== mirror.originAccess;
    if (hasChanged) await saveOriginAccess(database, mirror, candidate.access);
    const access = isRestricted && !(await findPackage(database, name)) ? 'restricted' : undefined;
    const imported = await importCandidate(database, mirror, candidate, {
      isManual: false,
      access,
    });
    return { ...imported, inheritsRestriction: isRestricted && hasChanged };
  });
}

/** Records the source's new access level, and restricts the package if the source is restricted. */
function saveOriginAccess(database: Database, { name, source }: Mirror, originAccess: AccessLevel) {
  return database.write(async (writer) => {
    if (originAccess === 'restricted') await applyAccessLevel(writer, name, originAccess);
    // The mirror may have been removed or changed since `sync` read it.
    const mirrors = await listMirrors(writer);
    const currentMirror = mirrors.find(
      (mirror) => mirror.name === name && mirror.source === source,
    );
    if (currentMirror) await saveMirror(writer, { ...currentMirror, originAccess });
  });
}

/** A manual import may resubmit a version that a reviewer rejected. `sync` does not. */
async function importCandidate(
  database: Database,
  { name, owner }: Mirror,
  candidate: ImportCandidate,
  { isManual, access }: { isManual: boolean; access: AccessLevel | undefined },
): Promise<ImportResult> {
  const { source, revision, content, published, deprecated } = candidate;
  const { present, withdrawn } = await listVersionNumbers(database, name);
  const origins = await listVersionOrigins(database, name);
  const matchingOrigins = origins.filter(
    (origin) =>
      origin.content === content && (candidate.version ?? origin.version) === origin.version,
  );
  // An unversioned source may revert to earlier files, which then count as a new version.
  const lastOrigin = candidate.version
    ? matchingOrigins[0]
    : origins.find((origin) => origin.source === source);
  const isKnown =
    lastOrigin && matchingOrigins.includes(lastOrigin) && present.includes(lastOrigin.version);
  // A manual import still fetches and lints the package, so that its findings are printed again.
  if (isKnown && !(isManual && candidate.isVerbatim)) {
    return { name, version: lastOrigin.version, outcome: 'known' };
  }
  const declinedOrigin = matchingOrigins.find(({ version }) =>
    isManual ? withdrawn.includes(version) : !present.includes(version),
  );
  if (declinedOrigin) return { name, version: declinedOrigin.version, outcome: 'declined' };

  const usedVersions = [...present, ...withdrawn, ...origins.map((origin) => origin.version)];
  const version = candidate.version ?? computeNextVersion(usedVersions, candidate.declaredVersion);
  const options = { expected: { name, version }, isLenient: true };
  const release = prepareRelease(await candidate.createTarball(version), options);
  // The content that caused a withdrawal may still be present, even if other files changed.
  const withdrawnOrigins = origins.filter((origin) => withdrawn.includes(origin.version));
  const hasSecret = release.findings.some(({ code }) => code === 'secret');
  const repeatedOrigin = withdrawnOrigins.find(
    ({ skills }) => hasSecret || skills === release.contentHash,
  );
  if (repeatedOrigin && !isManual)
    return { name, version: repeatedOrigin.version, outcome: 'held' };

  const outcome = await database.write(async (writer) => {
    await saveOrigin(writer, {
      name,
      version: release.version,
      source,
      revision,
      content,
      skills: release.contentHash,
    });
    const imported = { published, deprecated };
    return adoptRelease(writer, release, { user: owner ?? null, imported, access });
  });
  return { name, version: release.version, outcome, release };
}

async function listVersionNumbers(reader: Reader, name: string) {
  const record = await findPackage(reader, name);
  const servedVersions = record ? await selectVersions(reader, record).execute() : [];
  const submissions = await listSubmissions(reader, name);
  return {
    present: [...servedVersions, ...submissions].map(({ version }) => version),
    withdrawn: (await selectWithdrawals(reader, name).execute()).map(({ version }) => version),
  };
}

/**
 * Returns `declaredVersion` if it is higher than all `usedVersions`, or else the next patch
 * version.
 */
function computeNextVersion(usedVersions: string[], declaredVersion: string | undefined): string {
  const [highestVersion] = semver.rsort(usedVersions);
  if (declaredVersion && semver.gt(declaredVersion, highestVersion ?? '0.0.0'))
    return declaredVersion;
  return (highestVersion && semver.inc(highestVersion, 'patch')) || '1.0.0';
}

import {
  type Context,
  getOwnProperty,
  getStringField,
  maskCredentials,
  readBlob,
} from '@skillyard/core/base';
import { createProjectLayer } from '@skillyard/core/model';
import {
  downloadVersion,
  getVersionIntegrity,
  isNpmSpec,
  type NpmSpec,
  openNpmClient,
  openSession,
  pickVersion,
  readOnDemand,
  readTreeJson,
  resolveRelease,
  type Spec,
} from '@skillyard/core/sources';
import semver from 'semver';
import { type AccessLevel, getManifestAccessLevel } from '../packages/access-level.ts';
import { withTarballFiles } from '../packages/unpack.ts';
import type { Mirror } from './mirrors.ts';
import { probePackageAccess, probeSourceAccess } from './origin-access.ts';
import type { Origin } from './origins.ts';
import { repackage } from './repackage.ts';

type Session = ReturnType<typeof openSession>;

/** The current content of a source. */
export interface ImportCandidate extends Pick<Origin, 'source' | 'revision' | 'content'> {
  /** The version of a package or a git tag, which the import preserves. */
  version: string | undefined;
  /**
   * The version in the package.json of any other source. It may stay the same while the files
   * change.
   */
  declaredVersion?: string | undefined;
  /** Whether the tarball is the source's, unmodified. */
  isVerbatim?: boolean;
  published?: string | undefined;
  deprecated?: string | undefined;
  /** `public` only if a client without credentials can read the source. */
  access: AccessLevel;
  createTarball(version: string): Promise<Buffer>;
}

/** Resolves `spec` with the code that `skillyard add` uses. Writes nothing to the plugin cache. */
export async function withImportCandidate<T>(
  context: Context,
  mirror: Mirror,
  spec: Spec,
  callback: (candidate: ImportCandidate) => Promise<T>,
): Promise<T> {
  const layer = createProjectLayer(mirror.directory ?? context.cwd);
  using session = openSession(context, layer, undefined, { dryRun: true });
  const candidate = isNpmSpec(spec)
    ? resolveNpmCandidate(mirror, spec, session)
    : resolveFileCandidate(mirror, spec, session);
  return await callback(await candidate);
}

/**
 * A package imported under its original name is byte-identical, so that one lockfile works with
 * both registries.
 */
async function resolveNpmCandidate(
  { name, registry }: Mirror,
  { packageName, selector }: NpmSpec,
  session: Session,
): Promise<ImportCandidate> {
  const { context, spool } = session;
  const client = await openNpmClient(context, { projectRoot: context.cwd, registry });
  const document = await client.getDocument(packageName, true);
  const version = pickVersion(document, selector);
  const integrity = getVersionIntegrity(document, version);
  const { origin, pathname } = new URL(client.getRegistryUrl(packageName));
  // Installers enforce a minimum release age, which importing an old version should not reset.
  const publishTime = Date.parse(getOwnProperty(document.time, version) ?? '');
  return {
    source: `${origin}${pathname.replace(/\/$/, '')}/${packageName}`,
    revision: version,
    content: integrity,
    isVerbatim: name === packageName,
    version,
    published: publishTime < Date.now() ? new Date(publishTime).toISOString() : undefined,
    deprecated: getStringField(getOwnProperty(document.versions, version), 'deprecated'),
    access: await probePackageAccess(client, session, { packageName, version, integrity }),
    async createTarball() {
      const bytes = readBlob(
        await downloadVersion(document, version, integrity, client, { spool }),
      );
      if (name === packageName) return bytes;
      return withTarballFiles(bytes, (tree) => repackage(tree, name, false).tarball(version));
    },
  };
}

async function resolveFileCandidate(
  { name }: Mirror,
  spec: Spec,
  session: Session,
): Promise<ImportCandidate> {
  const release = await resolveRelease(spec, session);
  const tree = await release.getFiles();
  const { content, tarball } = await readOnDemand(tree, undefined, () =>
    repackage(tree, name, spec.isRepository ?? false),
  );
  const manifest = readTreeJson(tree, 'package.json');
  return {
    source: maskCredentials(spec.text),
    revision: release.commit ?? release.integrity ?? '',
    content,
    version: (release.commit && semver.valid(release.version)) || undefined,
    declaredVersion: semver.valid(getStringField(manifest, 'version')) ?? undefined,
    access: getManifestAccessLevel(manifest) ?? (await probeSourceAccess(spec, session)),
    createTarball: async (version) => tarball(version),
  };
}

import sendPackage from 'libnpmpublish/lib/publish.js';
import semver from 'semver';
import { getField, getOwnProperty } from '../base/collections.ts';
import type { Context } from '../base/context.ts';
import { getErrorCode, getErrorMessage, SkillyardError, toSkillyardError } from '../base/errors.ts';
import type { PackSummary, PublishOptions, PublishResult } from '../model/api/authoring.ts';
import { findWithdrawal } from '../network/documents.ts';
import { getHttpStatus } from '../network/failures.ts';
import { withRetryAfter } from '../network/retries.ts';
import {
  assertAuthenticated,
  createPublishSettingError,
  type Destination,
  resolveDestination,
} from './destination.ts';
import { type PackedPackage, packExtension } from './pack.ts';
import { findUnpublishedDependencies } from './unpublished-dependencies.ts';

/** The response arrives only after the upload, so the timeout grows with the tarball size. */
const MIN_UPLOAD_BYTES_PER_MS = 50;

/** Packs, lints and publishes the extension in a directory or a tarball. Runs no package script. */
export async function publish(
  context: Context,
  path?: string,
  options: PublishOptions = {},
): Promise<PublishResult> {
  const packed = await packExtension(context, path);
  if (packed.packageJson.private) {
    throw new SkillyardError('private-package', `${packed.summary.name} is marked as private.`, {
      hint: 'Remove "private" from package.json to publish it.',
    });
  }
  const release = prepareRelease(
    packed,
    await resolveDestination(context, packed, options),
    options,
  );
  if (!options.dryRun) await checkRelease(release);
  return sendRelease(context, release, options);
}

/** A tarball and its destination registry. */
export interface Release {
  packed: PackedPackage;
  destination: Destination;
}

/** Runs the checks that need no network request. */
export function prepareRelease(
  packed: PackedPackage,
  destination: Destination,
  options: PublishOptions,
): Release {
  const { version } = packed.summary;
  rejectProvenance(packed, destination, options);
  if (semver.prerelease(version) && !destination.tag) {
    throw createTagRequiredError(`${version} is a prerelease, and would become everyone's latest.`);
  }
  if (options.dryRun) return { packed, destination };
  if (packed.templatePaths.length > 0) {
    throw new SkillyardError(
      'untouched-template',
      'A skill is still the template that init wrote.',
      {
        details: packed.templatePaths,
        hint: 'Write its steps, or delete it. Skills outside skills/ go under "skillyard.skills" in package.json.',
      },
    );
  }
  assertAuthenticated(destination);
  return { packed, destination };
}

/**
 * Runs the checks that read the registry. `precedingReleases` will be published before this
 * release.
 */
export async function checkRelease(
  { packed, destination }: Release,
  precedingReleases: readonly Release[] = [],
): Promise<void> {
  await checkVersions(packed.summary, destination);
  const pendingPackages = precedingReleases.map((release) => release.packed.summary);
  packed.summary.diagnostics.push(
    ...(await findUnpublishedDependencies(packed, destination, pendingPackages)),
  );
}

export async function sendRelease(
  context: Context,
  { packed, destination }: Release,
  options: PublishOptions,
): Promise<PublishResult> {
  const { registry, tag = 'latest', access } = destination;
  const { dryRun = false } = options;
  if (!dryRun) context.onProgress(`Publishing ${packed.summary.name}@${packed.summary.version}`);
  const pending = dryRun ? undefined : await uploadPackage(context, packed, destination, options);
  // The registry URL may contain credentials.
  const { origin, pathname } = new URL(registry);
  return { ...packed.summary, registry: origin + pathname, tag, access, dryRun, pending };
}

/**
 * Rejects a provenance request: Skillyard cannot sign, and provenance cannot be added to a
 * published version.
 */
function rejectProvenance(
  { packageJson }: PackedPackage,
  { client }: Destination,
  options: PublishOptions,
): void {
  const getPublishConfig = (key: string) => getField(packageJson.publishConfig, key);
  const requests: Array<[source: string, value: unknown]> = [
    ['--provenance', options.provenance],
    ['publishConfig', getPublishConfig('provenance-file') ?? getPublishConfig('provenance')],
    ['Your npm configuration', client.config.provenance],
  ];
  const [source, value] =
    requests.find(([, setting]) => setting !== undefined && setting !== null) ?? [];
  if (!value || /^(?:false|null)$/i.test(String(value))) return;
  const message = `${source} asks for provenance, which skillyard publish cannot make.`;
  throw createPublishSettingError(
    message,
    'Run skillyard pack, then npm publish --provenance on its tarball. Or pass --no-provenance.',
  );
}

function createTagRequiredError(message: string): SkillyardError {
  return new SkillyardError('tag-required', message, {
    hint: 'Choose a tag, such as --tag next, or confirm with --tag latest.',
  });
}

function createOtpRequiredError(registry: string, cause: unknown): SkillyardError {
  return new SkillyardError('otp-required', `${new URL(registry).host} asks for a second factor.`, {
    hint: 'Pass a one-time password with --otp. To approve in a browser or with a security key, run skillyard pack, then npm publish on its tarball.',
    cause,
  });
}

function createVersionExistsError(
  { name, version }: PackSummary,
  details?: readonly string[],
): SkillyardError {
  return new SkillyardError('version-exists', `${name}@${version} is already published.`, {
    details,
    hint: 'A published version is immutable. Increment "version" in package.json.',
  });
}

/**
 * Returns undefined on not-found or unauthorized: a new package has no packument, and a token may
 * be publish-only.
 */
function fetchPackument(name: string, { client }: Destination) {
  return client.getDocument(name).catch((error) => {
    if (getErrorCode(error) !== 'not-found' && getErrorCode(error) !== 'unauthorized') throw error;
    return undefined;
  });
}

export async function isPublished(
  name: string,
  version: string,
  destination: Destination,
): Promise<boolean> {
  return Boolean(
    getOwnProperty(
      (await fetchPackument(name, destination))?.versions,
      semver.clean(version) ?? '',
    ),
  );
}

async function checkVersions(summary: PackSummary, destination: Destination): Promise<void> {
  if (await isPublished(summary.name, summary.version, destination))
    throw createVersionExistsError(summary);
  const { tag } = destination;
  const packument = await fetchPackument(summary.name, destination);
  if (packument && findWithdrawal(packument, summary.version)) {
    const message = `${summary.name}@${summary.version} was withdrawn, and its version number cannot be reused.`;
    throw new SkillyardError('withdrawn', message, {
      hint: 'Increment "version" in package.json.',
    });
  }
  const latest = semver.valid(packument?.['dist-tags']?.latest);
  if (!tag && latest && !semver.prerelease(latest) && semver.gt(latest, summary.version)) {
    throw createTagRequiredError(`${summary.version} would replace the newer ${latest} as latest.`);
  }
}

/**
 * Uploads the package. Returns the registry's notice if it accepts the upload but does not serve it
 * yet.
 */
async function uploadPackage(
  context: Context,
  packed: PackedPackage,
  destination: Destination,
  options: PublishOptions,
): Promise<string | undefined> {
  const { summary, tarball, packageJson, readme } = packed;
  const { client, registry, tag = 'latest', access } = destination;
  function sendRequest() {
    const request = client.getRequestOptions();
    // libnpmpublish gives "tag" in package.json precedence over the option, and rejects
    // "packageExtensions", which only a project root uses.
    const manifest = { ...packageJson, readme, tag: undefined, packageExtensions: undefined };
    return sendPackage(manifest, tarball, {
      ...request,
      timeout: Number(request.timeout) + Math.ceil(tarball.length / MIN_UPLOAD_BYTES_PER_MS),
      defaultTag: tag,
      access,
      otp: options.otp ?? client.config.otp,
    });
  }
  try {
    const { status, headers } = await withRetryAfter(sendRequest, context);
    return status === 202 ? (headers.get('npm-notice') ?? 'It is not served yet.') : undefined;
  } catch (error) {
    const otp = getErrorCode(error) === 'EOTP' ? await options.askOtp?.() : undefined;
    if (otp) return uploadPackage(context, packed, destination, { otp });
    if (getErrorCode(error) === 'EOTP') throw createOtpRequiredError(registry, error);
    const subject = `the upload of ${summary.name}@${summary.version}`;
    const registryError = getHttpStatus(error) && client.explainError(error, subject, registry);
    if (getHttpStatus(error) === 409)
      throw createVersionExistsError(summary, toSkillyardError(registryError).details);
    if (registryError) throw registryError;
    throw new SkillyardError(
      'network-error',
      `No response was received for ${subject}: ${getErrorMessage(error)}`,
      {
        hint: 'Publish again. If the first upload arrived, the registry will report that the version exists.',
        cause: error,
      },
    );
  }
}

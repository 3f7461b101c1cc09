import { createHash } from 'node:crypto';
import { describeFinding, type Finding, lintTree } from '@skillyard/core/authoring';
import {
  computeDigest,
  enforceLimit,
  getStringField,
  type Limit,
  SkillyardError,
} from '@skillyard/core/base';
import { isExtensionName, isVersion } from '@skillyard/core/model';
import { assertHasSkills, readTreeJson } from '@skillyard/core/sources';
import semver from 'semver';
import { readPackage } from './contents.ts';
import { type Listing, prepareListing } from './listing.ts';
import { createBadRequestError } from './records.ts';
import { withTarballFiles } from './unpack.ts';

const MANIFEST_SIZE_LIMIT: Limit = { max: 256 * 1024, label: '256 KiB for a package.json' };
const MAX_REPORTED_FINDINGS = 20;
/** Package names that would collide with the registry's own routes. */
const RESERVED_NAMES = ['marketplace.json', 'favicon.ico'];

/** A version that has been checked and is ready to store. */
export interface Release {
  name: string;
  version: string;
  tarball: Buffer;
  integrity: string;
  shasum: string;
  /**
   * The package.json from the tarball, not from the request, so that the metadata always matches
   * what is installed.
   */
  manifest: Record<string, unknown>;
  listing: Listing;
  dependencies: string[];
  /** The hash of the files that an installer copies from it. */
  contentHash: string;
  /** The lint findings that did not block the release. */
  findings: Finding[];
}

export interface ReleaseOptions {
  /** The name and version that the tarball's package.json must have. */
  expected?: { name: string; version: string };
  /** Reject only what an installer would reject, and allow other lint errors. */
  isLenient?: boolean;
}

export function prepareRelease(tarball: Buffer, options: ReleaseOptions): Release {
  return withTarballFiles(tarball, (tree) => {
    enforceLimit(MANIFEST_SIZE_LIMIT, tree.get('package.json')?.size ?? 0, 'The package.json');
    const manifest = readTreeJson(tree, 'package.json');
    const { name, version } = readNameAndVersion(manifest, options);
    const findings = lintTree(tree, { name });
    const errors = findings.filter(({ severity, code }) =>
      options.isLenient ? code === 'hidden-text' : severity === 'error',
    );
    if (errors.length > 0) throw createLintError(`${name}@${version}`, errors);
    const extension = readPackage(tree, name);
    assertHasSkills(extension, tree, `${name}@${version}`);
    return {
      name,
      version,
      tarball,
      integrity: computeDigest([tarball], 'sha512'),
      shasum: createHash('sha1').update(tarball).digest('hex'),
      manifest,
      listing: prepareListing(name, tree, extension),
      contentHash: extension.contents.content,
      dependencies: Object.keys(extension.contents.dependencies),
      findings,
    };
  });
}

function readNameAndVersion(manifest: unknown, { expected }: ReleaseOptions) {
  const name = getStringField(manifest, 'name')?.trim() ?? '';
  const version = semver.clean(getStringField(manifest, 'version') ?? '') ?? '';
  const hint = 'Fix package.json, and pack it again.';
  if (!isExtensionName(name) || RESERVED_NAMES.includes(name) || !isVersion(version)) {
    throw createBadRequestError("The tarball's package.json has no usable name and version.", hint);
  }
  if (expected && (name !== expected.name || version !== semver.clean(expected.version))) {
    const message = `The tarball contains ${name}@${version}, not ${expected.name}@${expected.version}.`;
    throw createBadRequestError(message, hint);
  }
  return { name, version };
}

function createLintError(subject: string, errors: readonly Finding[]): SkillyardError {
  const details = errors.slice(0, MAX_REPORTED_FINDINGS).map(describeFinding);
  if (errors.length > MAX_REPORTED_FINDINGS)
    details.push(`and ${errors.length - MAX_REPORTED_FINDINGS} more`);
  return new SkillyardError('lint-failed', `${subject} fails lint, and was not stored.`, {
    details,
    hint: '`skillyard lint` shows the same errors, and --fix corrects some.',
  });
}

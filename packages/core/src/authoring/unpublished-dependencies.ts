import semver from 'semver';
import { getErrorCode } from '../base/errors.ts';
import { getEntrySpec } from '../model/manifest-schema.ts';
import { isNpmSpec } from '../sources/npm/spec.ts';
import { listAllowedVersions } from '../sources/npm/versions.ts';
import { parseSpec } from '../sources/spec.ts';
import type { Destination } from './destination.ts';
import { PACKAGE_FILE } from './lint.ts';
import type { PackedPackage } from './pack.ts';
import { createFinding, type Finding } from './rules.ts';

/** Warns about each npm dependency that is neither in the registry nor in `pendingPackages`. */
export async function findUnpublishedDependencies(
  { dependencies }: PackedPackage,
  { client }: Destination,
  pendingPackages: ReadonlyArray<{ name: string; version: string }>,
): Promise<Finding[]> {
  async function isUnpublished(name: string, rawSpec: string): Promise<boolean> {
    try {
      const spec = parseSpec(name, rawSpec);
      if (!isNpmSpec(spec)) return false;
      const { packageName, selector } = spec;
      if (
        pendingPackages.some(
          (pendingPackage) =>
            pendingPackage.name === packageName &&
            semver.satisfies(pendingPackage.version, selector),
        )
      )
        return false;
      return listAllowedVersions(await client.getDocument(packageName), selector).length === 0;
    } catch (error) {
      // Any other error does not show that the dependency is missing, and must not block
      // publishing.
      return getErrorCode(error) === 'not-found' || getErrorCode(error) === 'no-matching-version';
    }
  }
  const findings: Finding[] = [];
  for (const [name, dependency] of Object.entries(dependencies)) {
    if (!(await isUnpublished(name, getEntrySpec(dependency)))) continue;
    const message = `${name}@${getEntrySpec(dependency)} is needed, but the registry has no such version. Until it has, nobody can add this package from there.`;
    findings.push(createFinding('unpublished-need', message, PACKAGE_FILE));
  }
  return findings;
}

import { join, resolve } from 'node:path';
import { getField, getStringField, isRecord } from '../base/collections.ts';
import type { Context } from '../base/context.ts';
import { getErrorCode, SkillyardError, toSkillyardError } from '../base/errors.ts';
import { resolveRealPath, tryStat } from '../base/files/disk.ts';
import type { PublishOptions, WorkspaceReport } from '../model/api/authoring.ts';
import { resolveDestination } from './destination.ts';
import { createNoSuchPathError, packExtension } from './pack.ts';
import { isExtension, type PackageDirectory, readPackageDirectory } from './package-directory.ts';
import { checkRelease, isPublished, prepareRelease, type Release, sendRelease } from './publish.ts';
import { findWorkspace } from './workspace.ts';

/**
 * Publishes each workspace extension whose version is not in the registry, in dependency order. All
 * are packed and checked before the first upload. A dry run reads the registry.
 */
export async function publishWorkspace(
  context: Context,
  path = '.',
  options: PublishOptions = {},
): Promise<WorkspaceReport> {
  const report: WorkspaceReport = { published: [], skipped: [] };
  const releases: Release[] = [];
  for (const { root, packageJson } of sortByDependencies(
    findExtensions(resolve(context.cwd, path)),
  )) {
    const [name, version] = [
      String(packageJson.name),
      getStringField(packageJson, 'version') ?? '',
    ];
    await withPackageErrorContext(name, report, async () => {
      if (packageJson.private) return report.skipped.push({ name, version, reason: 'private' });
      const destination = await resolveDestination(context, { packageJson, root }, options);
      if (await isPublished(name, version, destination)) {
        return report.skipped.push({ name, version, reason: 'published' });
      }
      const release = prepareRelease(await packExtension(context, root), destination, options);
      await checkRelease(release, releases);
      return releases.push(release);
    });
  }
  for (const release of releases) {
    const { name, version } = release.packed.summary;
    await withPackageErrorContext(name, report, async () => {
      try {
        report.published.push(await sendRelease(context, release, options));
      } catch (error) {
        // A publish-only token cannot detect an existing version before the upload.
        if (getErrorCode(error) !== 'version-exists') throw error;
        report.skipped.push({ name, version, reason: 'published' });
      }
    });
  }
  return report;
}

/** Runs `operation`, and adds the package `name` and the already published packages to its error. */
async function withPackageErrorContext(
  name: string,
  { published }: WorkspaceReport,
  operation: () => Promise<unknown>,
) {
  try {
    await operation();
  } catch (cause) {
    const { code, message, hint, details } = toSkillyardError(cause);
    const publishedSpecs = published
      .map((publication) => `${publication.name}@${publication.version}`)
      .join(', ');
    throw new SkillyardError(code, `${name}: ${message}`, {
      hint,
      details: [
        ...details,
        publishedSpecs ? `Published before this: ${publishedSpecs}` : 'Nothing was published.',
      ],
      cause,
    });
  }
}

function findExtensions(startDirectory: string): PackageDirectory[] {
  if (!tryStat(startDirectory)) throw createNoSuchPathError(startDirectory);
  const { root = '', members = [] } = findWorkspace(resolveRealPath(startDirectory)) ?? {};
  // As with npm and pnpm, the root is a workspace package only if the workspace lists it.
  const directories = members
    .map((member) => readPackageDirectory(join(root, member)))
    .filter(isExtension);
  if (directories.length > 0) return directories;
  throw new SkillyardError(
    'no-package',
    `${startDirectory} is in no workspace that has an extension.`,
    {
      hint: 'List the packages under "workspaces" in package.json, or in pnpm-workspace.yaml.',
    },
  );
}

/** Sorts packages topologically. Packages in a dependency cycle keep their order. */
function sortByDependencies(directories: readonly PackageDirectory[]): PackageDirectory[] {
  const byName = new Map(directories.map((directory) => [directory.packageJson.name, directory]));
  const visited = new Set<PackageDirectory>();
  function visit(directory: PackageDirectory | undefined): PackageDirectory[] {
    if (!directory || visited.has(directory)) return [];
    visited.add(directory);
    const { skillyard, dependencies } = directory.packageJson;
    const dependencyNames = [getField(skillyard, 'extensions'), dependencies]
      .flatMap((dependencyMap) => Object.entries(isRecord(dependencyMap) ? dependencyMap : {}))
      .map(([name, dependency]) => {
        const spec = getStringField(dependency, 'source') ?? String(dependency);
        return /^(?:npm|workspace):(@?[^@]+)@/.exec(spec)?.[1] ?? name;
      });
    return [...dependencyNames.flatMap((name) => visit(byName.get(name))), directory];
  }
  return directories.flatMap(visit);
}

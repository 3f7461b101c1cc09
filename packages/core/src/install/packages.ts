import type { Context } from '../base/context.ts';
import type { Diagnostic } from '../base/diagnostic.ts';
import { SkillyardError, toSkillyardError } from '../base/errors.ts';
import { toPortablePath } from '../base/files/paths.ts';
import { findOutermostRoot } from '../load/nesting.ts';
import { findPackages } from '../load/packages.ts';
import type { ChangeReport } from '../model/api/changes.ts';
import type { Layer } from '../model/layer.ts';
import { appendNote, listNotes } from '../model/notes.ts';
import type { Change } from './open.ts';
import type { DescribedChange } from './report.ts';
import type { ChangeRequest } from './request.ts';

/**
 * The requests for a layer's descendant packages, by root directory. A package without one keeps
 * its installed extensions.
 */
export type PackageRequests = ReadonlyMap<string, ChangeRequest>;

/** Builds a request for each package. An error is prefixed with the package's path. */
export async function buildPackageRequests<Request extends ChangeRequest>(
  { packages, options }: Change,
  buildRequest: (change: Change) => Promise<Request>,
): Promise<Map<string, Request>> {
  const requests = new Map<string, Request>();
  for (const packageChange of options.includesPackages ? packages : []) {
    const { layer } = packageChange.target;
    requests.set(
      layer.root,
      await runInPackage(packageChange.context, layer, () => buildRequest(packageChange)),
    );
  }
  return requests;
}

/**
 * Runs `callback` for `layer` and then for each of `packages`, sequentially. `packagePath` is
 * undefined for `layer`.
 */
export async function forEachLayer(
  context: Context,
  layer: Layer,
  callback: (layer: Layer, packagePath?: string) => Promise<void>,
  packages = findPackages(context, layer),
): Promise<void> {
  await callback(layer);
  for (const packageLayer of packages)
    await runInPackage(context, packageLayer, () =>
      callback(packageLayer, getPackagePath(context, packageLayer)),
    );
}

export function formatInPackage(packagePath: string | undefined, message: string): string {
  return packagePath ? `In ${packagePath}: ${message}` : message;
}

export async function runInPackage<T>(context: Context, layer: Layer, callback: () => Promise<T>) {
  try {
    return await callback();
  } catch (cause) {
    const { code, message, details, hint } = toSkillyardError(cause);
    if (code === 'internal-error' || message.includes(layer.root)) throw cause;
    throw new SkillyardError(code, formatInPackage(getPackagePath(context, layer), message), {
      details,
      hint,
      cause,
    });
  }
}

/** Returns the directory of `layer` as a portable path relative to its project root. */
export function getPackagePath(context: Context, layer: Layer): string {
  return toPortablePath(findOutermostRoot(context, layer), layer.root);
}

/** Merges the description of a layer's change with those of its `packages`, which are keyed by path. */
export function mergeDescriptions(
  rootDescription: DescribedChange,
  packages: ReadonlyMap<string, DescribedChange>,
): DescribedChange {
  if (packages.size === 0) return rootDescription;
  const reports = [...packages].map(([path, { report }]) => ({ path, ...report }));
  const allReports = [rootDescription.report, ...reports];
  // Mutates `notes`, because it is the session's array, to which a command may still append.
  for (const { path, notes } of reports)
    for (const note of listNotes(notes))
      appendNote(rootDescription.report.notes, {
        ...note,
        message: formatInPackage(path, note.message),
      });
  const diagnostics = [
    ...rootDescription.report.diagnostics,
    ...reports.flatMap(({ path, diagnostics }) =>
      diagnostics.map((diagnostic) =>
        withPackagePrefix(diagnostic, path, rootDescription.report.diagnostics),
      ),
    ),
  ];
  const shadowed = allReports.flatMap((layerReport) => layerReport.shadowed ?? []);
  const report: ChangeReport = {
    ...rootDescription.report,
    extensions: [
      ...rootDescription.report.extensions,
      ...reports.flatMap(({ path, extensions }) =>
        extensions.map((extension) => ({ ...extension, package: path })),
      ),
    ],
    parts: allReports.flatMap(({ parts }) => parts),
    ...(shadowed.length > 0 && { shadowed }),
    files: allReports.flatMap(({ files }) => files),
    diagnostics: [
      ...new Map(
        diagnostics.map((diagnostic) => [JSON.stringify(diagnostic), diagnostic]),
      ).values(),
    ],
    packages: reports.map(({ path, skills, folders }) => ({ path, skills, folders })),
  };
  return {
    report,
    getDiff: (name, capabilities, path) =>
      (packages.get(path ?? '') ?? rootDescription).getDiff(name, capabilities),
  };
}

/**
 * Prefixes the message with `packagePath`, unless `diagnostic` has a path or the root also reports
 * it.
 */
export function withPackagePrefix(
  diagnostic: Diagnostic,
  packagePath: string | undefined,
  rootDiagnostics: readonly Diagnostic[] = [],
): Diagnostic {
  const isUnambiguous =
    diagnostic.path ||
    diagnostic.code === 'listed-twice' ||
    rootDiagnostics.some(({ message }) => message === diagnostic.message);
  return isUnambiguous
    ? diagnostic
    : { ...diagnostic, message: formatInPackage(packagePath, diagnostic.message) };
}

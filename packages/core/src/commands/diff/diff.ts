import { basename, dirname, join } from 'node:path';
import type { Context } from '../../base/context.ts';
import { SkillyardError } from '../../base/errors.ts';
import { findPathViolation, joinPath } from '../../base/files/paths.ts';
import { queryGit } from '../../base/git/repository.ts';
import { hasCapabilityChange } from '../../install/compare.ts';
import { forEachLayer, formatInPackage } from '../../install/packages.ts';
import { openCheckout } from '../../load/checkout.ts';
import { resolveTargetLayer } from '../../load/find-project.ts';
import { requireGitRoot } from '../../load/git.ts';
import { findLayersWithSkills, findPackages, isInSkippedDirectory } from '../../load/packages.ts';
import type { DiffReport } from '../../model/api/diff.ts';
import type { DiffOptions } from '../../model/api/options.ts';
import type { Layer } from '../../model/layer.ts';
import { createProjectLayer } from '../../model/layer.ts';
import { getLockfilePath } from '../../model/lockfile.ts';
import { openScratchDirectory } from '../../sources/git/scratch.ts';
import { diffDirectory } from './directory.ts';

/**
 * Reports what changed for agents between `ref` and the work tree. Ignores personal settings, and
 * writes nothing.
 */
export async function diffProject(
  context: Context,
  ref = 'HEAD',
  options: DiffOptions = {},
): Promise<DiffReport> {
  const layer = resolveTargetLayer(context);
  const gitRoot = requireGitRoot(context, layer.root);
  const commit = resolveCommit(context, gitRoot, ref);
  using scratch = openScratchDirectory();
  const openNamedCheckout = (name: string, revision?: string) =>
    openCheckout(context, gitRoot, join(scratch.directory, name), revision);
  const checkouts = {
    gitRoot,
    ref,
    base: openNamedCheckout('old', commit),
    workTree: openNamedCheckout('now'),
  };
  const report: DiffReport = {
    ref,
    commit,
    changed: false,
    extensions: [],
    items: [],
    agents: undefined,
    tokens: { from: 0, to: 0 },
    warnings: [],
  };
  async function addLayer(currentLayer: Layer, packagePath?: string): Promise<void> {
    const { extensions, items, agents, tokens, warnings } = await diffDirectory(
      context,
      currentLayer,
      checkouts,
      options,
    );
    const withPackage = <T>(entry: T) => ({ ...entry, package: packagePath });
    if (!packagePath) Object.assign(report, { agents, tokens });
    else if (agents) warnings.push('The manifest lists different agents.');
    report.extensions.push(...extensions.map(withPackage));
    report.items.push(...items.map(withPackage));
    report.warnings.push(...warnings.map((warning) => formatInPackage(packagePath, warning)));
  }
  await forEachLayer(context, layer, addLayer, listDescendantLayers(context, layer, commit));
  const { items, agents, warnings } = report;
  for (const path of checkouts.workTree.submodules)
    warnings.push(`${path} is a submodule, whose files are not compared.`);
  items.sort((a, b) => Number(hasCapabilityChange(b)) - Number(hasCapabilityChange(a)));
  warnings.sort();
  return { ...report, changed: items.length > 0 || !!agents };
}

/**
 * Lists the subdirectories that have a manifest or unmanaged skills, or that had a lockfile at
 * `commit`.
 */
function listDescendantLayers(context: Context, layer: Layer, commit: string): Layer[] {
  const { root } = layer;
  const files = queryGit(context, root, ['ls-tree', '-r', '-z', '--name-only', commit]) ?? '';
  const formerDirectories = files
    .split('\0')
    .filter(
      (file) => file.endsWith(`/${basename(getLockfilePath(root))}`) && !findPathViolation(file),
    )
    .map((file) => dirname(joinPath(root, file)))
    .filter((directory) => !isInSkippedDirectory(root, directory));
  const currentLayers = [...findPackages(context, layer), ...findLayersWithSkills(context, layer)];
  return [
    ...new Set([...currentLayers.map((packageLayer) => packageLayer.root), ...formerDirectories]),
  ]
    .sort()
    .map(createProjectLayer);
}

function resolveCommit(context: Context, gitRoot: string, ref: string): string {
  const commit = queryGit(context, gitRoot, [
    'rev-parse',
    '--verify',
    '--quiet',
    '--end-of-options',
    `${ref}^{commit}`,
  ])?.trim();
  if (commit && /^[0-9a-f]+$/.test(commit)) return commit;
  throw new SkillyardError('no-such-ref', `This repository has no commit "${ref}".`, {
    hint: 'Check the name. A shallow clone, as in CI, has to fetch it first.',
  });
}

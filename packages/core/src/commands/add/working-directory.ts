import type { Context } from '../../base/context.ts';
import { SkillyardError } from '../../base/errors.ts';
import type { Change } from '../../install/open.ts';
import { isHomeDirectory } from '../../load/find-project.ts';
import { isAnyFileIgnored } from '../../load/git.ts';
import { DEFAULT_MANIFEST_FILE, hasManifest } from '../../load/manifest-file.ts';
import { findOutermostRoot } from '../../load/nesting.ts';
import { isInSkippedDirectory } from '../../load/packages.ts';
import type { ChangeOptions } from '../../model/api/options.ts';
import { createProjectLayer, type Layer } from '../../model/layer.ts';
import type { Manifest } from '../../model/manifest-schema.ts';

/** The layer of the working directory itself, for `add --here`. */
export function getWorkingDirectoryLayer(
  context: Context,
  { global, local }: ChangeOptions,
): Layer {
  if (local && !hasManifest(context.cwd)) {
    throw new SkillyardError(
      'usage',
      '--local requires a shared manifest in the working directory, and none exists.',
      {
        hint: 'Omit either --here or --local.',
      },
    );
  }
  if (!global && !isHomeDirectory(context, context.cwd)) return createProjectLayer(context.cwd);
  throw new SkillyardError('usage', '--here creates a manifest in a project directory.', {
    hint: global
      ? 'Omit either --here or -g.'
      : 'Change to a project directory, or use -g for your global skills.',
  });
}

/** Warns about a new manifest that commands run at the root will not discover. */
export function warnIfUndiscoverable({ context, target, note }: Change): void {
  const { layer } = target;
  const rootDirectory = findOutermostRoot(context, layer);
  if (target.hasManifest || rootDirectory === layer.root) return;
  if (
    isInSkippedDirectory(rootDirectory, layer.root) ||
    isAnyFileIgnored(context, layer.root, [DEFAULT_MANIFEST_FILE])
  )
    note(
      `Commands in ${rootDirectory} skip this directory, because it is hidden, ignored by git or a test directory. Run install, update and check here.`,
    );
}

/** A new package of a vendored monorepo is also vendored; otherwise a clone would lack its skills. */
export function withInheritedVendoring(
  { target, lowerPriorityLayers }: Change,
  manifest: Manifest,
): Manifest {
  const isNew = !target.hasManifest && !target.layer.isLocal;
  const isInherited =
    isNew && lowerPriorityLayers.find((ancestor) => ancestor.hasManifest)?.manifest.vendor;
  return isInherited ? { ...manifest, vendor: true } : manifest;
}

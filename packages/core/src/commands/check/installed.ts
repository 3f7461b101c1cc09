import { basename, dirname } from 'node:path';
import { getOwnProperty } from '../../base/collections.ts';
import { createErrorDiagnostic, type Diagnostic } from '../../base/diagnostic.ts';
import { joinPath, toPortablePath } from '../../base/files/paths.ts';
import { inspectLayer } from '../../load/inspect.ts';
import { listLayerExtensions } from '../../load/workspace.ts';
import type { Item } from '../../model/item.ts';
import { formatItemId } from '../../model/kind.ts';
import type { Pins } from '../../model/lockfile.ts';
import type { LayerSnapshot } from '../../model/snapshot/layer.ts';
import { hasComponents } from '../../model/snapshot/layer.ts';
import type { Workspace } from '../../model/snapshot/workspace.ts';
import { matchesPin } from '../../model/state.ts';
import { NO_COMPONENT_NAMES, resolveComponents } from '../../plan/components/names.ts';
import { planInstalledLayer } from '../../plan/installed.ts';
import { resolveLayers } from '../../plan/names/layers.ts';

const EDITED_FILE_MESSAGE =
  'This file differs from the lockfile. Keep it with skillyard eject, or reset it with skillyard install --force.';

/**
 * Finds the differences between the installed files and the lockfile. The check evaluates the
 * repository, so a checkout with nothing installed is not a violation, and neither is a skill that
 * was never placed.
 */
export function findInstalledViolations(
  workspace: Workspace,
  snapshot: LayerSnapshot,
  pins: Pins,
  ancestors: readonly LayerSnapshot[] = [],
): Diagnostic[] {
  const { layer, state, files } = snapshot;
  const componentNames = hasComponents(snapshot)
    ? resolveComponents(workspace, [snapshot])
    : NO_COMPONENT_NAMES;
  const actual = inspectLayer(snapshot, { components: componentNames.scans.get(layer.root) });
  const deliveredIds = new Set(
    snapshot.extensions.flatMap(({ delivery }) =>
      Object.entries(delivery?.components ?? {}).flatMap(([id, { name, agents }]) =>
        agents.length > 0 ? id.replace(/:.*/, `:${name}`) : [],
      ),
    ),
  );
  const wasPlaced = (item: Item) =>
    getOwnProperty(state?.targets, formatItemId(item)) !== undefined ||
    deliveredIds.has(formatItemId(item));
  const { operations, componentPaths, placements, diagnostics } = planInstalledLayer(
    workspace,
    actual,
    {
      names: resolveLayers([snapshot, ...ancestors]),
      components: componentNames,
      isEnabled: wasPlaced,
      ancestor: ancestors,
    },
  );
  if (!state || snapshot.vendored) return [];
  const createReinstallError = (message: string, path: string) =>
    createErrorDiagnostic('not-installed', `${message} Run skillyard install.`, path);
  const installedByName = Object.fromEntries(
    listLayerExtensions(snapshot).map((extension) => [extension.name, extension]),
  );
  const staleNames = Object.keys({ ...pins, ...installedByName }).filter(
    (name) => !matchesPin(getOwnProperty(installedByName, name), getOwnProperty(pins, name)),
  );
  const generatedComponents = new Set(componentPaths.map(({ path }) => path));
  const { skillWrites = [], componentWrites = [] } = Object.groupBy(
    operations,
    ({ type, path }) => {
      if (type === 'write' || generatedComponents.has(path)) return 'componentWrites';
      return type === 'link' || type === 'copy-skill' ? 'skillWrites' : 'others';
    },
  );
  const incompleteDirectories = skillWrites
    .flatMap(({ path }) =>
      actual.entries.get(dirname(path))?.has(basename(path)) ? [] : dirname(path),
    )
    .filter((directory) =>
      getOwnProperty(state.directories, toPortablePath(layer.base, directory)),
    );
  return [
    ...staleNames.map((name) =>
      createReinstallError(
        `The installed copy of ${name} differs from the lockfile.`,
        files.lockfile.path,
      ),
    ),
    ...[...new Set(incompleteDirectories)].map((path) =>
      createReinstallError('Installed skills are missing from this directory.', path),
    ),
    ...componentWrites
      .filter(({ path }) => workspace.isDirectory(dirname(path)) !== undefined)
      .slice(0, 1)
      .map(({ path }) =>
        createReinstallError(
          workspace.isDirectory(path) === undefined
            ? 'Plugin components are missing for some agents, including at this path.'
            : 'Plugin components are out of date for some agents, including at this path.',
          path,
        ),
      ),
    ...diagnostics.flatMap((diagnostic) =>
      diagnostic.code === 'bad-settings' ? { ...diagnostic, severity: 'error' as const } : [],
    ),
    ...placements.removedCopies
      .filter(({ path }) => !actual.drift.get(path)?.missing.length)
      .map(({ path }) => createReinstallError('This copy is out of date.', path)),
    ...[...actual.drift].flatMap(([directory, { edited, missing }]) => [
      ...[...edited.keys()].map((path) =>
        createErrorDiagnostic('edited-skill', EDITED_FILE_MESSAGE, joinPath(directory, path)),
      ),
      ...missing.map((path) =>
        createReinstallError('This installed file is missing.', joinPath(directory, path)),
      ),
    ]),
  ];
}

import { SkillyardError } from '../base/errors.ts';
import { listLayerExtensions } from '../load/workspace.ts';
import { LOCAL_MANIFEST } from '../model/layer.ts';
import { getLocalLayer } from '../model/snapshot/layer.ts';
import type { Change, OpenLayer } from './open.ts';
import type { ChangeRequest } from './request.ts';
import { createInstalledRequest, solveRequest } from './request.ts';

/**
 * Returns the view of a project for a command with `--local`: the local manifest and lockfile
 * replace the shared ones, under the shared policy. `planChange` converts its request back into a
 * request for the complete project.
 */
export function createLocalView(change: Change): Change {
  const { target } = change;
  const local = getLocalLayer(target);
  if (!local) {
    throw new SkillyardError('usage', '--local is for one project, and -g for all of them.', {
      hint: 'Use one of the two.',
    });
  }
  const view: OpenLayer = {
    ...target,
    ...local,
    manifestText: local.files.manifest.text,
    extensions: listLayerExtensions({ ...target, ...local }),
    appliedLockfile: undefined,
    vendored: undefined,
    local: undefined,
  };
  return { ...change, target: view, project: target };
}

/** Adds the local extensions to `request`, as `install` requires. */
export async function withLocalExtensions(
  change: Change,
  request: ChangeRequest,
): Promise<ChangeRequest> {
  const view =
    change.target.local &&
    createLocalView({ ...change, options: { ...change.options, frozen: false } });
  if (!view) return request;
  const { manifestText, manifest, extensions } = view.target;
  if (manifestText !== undefined)
    return {
      ...request,
      local: await solveRequest(view, manifest, { refreshesLiveSources: true }),
    };
  // Deleting the local manifest removes its extensions.
  const solved = { pins: { before: {}, after: {} }, texts: {} };
  return extensions.length > 0
    ? { ...request, local: { manifest, extensions: [], solved } }
    : request;
}

/**
 * Returns the project's extensions after `request`: the shared ones, then the local ones with other
 * names.
 */
export function mergeLocalExtensions(
  openLayer: OpenLayer,
  request: ChangeRequest,
  note: Change['note'],
) {
  const teamExtensions = request.extensions.filter(({ extension }) => !extension.isLocal);
  const teamNames = new Set(teamExtensions.map(({ extension }) => extension.name));
  const { solved, manifest, extensions } = request.local ?? createInstalledRequest(openLayer);
  const localExtensions = extensions.flatMap((resolved) => {
    const { name, isLocal } = resolved.extension;
    if (teamNames.has(name)) {
      if (solved)
        note(
          `The shared manifest also has ${name}, so the entry in ${LOCAL_MANIFEST} is not used.`,
        );
      return [];
    }
    return solved || isLocal
      ? { ...resolved, extension: { ...resolved.extension, isLocal: true as const } }
      : [];
  });
  // The local manifest and lockfile are deleted when their last extension is removed.
  const isEmpty =
    solved &&
    Object.keys({ ...manifest.extensions, ...manifest.resolutions }).length === 0 &&
    Object.keys(solved.pins.before).length > 0;
  return {
    extensions: [...teamExtensions, ...localExtensions],
    local: openLayer.local && solved ? { ...openLayer.local, manifest } : openLayer.local,
    localTexts: isEmpty ? {} : solved?.texts,
  };
}

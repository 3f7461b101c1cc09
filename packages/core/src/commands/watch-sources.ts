import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Context } from '../base/context.ts';
import { getErrorMessage, tryOrUndefined } from '../base/errors.ts';
import { computePathFingerprint } from '../base/files/fingerprint.ts';
import { resolveTargetLayer } from '../load/find-project.ts';
import { listManifestPaths } from '../load/manifest-file.ts';
import { openWorkspace } from '../load/queries.ts';
import { getLockedPins, loadLayer } from '../load/workspace.ts';
import type { Layer } from '../model/layer.ts';
import { parseSpec } from '../sources/spec.ts';
import { listManifestSpecs } from './named-extensions.ts';

const MIN_POLL_INTERVAL_MS = 200;
/**
 * The poll interval as a multiple of the check's duration, to limit CPU usage for a large
 * directory.
 */
const POLL_INTERVAL_MULTIPLIER = 10;

/** Lists the source directories in a layer's manifest and pins. */
export function listDirectorySources(context: Context, isGlobal?: boolean): string[] {
  return listSourceDirectories(context, resolveTargetLayer(context, isGlobal));
}

function listSourceDirectories(context: Context, layer: Layer): string[] {
  const snapshot = loadLayer(context, layer);
  const specs = [
    ...listManifestSpecs(snapshot.manifest).map(({ name, spec }) => parseSpec(name, spec)),
    ...Object.entries(getLockedPins(snapshot)).map(([name, pin]) => parseSpec(name, pin.spec)),
  ];
  const { getRealPath } = openWorkspace(context);
  const paths = specs.flatMap((spec) =>
    spec.directoryPath ? getRealPath(resolve(layer.root, spec.directoryPath)) : [],
  );
  return [...new Set(paths)];
}

/**
 * Yields once initially, and then whenever the manifest or a directory source has changed and is
 * stable for one interval. Polls, because file events are lost on container mounts and when a
 * directory is replaced.
 */
export async function* watchSourceChanges(
  context: Context,
  isGlobal?: boolean,
): AsyncGenerator<void> {
  const layer = resolveTargetLayer(context, isGlobal);
  let directories: string[] = [];
  let handledFingerprint: string | undefined;
  let previousFingerprint: string | undefined;
  for (;;) {
    const startTime = performance.now();
    const currentFingerprint = [...listManifestPaths(layer.root), ...directories]
      .map(getFingerprintOrError)
      .join('\n');
    const elapsedMs = performance.now() - startTime;
    if (currentFingerprint === previousFingerprint && currentFingerprint !== handledFingerprint) {
      handledFingerprint = currentFingerprint;
      yield;
    }
    if (currentFingerprint !== previousFingerprint) {
      // While the manifest is invalid, the directories of its last valid version stay watched.
      directories = tryOrUndefined(() => listSourceDirectories(context, layer)) ?? directories;
    }
    previousFingerprint = currentFingerprint;
    await sleep(Math.max(MIN_POLL_INTERVAL_MS, elapsedMs * POLL_INTERVAL_MULTIPLIER));
  }
}

/**
 * The error message of an unreadable directory serves as its fingerprint. `install` reports the
 * error.
 */
function getFingerprintOrError(path: string): string {
  try {
    return computePathFingerprint(path);
  } catch (error) {
    return getErrorMessage(error);
  }
}

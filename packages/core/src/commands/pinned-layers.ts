import type { Context } from '../base/context.ts';
import { forEachLayer } from '../install/packages.ts';
import { resolveTargetLayer } from '../load/find-project.ts';
import { getLockedPins, loadLayer } from '../load/workspace.ts';
import type { Pins } from '../model/lockfile.ts';
import type { LayerSnapshot } from '../model/snapshot/layer.ts';
import { assertLockfileMatches } from '../solve/lockfile-violations.ts';
import { type OpenSession, withReadOnlySession } from '../sources/session.ts';

interface PinnedLayer {
  snapshot: LayerSnapshot;
  pins: Pins;
  session: OpenSession;
  packagePath: string | undefined;
}

/**
 * Runs `callback` with a read-only session for the target layer and each of its packages. Throws if
 * a lockfile does not match its manifest.
 */
export function forEachPinnedLayer(
  context: Context,
  isGlobal: boolean | undefined,
  callback: (pinnedLayer: PinnedLayer) => Promise<void>,
) {
  return forEachLayer(context, resolveTargetLayer(context, isGlobal), (layer, packagePath) => {
    const snapshot = loadLayer(context, layer);
    const pins = getLockedPins(snapshot);
    assertLockfileMatches(snapshot.manifest, pins);
    return withReadOnlySession(context, snapshot, {}, (session) =>
      callback({ snapshot, pins, session, packagePath }),
    );
  });
}

import { resolve } from 'node:path';
import { listFileRows } from '../../agents/components/rows.ts';
import { listDeclaredRows } from '../../agents/declared.ts';
import { listSkillRoots } from '../../agents/directories.ts';
import type { Context } from '../../base/context.ts';
import type { Checkout } from '../../load/checkout.ts';
import { getCheckoutLayer } from '../../load/checkout.ts';
import { resolveRowPaths } from '../../load/components/row-paths.ts';
import { listManifestPaths, readManifest } from '../../load/manifest-file.ts';
import { readLockfile } from '../../load/records.ts';
import { loadLayer } from '../../load/workspace.ts';
import { getLockfilePath, type Pins, parseLockfile, parseVendored } from '../../model/lockfile.ts';
import type { LayerSnapshot } from '../../model/snapshot/layer.ts';
import { VENDORED_PLUGINS_DIRECTORY } from '../../model/vendored.ts';
import { parseSpec } from '../../sources/spec.ts';

/** The project as a clone would have it, at the ref or in the work tree. */
export interface DiffSide {
  checkout: Checkout;
  snapshot: LayerSnapshot;
  pins: Pins;
}

/** Loads the project in a directory of `checkout`. Checks out only the paths that agents may load. */
export function loadSide(context: Context, checkout: Checkout, directory: string): DiffSide {
  const layer = getCheckoutLayer(checkout, directory);
  const { root } = layer;
  checkout.checkOutPaths([...listManifestPaths(root), getLockfilePath(root)]);
  const lockfile = readLockfile(root);
  const pins = parseLockfile(lockfile);
  const sourcePaths = Object.entries(pins).flatMap(
    ([name, pin]) => parseSpec(name, pin.spec).path ?? [],
  );
  const vendoredPaths = Object.keys(parseVendored(lockfile)?.paths ?? {});
  const manifest = readManifest(root);
  checkout.checkOutPaths([
    ...listSkillRoots(layer, manifest, context),
    ...listFileRows(listDeclaredRows(manifest)).flatMap((row) =>
      resolveRowPaths(row, layer, context),
    ),
    ...[...sourcePaths, ...vendoredPaths, VENDORED_PLUGINS_DIRECTORY].map((path) =>
      resolve(root, path),
    ),
  ]);
  return { checkout, snapshot: loadLayer(context, layer), pins };
}

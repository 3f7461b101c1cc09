import type { Context } from '../../base/context.ts';
import type { Diagnostic } from '../../base/diagnostic.ts';
import { SkillyardError, tryCatch } from '../../base/errors.ts';
import { listAncestorLayers } from '../../load/nesting.ts';
import { findLayersWithSkills, findPackages } from '../../load/packages.ts';
import { openWorkspace } from '../../load/queries.ts';
import { getLockedPins, loadLayer } from '../../load/workspace.ts';
import type { CheckReport } from '../../model/api/reports.ts';
import type { Layer } from '../../model/layer.ts';
import type { LayerSnapshot } from '../../model/snapshot/layer.ts';
import { resolvePinnedSkills } from '../../plan/names/layers.ts';
import { findDuplicateListings } from '../../plan/visibility/duplicate-listings.ts';

/** Checks one layer, and returns its number of skills. `ancestors` is sorted nearest first. */
type CheckLayer = (
  layer: Layer,
  ancestors: readonly LayerSnapshot[],
  diagnostics: Diagnostic[],
) => Promise<number>;

/**
 * Checks `layer` and every descendant package, and finds the skill names that occur in two of their
 * directories.
 */
export async function checkWithPackages(
  context: Context,
  layer: Layer,
  checkLayer: CheckLayer,
): Promise<CheckReport> {
  const resultsByRoot = new Map<string, ReturnType<typeof loadPinnedSkills> | SkillyardError>();
  /** Omits a layer that cannot be loaded, which the check of that layer reports. */
  const tryLoadLayer = (layerToLoad: Layer) => {
    const result = resultsByRoot.getOrInsertComputed(layerToLoad.root, () =>
      tryCatch(() => loadPinnedSkills(context, layerToLoad)),
    );
    return result instanceof SkillyardError ? [] : result;
  };
  const checkedLayers = [layer, ...findPackages(context, layer)];
  const skillOnlyLayers = findLayersWithSkills(context, layer).filter(
    ({ root }) => !checkedLayers.some((checkedLayer) => checkedLayer.root === root),
  );
  let skillCount = 0;
  const diagnostics: Diagnostic[] = [];
  for (const currentLayer of [...checkedLayers, ...skillOnlyLayers]) {
    const loadedAncestors = listAncestorLayers(context, currentLayer).flatMap(tryLoadLayer);
    const ancestors = loadedAncestors.map(({ snapshot }) => snapshot);
    if (checkedLayers.includes(currentLayer))
      skillCount += await checkLayer(currentLayer, ancestors, diagnostics);
    const [current] = ancestors.length > 0 ? [tryLoadLayer(currentLayer)].flat() : [];
    if (!current) continue;
    const candidatesByName = Map.groupBy(
      [current, ...loadedAncestors].flatMap(({ skills }) => skills),
      ({ name }) => name,
    );

    diagnostics.push(
      ...findDuplicateListings(
        openWorkspace(context),
        [current.snapshot, ...ancestors],
        candidatesByName.values(),
      ),
    );
  }
  return {
    ok: diagnostics.every(({ severity }) => severity !== 'error'),
    skills: skillCount,
    diagnostics,
  };
}

/** Resolves a layer's skills from its lockfile, since a checkout in CI may have nothing installed. */
function loadPinnedSkills(context: Context, layer: Layer) {
  const snapshot = loadLayer(context, layer);
  const { resolutions } = resolvePinnedSkills(snapshot, getLockedPins(snapshot));
  return { snapshot, skills: [...resolutions.values()].flatMap(({ candidates }) => candidates) };
}

import type { LayerPlan } from '../model/plan.ts';
import type { ActualLayer, LayerSnapshot } from '../model/snapshot/layer.ts';
import type { Workspace } from '../model/snapshot/workspace.ts';
import { getInstalledEntries } from '../model/state.ts';
import type { PlacementInput } from './desired/desired-state.ts';
import { diffLayer } from './diff/diff.ts';
import { computeDesiredLayer } from './plan.ts';
import { computeDesiredVendored } from './vendored/desired-vendored.ts';

type ResolvedNames = Pick<PlacementInput, 'names' | 'components' | 'isEnabled' | 'ancestor'>;

/** Creates the placement input for a layer's installed extensions. */
export function createInstalledInput(
  workspace: Workspace,
  contents: LayerSnapshot,
  resolved: ResolvedNames,
): PlacementInput {
  const { vendored, manifest, state } = contents;
  return {
    ...resolved,
    contents,
    extensionEntries: getInstalledEntries(state),
    canLink: state?.canLink ?? true,
    vendored: vendored || manifest.vendor ? computeDesiredVendored(workspace, contents) : undefined,
  };
}

/** Plans the placements of a layer's installed extensions, as `install` would. */
export function planInstalledLayer(
  workspace: Workspace,
  actual: ActualLayer,
  resolved: ResolvedNames,
): LayerPlan {
  const input = createInstalledInput(workspace, actual, resolved);
  return diffLayer(actual, computeDesiredLayer(workspace, actual, input), 0);
}

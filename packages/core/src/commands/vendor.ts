import type { Context } from '../base/context.ts';
import { planWithPackages } from '../install/apply-request.ts';
import { applyChange, withChange } from '../install/change.ts';
import { solveRequest } from '../install/request.ts';
import type { ChangeReport } from '../model/api/changes.ts';
import type { VendorOptions } from '../model/api/options.ts';

/**
 * Writes the shared skills and components as regular files in each agent's directory, for git to
 * track.
 */
export function vendorProject(
  context: Context,
  options: VendorOptions = {},
): Promise<ChangeReport> {
  return withChange(
    context,
    { ...options, global: false, includesPackages: true },
    async (change) => {
      const plannedChange = await planWithPackages(change, async (layerChange) => {
        const { manifest, hasManifest } = layerChange.target;
        if (layerChange !== change && !hasManifest) return solveRequest(layerChange);
        // A directory is read again, since a pin from an earlier release may cover git-ignored files.
        const request = await solveRequest(
          layerChange,
          { ...manifest, vendor: options.off ? undefined : true },
          { refreshesLiveSources: !options.off },
        );
        return { ...request, includesAllAgents: true, edits: { shouldResetAll: options.force } };
      });
      const report = await applyChange(change, plannedChange);
      if (report.changed && !report.dryRun) change.note('Commit what git status shows.');
      return report;
    },
  );
}

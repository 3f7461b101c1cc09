import { getOwnProperty } from '../base/collections.ts';
import type { Context } from '../base/context.ts';
import { createUnknownNameError } from '../base/errors.ts';
import { applyChange, withChange } from '../install/change.ts';
import type { Change } from '../install/open.ts';
import { buildPackageRequests, getPackagePath } from '../install/packages.ts';
import { planChange } from '../install/plan.ts';
import { withNamesPreserved } from '../install/request.ts';
import type { ChangeReport } from '../model/api/changes.ts';
import type { UpdateOptions } from '../model/api/options.ts';
import type { Pins } from '../model/lockfile.ts';
import type { Manifest } from '../model/manifest-schema.ts';
import { solveConfirmingMissingSkills } from './missing-skills.ts';
import { findExtensionsByArgument, listManifestSpecs } from './named-extensions.ts';

/** Updates the extensions in `names`, or all if it is empty, to the newest versions in their ranges. */
export function updateExtensions(
  context: Context,
  names: readonly string[] = [],
  options: UpdateOptions = {},
): Promise<ChangeReport> {
  const findExtensionsInLayer = ({ target }: Change, rawName: string) =>
    findExtensionsByArgument(rawName, listManifestSpecs(target.manifest), context, target.layer);
  async function buildUpdateRequest(change: Change) {
    const { manifest } = change.target;
    const updatedNames = names.flatMap((rawName) => [
      rawName,
      ...findExtensionsInLayer(change, rawName),
    ]);
    const isUpdated = (name: string) => names.length === 0 || updatedNames.includes(name);
    const request = withNamesPreserved(
      change,
      await solveConfirmingMissingSkills(change, manifest, { isUpdated }),
    );
    describeUpstreamChanges(manifest, request.solved.pins.after).forEach(change.note);
    return request;
  }
  return withChange(context, { ...options, includesPackages: !options.local }, async (change) => {
    const request = await buildUpdateRequest(change);
    const packageRequests = await buildPackageRequests(change, buildUpdateRequest);
    const pinnedNames = [request, ...packageRequests.values()].flatMap(({ solved }) =>
      Object.keys(solved.pins.after),
    );
    const layerChanges = [change, ...change.packages];
    const isSource = (rawName: string) =>
      layerChanges.some((layerChange) => findExtensionsInLayer(layerChange, rawName).length > 0);
    const unknownArgument = names.find((name) => !pinnedNames.includes(name) && !isSource(name));
    if (unknownArgument !== undefined)
      throw createUnknownNameError('extension', unknownArgument, new Set(pinnedNames));
    const plan = await planChange(change, request, packageRequests);
    for (const layerChange of layerChanges) {
      const packagePath =
        layerChange === change ? undefined : getPackagePath(context, layerChange.target.layer);
      const layerRequest = packageRequests.get(layerChange.target.layer.root) ?? request;
      for (const extensionChange of plan.report.extensions.filter(
        (candidate) => candidate.package === packagePath,
      )) {
        const { isNoOpUpdate } = await import('../install/no-op-updates.ts');
        if (await isNoOpUpdate(layerChange.target, layerRequest, extensionChange))
          change.note(
            `Only the pin of ${extensionChange.name}${packagePath ? ` in ${packagePath}` : ''} changes: nothing that agents get from it has changed.`,
          );
      }
    }
    for (const extension of options.diff ? plan.report.extensions : []) {
      extension.diff = await plan.getDiff(extension.name, undefined, extension.package);
    }
    return applyChange(change, plan);
  });
}

/** Describes the ejected skills whose upstream has changed since their base. */
function describeUpstreamChanges({ ejected = {} }: Manifest, pins: Pins): string[] {
  return Object.entries(ejected).flatMap(([name, base]) => {
    const pin = getOwnProperty(pins, base.extension);
    const hash = getOwnProperty(pin?.skills, base.skill)?.hash;
    if (!pin || hash === base.hash) return [];
    return hash
      ? `Upstream has changed "${name}" since you ejected it (${base.extension} ${base.version} → ${pin.version}). Merge the changes with: skillyard eject ${name} --merge`
      : `${base.extension}@${pin.version} no longer has "${base.skill}". Your ejected "${name}" stays.`;
  });
}

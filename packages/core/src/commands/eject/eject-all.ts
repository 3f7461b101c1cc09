import { listTargetDirectories } from '../../agents/directories.ts';
import { needsInheritedSkills } from '../../agents/subdirectories.ts';
import type { Context } from '../../base/context.ts';
import { SkillyardError } from '../../base/errors.ts';
import { formatTruncatedList } from '../../base/format.ts';
import { planWithPackages } from '../../install/apply-request.ts';
import { applyChange, withChange } from '../../install/change.ts';
import type { Change } from '../../install/open.ts';
import type { ChangeRequest } from '../../install/request.ts';
import { solveRequest } from '../../install/request.ts';
import { inspectLayer } from '../../load/inspect.ts';
import { openWorkspace } from '../../load/queries.ts';
import type { ChangeReport } from '../../model/api/changes.ts';
import type { ChangeOptions } from '../../model/api/options.ts';
import { stripManifest } from '../../model/manifest.ts';
import { findEdits } from '../../model/snapshot/layer.ts';
import { findConsentViolations } from '../check/consent.ts';

/**
 * Removes Skillyard from the project. Every skill and component becomes an unmanaged file in each
 * agent's directory, in the layout of `vendor`, and the manifest and the lockfile are deleted.
 */
export function ejectAll(context: Context, options: ChangeOptions = {}): Promise<ChangeReport> {
  if (options.global) {
    throw new SkillyardError('usage', '--all is for a project.', {
      hint: 'Eject global skills by name.',
    });
  }
  return withChange(context, { ...options, includesPackages: true }, async (change) => {
    const { hasManifest, layer } = change.target;
    if (!hasManifest) {
      throw new SkillyardError('no-manifest', `There is no manifest in ${layer.root}.`, {
        hint: 'Nothing here depends on Skillyard.',
      });
    }
    const plannedChange = await planWithPackages(change, buildEjectAllRequest);
    noteLostInheritance(change);
    change.note(
      'All skills and components are now unmanaged project files. Commit what git status shows.',
    );
    return applyChange(change, plannedChange);
  });
}

/**
 * In a package, these agents got the root's skills only through managed symlinks, which are not
 * committed.
 */
function noteLostInheritance({ context, target, packages, note }: Change): void {
  const agentNames = packages
    .flatMap(({ target: { layer, manifest } }) =>
      listTargetDirectories(layer, manifest, openWorkspace(context)),
    )
    .flatMap(({ agent }) => (needsInheritedSkills(agent) ? agent.name : []));
  if (agentNames.length === 0 || target.extensions.length + target.scan.skills.length === 0) return;
  note(
    `Started in a package, ${formatTruncatedList([...new Set(agentNames)])} will have only that package's skills. Copy any root skills that are needed into the package.`,
  );
}

async function buildEjectAllRequest(change: Change): Promise<ChangeRequest> {
  const { files, hasManifest, manifest, manifestText } = change.target;
  if (!hasManifest) return solveRequest(change);
  // An edited skill is copied from its installed copy, including any declarations that the copy
  // still has.
  const [violation] = findConsentViolations(change.target);
  if (violation && findEdits(inspectLayer(change.target)).length > 0)
    throw new SkillyardError('not-installed', violation.message, { hint: 'Then eject again.' });
  // A directory is read again, since a pin from an earlier release may cover git-ignored files.
  const request = await solveRequest(
    change,
    { ...manifest, vendor: true },
    { refreshesLiveSources: true },
  );
  const texts = { manifest: stripManifest({ path: files.manifest.path, text: manifestText }) };
  return {
    ...request,
    solved: { ...request.solved, texts },
    includesAllAgents: true,
    isFinal: true,
  };
}

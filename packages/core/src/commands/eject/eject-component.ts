import { stageEjectedComponent } from '../../apply/eject/component.ts';
import { SkillyardError } from '../../base/errors.ts';
import type { Change } from '../../install/open.ts';
import { type ChangeRequest, solveRequest } from '../../install/request.ts';
import { confirmEject } from '../../install/vendor/private-sources.ts';
import { KIND_HANDLERS } from '../../kinds/table.ts';
import { findPlacedFiles } from '../../load/components/placed-files.ts';
import { hasComponents } from '../../model/snapshot/layer.ts';
import { resolveComponents } from '../../plan/components/names.ts';
import { resolveLayers } from '../../plan/names/layers.ts';
import { findItemId } from '../components/explain.ts';
import { createAlreadyEjectedError, noteEjected } from './messages.ts';

/**
 * Builds the request that converts a subagent or a command, with any edits, to an unmanaged file
 * for each agent that has it. Returns undefined if `rawName` does not name a component.
 */
export async function requestComponentEject(
  change: Change,
  rawName: string,
): Promise<ChangeRequest | undefined> {
  const { context, target } = change;
  if (!hasComponents(target)) return undefined;
  const components = resolveComponents(context, [target]);
  const skillNames = resolveLayers([target]).resolutions.keys();
  const id = findItemId(rawName, [...skillNames, ...components.resolutions.keys()]);
  const item = components.resolutions.get(id)?.winner;
  if (!item) return undefined;
  const extension = target.extensions.find(({ name }) => name === item.extension?.name);
  if (!extension) throw createAlreadyEjectedError(id, item.origin);
  if (KIND_HANDLERS[item.kind].placement !== 'file') {
    throw new SkillyardError('usage', `${id} is not a skill, a subagent or a command.`, {
      hint: "Edit an MCP server's entry in place, which makes it unmanaged, or use skillyard eject --all.",
    });
  }
  const files = findPlacedFiles(context, target, components, item);
  if (files.length === 0) {
    throw new SkillyardError('not-installed', `No agent has a file for ${id}.`, {
      hint: `See why with: skillyard why ${id}`,
    });
  }

  await confirmEject(change, extension);
  const paths = stageEjectedComponent(
    target,
    extension,
    item,
    files.map(({ path }) => path),
  );
  noteEjected(change, id, paths.map(({ path }) => path).join(', '));
  const ejected = files.map(({ pathInCopy }) => ({
    extension: extension.name,
    directory: pathInCopy,
  }));
  return { ...(await solveRequest(change)), paths, edits: { ejected } };
}

import { sep } from 'node:path';
import { indexBy } from '../../base/collections.ts';
import type { PlannedOperation } from '../../model/api/changes.ts';
import type { Operation } from '../../model/plan.ts';
import type { FileWorkspace } from '../../model/snapshot/files.ts';
import { readRegularFile } from '../../model/snapshot/files.ts';

/** Lists the net effect of `operations` on each path outside `store`, as a dry run reports it. */
export function listNetOperations(
  workspace: FileWorkspace,
  operations: readonly Operation[],
  store?: string,
): PlannedOperation[] {
  const lastOperations = indexBy(operations, 'path');
  return [...lastOperations.values()].flatMap((operation): PlannedOperation | [] => {
    const { type, path } = operation;
    if (store && path.startsWith(store + sep)) return [];
    if (type === 'link') return { type, path };
    if (type === 'append') return { type: 'write', path: workspace.getRealPath(path) };
    if (type !== 'write' && type !== 'remove') return { type: 'write', path };
    const realPath = type === 'write' && !operation.mode ? workspace.getRealPath(path) : path;
    if (type === 'remove' || operation.content === undefined)
      return workspace.getLinkStats(realPath) ? { type: 'remove', path: realPath } : [];
    const isRestored = readRegularFile(workspace, realPath)?.equals(Buffer.from(operation.content));
    return isRestored ? [] : { type, path: realPath };
  });
}

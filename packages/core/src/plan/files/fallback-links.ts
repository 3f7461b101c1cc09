import { basename, dirname } from 'node:path';
import { CLAUDE_PLUGIN_SUFFIX } from '../../agents/components/component-paths.ts';
import { getOwnProperty } from '../../base/collections.ts';
import { joinPath } from '../../base/files/paths.ts';
import { FALLBACK_NAME_SUFFIX } from '../../model/placement.ts';
import type { LayerPlan, Operation } from '../../model/plan.ts';
import type { FileQueries } from '../../model/snapshot/files.ts';

/**
 * Swapping a symlink and a directory takes two renames. A second symlink keeps the skill available
 * between them.
 */
export function planFallbackLinks(
  { getLinkStats }: FileQueries,
  { operations, placements }: LayerPlan,
): Operation[] {
  return operations.flatMap((operation): Operation[] => {
    const { type, path: to, isEarly } = operation;
    if (isEarly || type === 'remove' || type === 'write' || to.endsWith(CLAUDE_PLUGIN_SUFFIX))
      return [];
    const currentTarget = getOwnProperty(placements.linkDirectories, dirname(to));
    const path = to + FALLBACK_NAME_SUFFIX;
    const isDirectory = () =>
      type === 'move' ? getLinkStats(operation.from)?.isDirectory() : type !== 'link';
    if (!currentTarget || getLinkStats(to)?.isDirectory() !== !isDirectory() || getLinkStats(path))
      return [];
    const target = joinPath(currentTarget, basename(to));
    return [
      { type: 'link', path, target, isEarly: true, isTemporary: true },
      { type: 'remove', path },
    ];
  });
}

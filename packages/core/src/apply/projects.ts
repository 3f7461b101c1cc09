import type { Context } from '../base/context.ts';
import { tryWrite } from '../base/staging.ts';
import { openProjectStore } from '../load/projects.ts';
import type { Layer } from '../model/layer.ts';

/**
 * Registers a project, so that pruning retains its extensions and its skill names take precedence
 * over global ones.
 */
export function registerProject(context: Context, { root }: Layer): void {
  // A read-only home directory cannot be pruned or modified either.
  tryWrite(() => {
    if (openProjectStore(context).get(root) !== root) openProjectStore(context).set(root, root);
  });
}

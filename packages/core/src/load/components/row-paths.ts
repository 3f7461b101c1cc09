import { listRowPaths } from '../../agents/components/component-paths.ts';
import { resolveRealPath } from '../../base/files/disk.ts';

/** Returns the real paths of a row in a layer. */
export function resolveRowPaths(...args: Parameters<typeof listRowPaths>): string[] {
  return listRowPaths(...args).map((path) => resolveRealPath(path));
}

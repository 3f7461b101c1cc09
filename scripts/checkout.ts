import { type SpawnSyncOptions, spawnSync } from 'node:child_process';
import { join } from 'node:path';

export const checkoutRoot = join(import.meta.dirname, '..');
export const builtCliPath = join(checkoutRoot, 'packages/cli/dist/skillyard.cjs');
export const builtRegistryPath = join(checkoutRoot, 'registry/dist/skillyard-registry.cjs');

/** Runs a Node program in the foreground, and exits with its status if it fails. */
export function runNode(args: readonly string[], options: SpawnSyncOptions = {}): void {
  const { status } = spawnSync(process.execPath, args, {
    stdio: 'inherit',
    cwd: checkoutRoot,
    ...options,
  });
  if (status !== 0) process.exit(status ?? 1);
}

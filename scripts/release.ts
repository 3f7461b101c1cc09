import { execSync } from 'node:child_process';
import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { checkoutRoot } from './checkout.ts';

const PACKAGES = [
  '.',
  'packages/core',
  'registry',
  'packages/swarm',
  'packages/docker',
  'packages/skill',
];

/**
 * Packs the CLI, the library, the registry and the first-party extensions into release/. Each
 * package runs its build.
 */
export function packRelease(): void {
  const directory = join(checkoutRoot, 'release');
  rmSync(directory, { recursive: true, force: true });
  mkdirSync(directory);
  for (const path of PACKAGES) {
    execSync('npm pack --loglevel=error', {
      cwd: join(checkoutRoot, path),
      env: { ...process.env, npm_config_pack_destination: directory },
      stdio: ['ignore', 'ignore', 'inherit'],
    });
  }
  for (const name of readdirSync(directory)) console.log(`release/${name}`);
}

// The entry point of every npm script. It needs only Node and npm: it installs the workspace with
// the pinned pnpm, then imports scripts/tasks.ts.
import './check-node-version.cjs';
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..');
/** A copy of the lockfile that was last installed. */
const installedLockfilePath = join(root, 'node_modules/.installed-lock.yaml');
const lockfile = readFileSync(join(root, 'pnpm-lock.yaml'));

if (!existsSync(installedLockfilePath) || !readFileSync(installedLockfilePath).equals(lockfile)) {
  const { packageManager } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  // Under `npm install -g`, these variables would redirect pnpm, and npx's copy of it, to the
  // global directory.
  const inheritedEnv = Object.entries(process.env).filter(
    ([name]) => !/^npm_config_(?:global|prefix|location|dry_run)$/i.test(name),
  );
  const { status } = spawnSync(`npx --yes ${packageManager} install --frozen-lockfile`, {
    cwd: root,
    env: { ...Object.fromEntries(inheritedEnv), CI: 'true' },
    shell: true,
    stdio: ['ignore', 2, 2],
  });
  if (status !== 0) process.exit(status ?? 1);
  writeFileSync(installedLockfilePath, lockfile);
}

await import('./tasks.ts');

import { execSync } from 'node:child_process';
import { mkdirSync, mkdtempDisposableSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { build } from 'rolldown';
import { builtRegistryPath, checkoutRoot } from '../checkout.ts';
import { createNodeBundleOptions, PROGRAM_HEADER } from './bundle.ts';
import { writeLicenses } from './licenses.ts';

const SEED_PACKAGES = ['packages/swarm', 'packages/docker'];
const ENTRY_PATH = 'lib/main.cjs';
/** If the cache directory is read-only, Node runs the bundle without a compile cache. */
const PROGRAM = `${PROGRAM_HEADER}require('node:module').enableCompileCache(\`\${__dirname}/compiled\`);
require('./${ENTRY_PATH}');
`;

/**
 * Bundles the registry into chunks that load on demand, with its seed packages beside them. The
 * program that starts them is a separate file, because an older Node cannot parse them. Each file is
 * moved into place by a rename, because another `npm run registry` may be serving or building.
 */
export async function buildRegistry(): Promise<void> {
  const dist = dirname(builtRegistryPath);
  for (const name of ['lib', 'seeds']) mkdirSync(join(dist, name), { recursive: true });
  using staging = mkdtempDisposableSync(join(dist, 'staging-'));
  // `--dry-run=false` overrides the setting inherited from an outer `npm pack --dry-run`.
  execSync(`npm pack --ignore-scripts --dry-run=false --offline ./${SEED_PACKAGES.join(' ./')}`, {
    cwd: checkoutRoot,
    env: { ...process.env, npm_config_pack_destination: staging.path },
    stdio: 'pipe',
  });
  for (const name of readdirSync(staging.path)) {
    renameSync(join(staging.path, name), join(dist, 'seeds', name.replace(/-\d.*/, '.tgz')));
  }
  const registryBundle = await build({
    ...createNodeBundleOptions(),
    input: join(checkoutRoot, 'registry/src/main.ts'),
    // pg-native is an optional dependency of pg that the registry never uses.
    external: ['pg-native'],
    // Core imports some modules dynamically for the CLI, which the `import` command also imports
    // statically.
    checks: { ...createNodeBundleOptions().checks, ineffectiveDynamicImport: false },
    output: {
      ...createNodeBundleOptions().output,
      dir: staging.path,
      entryFileNames: ENTRY_PATH,
      chunkFileNames: 'lib/[name].cjs',
    },
  });
  writeLicenses(dist, [registryBundle]);
  for (const { fileName } of registryBundle.output) {
    renameSync(join(staging.path, fileName), join(dist, fileName));
  }
  const programPath = join(staging.path, basename(builtRegistryPath));
  writeFileSync(programPath, PROGRAM, { mode: 0o755 });
  renameSync(programPath, builtRegistryPath);
}

import { globSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { builtCliPath, builtRegistryPath, checkoutRoot } from '../checkout.ts';

/** Directories match too, so that deleting a file counts as a change. */
const INPUT_PATTERNS = [
  '{packages/*,registry}/{src,browser,skills}/**',
  '{.,packages/*,registry}/{package.json,README.md,LICENSE}',
  'scripts/{build/**,check-node-version.cjs}',
  '{pnpm-lock.yaml,tsconfig.base.json}',
];

/**
 * `lastOutput` is the file that a build writes last, so an interrupted build is never considered up
 * to date.
 */
const TARGETS = {
  cli: {
    lastOutput: join(dirname(builtCliPath), 'skill.tgz'),
    build: async () => (await import('./cli.ts')).buildCli(),
  },
  library: {
    lastOutput: join(checkoutRoot, 'packages/core/dist/THIRD-PARTY-LICENSES.txt'),
    build: async () => (await import('./library.ts')).buildLibrary(),
  },
  registry: {
    lastOutput: builtRegistryPath,
    build: async () => (await import('./registry.ts')).buildRegistry(),
  },
};

function getModifiedTime(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

/** Builds each of the targets whose output is older than the newest input. */
export async function buildTargets(...names: Array<keyof typeof TARGETS>): Promise<void> {
  const inputs = globSync(INPUT_PATTERNS, { cwd: checkoutRoot }).filter(
    (path) => !path.endsWith('.test.ts'),
  );
  const newestInputTime = Math.max(
    ...inputs.map((path) => getModifiedTime(join(checkoutRoot, path))),
  );
  for (const name of names) {
    const { lastOutput, build } = TARGETS[name];
    if (getModifiedTime(lastOutput) <= newestInputTime) await build();
  }
}

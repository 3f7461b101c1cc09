import { readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { type BuildOptions, build } from 'rolldown';
import { builtCliPath, checkoutRoot, runNode } from '../checkout.ts';
import { createCoreZodPlugin, createNodeBundleOptions, PROGRAM_HEADER } from './bundle.ts';
import { writeLicenses } from './licenses.ts';

const sourceDirectory = join(checkoutRoot, 'packages/cli/src');
const outputDirectory = dirname(builtCliPath);
const corePackagePath = join(checkoutRoot, 'packages/core/package.json');

/**
 * Dependencies of core that many modules import but few runs call. Each gets a chunk whose name
 * makes the loader defer it until first use; a default import counts as a use. The value lists the
 * packages through which core resolves it.
 */
const DEFERRED_LIBRARIES = {
  semver: [],
  'smol-toml': [],
  socks: ['@npmcli/agent', 'socks-proxy-agent'],
  tokenx: [],
  yaml: [],
};

/**
 * Groups the modules of the most frequent commands into a few chunks instead of dozens. A group
 * includes its modules' imports, except those in an earlier group. The SKILL.md header parser is a
 * deferred chunk, because listing installed skills does not need it.
 */
const CHUNK_GROUPS = [
  {
    name: 'shell',
    test: /cli.src.(?:program|terminal|views.problems)\.ts$|core.src.base.(?:context|limits)\.ts$|^\0unreached$/,
  },
  { name: 'deferred-header', test: /kinds.skill.front-matter\.ts$/ },
  { name: 'deferred-width', test: /views.wide-text\.ts$/ },
  { name: 'catalog', test: /src.commands.list\.ts$/ },
  { name: 'change', test: /src.commands.install\.ts$/ },
];

/** The hash in each file name prevents one release from running another's bytecode. */
async function buildBundle(options: BuildOptions, entryName: string) {
  const { output, ...baseOptions } = createNodeBundleOptions();
  const fileNameOptions = {
    entryFileNames: `${entryName}-[hash].js`,
    chunkFileNames: '[name]-[hash].js',
  };
  return build({
    ...baseOptions,
    ...options,
    plugins: [...baseOptions.plugins, createCoreZodPlugin()],
    output: { ...output, ...fileNameOptions, dir: outputDirectory, ...options.output },
  });
}

/** Bundles the CLI into lazily loaded chunks, with a loader that caches their bytecode. */
export async function buildCli(): Promise<void> {
  rmSync(outputDirectory, { recursive: true, force: true });
  const paths: Record<string, string> = {};
  const deferredBundles = [];
  for (const [name, parentPackages] of Object.entries(DEFERRED_LIBRARIES)) {
    const input = [...parentPackages, name].reduce(
      (from, id) => createRequire(from).resolve(id),
      corePackagePath,
    );
    const libraryBundle = await buildBundle({ input }, `deferred-${name}`);
    paths[name] = `./${libraryBundle.output[0].fileName}`;
    deferredBundles.push(libraryBundle);
  }
  const mainBundle = await buildBundle(
    {
      input: join(sourceDirectory, 'main.ts'),
      external: Object.keys(DEFERRED_LIBRARIES),
      output: { paths, codeSplitting: { groups: CHUNK_GROUPS } },
    },
    'main',
  );
  writeLicenses(outputDirectory, [mainBundle, ...deferredBundles]);
  const entry = mainBundle.output[0].fileName;
  await build({
    input: join(sourceDirectory, 'loader.cts'),
    platform: 'node',
    transform: { define: { 'process.env.ENTRY_CHUNK': JSON.stringify(entry) } },
    output: { format: 'cjs', file: join(outputDirectory, 'loader.cjs') },
  });
  const program = `${PROGRAM_HEADER}require('./loader.cjs').loadProgram().main();\n`;
  writeFileSync(builtCliPath, program, { mode: 0o755 });
  // The script comes from standard input, because the loader writes no bytecode under Node flags.
  runNode([], {
    cwd: outputDirectory,
    input: "require('./loader.cjs').compileAll()",
    stdio: ['pipe', 1, 2],
  });
  packBundledSkill();
}

/** Packs the extension that `install-skill` adds into the output directory. */
function packBundledSkill(): void {
  const args = [
    builtCliPath,
    'pack',
    join(checkoutRoot, 'packages/skill'),
    '--out',
    outputDirectory,
    '--json',
  ];
  runNode(args, { stdio: ['ignore', 'ignore', 'inherit'] });
  const [tarballName = ''] = readdirSync(outputDirectory).filter((name) => name.endsWith('.tgz'));
  renameSync(join(outputDirectory, tarballName), join(outputDirectory, 'skill.tgz'));
}

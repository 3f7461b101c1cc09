import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { build, type Plugin } from 'rolldown';
import { checkoutRoot, runNode } from '../checkout.ts';
import { createNodeBundleOptions } from './bundle.ts';
import { writeLicenses } from './licenses.ts';

const root = join(checkoutRoot, 'packages/core');
const outputDirectory = join(root, 'dist');

/**
 * The bundled CommonJS dependencies require only Node built-ins, so `createRequire` accepts any
 * base path. It must not be `import.meta.url`, which is undefined when a host bundles the library
 * as CommonJS.
 */
function createImportMetaRemovalPlugin(): Plugin {
  return {
    name: 'without-import-meta',
    renderChunk(code, { fileName }) {
      const portableCode = code.replace(
        /(?<=createRequire\w*\()import\.meta\.url/g,
        'process.execPath',
      );
      if (/\bimport\.meta\b/.test(portableCode)) this.error(`${fileName} still uses import.meta.`);
      return portableCode;
    },
  };
}

/**
 * Bundles the library, so that its users do not install the hundred packages of npm's client for
 * the few functions used. zod stays a dependency, because the public types reference it.
 */
export async function buildLibrary(): Promise<void> {
  rmSync(outputDirectory, { recursive: true, force: true });
  const baseOptions = createNodeBundleOptions();
  const libraryBundle = await build({
    ...baseOptions,
    plugins: [...baseOptions.plugins, createImportMetaRemovalPlugin()],
    input: join(root, 'src/index.ts'),
    external: [/^zod\b/, '@keyv/redis'],
    output: { format: 'esm', dir: outputDirectory, chunkFileNames: 'chunks/[name].js' },
  });
  runNode(['node_modules/typescript/bin/tsc', '-p', root]);
  writeLicenses(outputDirectory, [libraryBundle]);
}

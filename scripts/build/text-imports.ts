import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { build, type Plugin } from 'rolldown';
import { formatLicenses } from './licenses.ts';

/** Makes `import text from './page.css?raw'` evaluate to the file's text. */
export function createRawImportPlugin(): Plugin {
  // A Windows checkout may have CRLF line endings, which break a shell script.
  return createTextImportPlugin('?raw', (path) =>
    readFileSync(path, 'utf8').replaceAll('\r\n', '\n'),
  );
}

/** Makes `import code from './main.ts?browser'` evaluate to the file's browser bundle. */
export function createBrowserImportPlugin(): Plugin {
  return createTextImportPlugin('?browser', async (input) => {
    const bundle = await build({ input, write: false, output: { format: 'esm', minify: true } });
    const licenses = formatLicenses([bundle]);
    return bundle.output[0].code + (licenses && `\n/*!\n${licenses}\n*/\n`);
  });
}

/** Makes `import code from './main.ts?thread'` evaluate to the file's worker thread bundle. */
export function createThreadImportPlugin(): Plugin {
  return createTextImportPlugin('?thread', async (input) => {
    const output = { format: 'cjs', minify: true } as const;
    const treeshake = { moduleSideEffects: false };
    return (await build({ input, platform: 'node', write: false, treeshake, output })).output[0]
      .code;
  });
}

function createTextImportPlugin(
  suffix: string,
  loadText: (path: string) => string | Promise<string>,
): Plugin {
  return {
    name: `import${suffix}`,
    resolveId(source, importer = '') {
      if (!source.endsWith(suffix)) return null;
      // Vitest may resolve an id that is already resolved.
      const prefixIndex = source.indexOf('\0');
      return prefixIndex < 0
        ? `\0${resolve(dirname(importer), source)}`
        : source.slice(prefixIndex);
    },
    async load(id) {
      if (!id.endsWith(suffix)) return null;
      const text = await loadText(id.slice(1, -suffix.length));
      return { code: `export default ${JSON.stringify(text)};`, moduleType: 'js' };
    },
  };
}

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { BuildOptions, Plugin } from 'rolldown';
import { checkoutRoot } from '../checkout.ts';
import {
  createBrowserImportPlugin,
  createRawImportPlugin,
  createThreadImportPlugin,
} from './text-imports.ts';

/** The shebang and Node version check that start each executable. */
export const PROGRAM_HEADER = `#!/usr/bin/env node
${readFileSync(join(checkoutRoot, 'scripts/check-node-version.cjs'), 'utf8')}`;

/** Modules that dependencies import for features that Skillyard never uses, by importing package. */
const UNUSED_MODULES: Record<string, RegExp> = {
  pacote:
    /^(?:sigstore|cacache|tar|fs-minipass|npm-packlist|@npmcli\/(?:git|package-json|run-script|installed-package-contents)|\.\/(?:git|dir|file)\.js)$/,
  'make-fetch-happen': /^\.\/cache\/index\.js$/,
  'minipass-fetch': /^iconv-lite$/,
  libnpmpublish: /^(?:\.\/provenance|ci-info)$/,
  'gray-matter': /^\.\/(?:lib\/)?engines$/,
  'jsonc-parser': /^\.\/string-intern$/,
  commander: /^node:child_process$/,
  cosmiconfig: /^(?:\.\/defaults|env-paths|os)$/,
};

/**
 * Replaces `UNUSED_MODULES` with a stub. A call into one would throw, which the end-to-end tests
 * would detect.
 */
function createUnusedModuleStubPlugin(): Plugin {
  const stubId = '\0unreached';
  return {
    name: 'drop-unreached',
    resolveId(source, importer = '') {
      const importingPackage = /.*node_modules[/\\]([^/\\]+)/.exec(importer)?.[1] ?? '';
      return UNUSED_MODULES[importingPackage]?.test(source) ? stubId : null;
    },
    load: (moduleId) =>
      moduleId === stubId
        ? `// After a PUT, make-fetch-happen empties the cache that we never give it.
           module.exports = { invalidate() {} };`
        : null,
  };
}

/**
 * Bundles a separate, tree-shaken copy of zod for core. A shared copy would include everything that
 * the servers use, and every command would load it.
 */
export function createCoreZodPlugin(): Plugin {
  const idSuffix = '?core';
  return {
    name: 'own-zod-for-core',
    async resolveId(source, importer = '', options) {
      if (source !== 'zod/mini' && !importer.endsWith(idSuffix)) return null;
      const resolved = await this.resolve(source, importer.replace(idSuffix, ''), options);
      return resolved && { ...resolved, id: resolved.id + idSuffix };
    },
    load: (id) => (id.endsWith(idSuffix) ? readFileSync(id.replace(idSuffix, ''), 'utf8') : null),
  };
}

/**
 * Escapes non-ASCII characters, so that the loader can read chunks as Latin-1, which needs no
 * decoding.
 */
function createAsciiOnlyPlugin(): Plugin {
  const escapeCharacter = (character: string) =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return {
    name: 'ascii-only',
    generateBundle(_, bundle) {
      for (const chunk of Object.values(bundle)) {
        if (chunk.type === 'chunk')
          chunk.code = chunk.code.replace(/[\u0080-\uffff]/g, escapeCharacter);
      }
    },
  };
}

/** Returns the options of a self-contained CommonJS bundle for Node. */
export function createNodeBundleOptions() {
  return {
    platform: 'node',
    resolve: {
      conditionNames: ['skillyard-source', 'node', 'default'],
      mainFields: ['module', 'main'],
    },
    plugins: [
      createUnusedModuleStubPlugin(),
      createRawImportPlugin(),
      createBrowserImportPlugin(),
      createThreadImportPlugin(),
      createAsciiOnlyPlugin(),
    ],
    checks: { eval: false },
    output: { format: 'cjs', dynamicImportInCjs: false, minify: { mangle: false } },
  } satisfies BuildOptions;
}

import { expect, test } from 'vitest';
import { runLintScript } from './support/lint-script.ts';

const checkImports = (files) => runLintScript('check-imports', files);
const CORE = 'packages/core/src';
const entryPoints = 'base model kinds agents bundle network sources solve load plan apply install'
  .split(' ')
  .map((directory) => `import '@skillyard/core/${directory}';\n`)
  .join('');

test('imports that follow the rules pass', async () => {
  const result = await checkImports({
    [`${CORE}/index.ts`]: "export * from './runtime/project.ts';",
    [`${CORE}/base/a.ts`]: "import 'node:fs';\n// import '../load/a.ts';",
    [`${CORE}/base/a.test.ts`]: "import '../runtime/a.ts';",
    [`${CORE}/plan/a.ts`]: "import type { A } from '../base/a.ts';\nimport './b.ts';",
    [`${CORE}/solve/a.ts`]: "import '../base/a.ts';\nimport '../network/a.ts';",
    [`${CORE}/load/a.ts`]: "import '../base/a.ts';",
    [`${CORE}/commands/a.ts`]: "import '../load/a.ts';",
    'packages/cli/src/a.ts': entryPoints,
    'packages/cli/node_modules/x/a.js': "import '@skillyard/core/base/errors.ts';",
  });
  expect(result).toEqual({ code: 0, locations: [] });
});

test('each import that violates a rule is reported by file and line', async () => {
  const violations = Object.entries({
    'packages/cli/src/a.ts': [
      "import '@skillyard/core/base/errors.ts';",
      "import '@skillyard/core/nowhere';",
      "import '../../core/src/index.ts';",
    ],
    [`${CORE}/agents/a.ts`]: ["import 'node:child_process';"],
    [`${CORE}/commands/a.ts`]: ["import 'node:fs';", "import '../base/disk.ts';"],
    [`${CORE}/load/a.ts`]: [
      "import { a } from '../sources/a.ts';",
      "import type { B } from '../plan/a.ts';",
      "export { c } from '../apply/a.ts';",
      "const d = () => import('../commands/a.ts');",
      "type E = import('../runtime/a.ts').E;",
      "import '../index.ts';",
      "import '@skillyard/core/commands';",
      "import '../unlisted/a.ts';",
    ],
    [`${CORE}/plan/a.ts`]: [
      "import 'node:fs';",
      "import 'fs/promises';",
      "import '../base/disk.ts';",
      "import '../kinds/indirect.ts';",
      "import type { A } from '../load/b.ts';",
    ],
    'registry/src/a.ts': ["await import('../../packages/core/dist/index.js');"],
  });
  const result = await checkImports({
    [`${CORE}/base/disk.ts`]: "import 'node:fs';",
    [`${CORE}/kinds/indirect.ts`]: "import '../base/disk.ts';",
    ...Object.fromEntries(violations.map(([path, lines]) => [path, lines.join('\n')])),
  });
  expect(result).toEqual({
    code: 1,
    locations: violations.flatMap(([path, lines]) =>
      lines.map((_, index) => `${path}:${index + 1}`),
    ),
  });
});

test.each([`${CORE}/base`, 'registry/src'])('a cycle in %s is reported once', async (directory) => {
  const result = await checkImports({
    [`${directory}/a.ts`]: "import './b.ts';",
    [`${directory}/b.ts`]: "await import('./c.ts');",
    [`${directory}/c.ts`]: "import type { A } from './a.ts';",
  });
  expect(result).toEqual({ code: 1, locations: [`${directory}/c.ts:1`] });
});

test('a thirteenth entry point is rejected', async () => {
  const result = await checkImports({
    'packages/cli/src/a.ts': entryPoints,
    'packages/web/src/a.ts': "import '@skillyard/core/base';\nimport '@skillyard/core';",
  });
  expect(result).toEqual({ code: 1, locations: ['packages/web/src/a.ts:2'] });
});

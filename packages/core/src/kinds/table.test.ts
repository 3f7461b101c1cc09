import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { listImports } from '../../../../scripts/lint/import-graph.ts';
import { parseSourceFiles } from '../../../../scripts/lint/source-files.ts';
import { CONSENT_TYPES } from '../model/component.ts';
import { KIND_HANDLERS } from './table.ts';

test('exactly the kinds that need consent can be allowed in a manifest', () => {
  const keywords = Object.values(KIND_HANDLERS).flatMap(({ needsConsent, keyword }) =>
    needsConsent ? keyword : [],
  );
  expect(keywords.sort()).toEqual(CONSENT_TYPES.toSorted());
});

test('the handler table imports no file system module, YAML parser or scanner', () => {
  const checkoutRoot = fileURLToPath(new URL('../../../..', import.meta.url));
  const files = new Map(
    parseSourceFiles(checkoutRoot, ['packages/core/src']).map((file) => [file.path, file]),
  );
  const modules = new Set(['packages/core/src/kinds/table.ts']);
  for (const path of modules) {
    const file = files.get(path);
    for (const { target, isTypeOnly } of file ? listImports(file) : [])
      if (!isTypeOnly) modules.add(target);
  }
  expect(modules).toContain('packages/core/src/kinds/skill/tokens.ts');
  expect(
    [...modules].filter((path) =>
      /^node:fs|yaml|gray-matter|downloads|runnable|declarations|find-capabilities/.test(path),
    ),
  ).toEqual([]);
});

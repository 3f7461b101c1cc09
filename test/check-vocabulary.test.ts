import { expect, test } from 'vitest';
import { runLintScript } from './support/lint-script.ts';

test('standard names, released keys, strings and longer words pass', async () => {
  const result = await runLintScript('check-vocabulary', {
    'packages/core/src/model/api/a.ts': 'export interface Skill { powers: string[] }',
    'test/placement.ts': `
      const { parts, folder: directory } = JSON.parse('{ "parts": [], "folder": "a" }');
      const expected = { rivals: [], timestamp: parts.length };
      function isOwnedBy(partialMatch, usesPowerShell) {}`,
  });
  expect(result).toEqual({ code: 0, locations: [] });
});

test('a replaced word is reported in each kind of declaration, and in a path', async () => {
  const lines = [
    'const MOST_FILES = 1;',
    'function readFile(outputFolder) {}',
    'const copy = ([, { a: wanted = 1 }]) => {};',
    'names.map((one) => one);',
    'interface Rival {}',
    'type Skill = { powers: string[] };',
    'function pathOf() {}',
    'const skillsIn = () => [];',
  ];
  const result = await runLintScript('check-vocabulary', {
    'registry/src/a.ts': lines.join('\n'),
    'test/parts/a.ts': '',
  });
  expect(result).toEqual({
    code: 1,
    locations: [...lines.map((_, index) => `registry/src/a.ts:${index + 1}`), 'test/parts/a.ts:1'],
  });
});

import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { repositoryRoot } from '../support/sandbox.ts';
import { formatSections } from './json-shape.ts';
import { scanSource } from './source-codes.ts';

function readDocuments(pattern) {
  const paths = globSync(pattern, { cwd: repositoryRoot });
  return paths.map((path) => readFileSync(join(repositoryRoot, path), 'utf8')).join('\n');
}

/** Returns the sorted codes in the first column of each table whose first heading is `heading`. */
function getTableCodes(markdown, heading) {
  const tables = markdown.match(new RegExp(`^\\| ${heading} +\\|.*\\n(?:\\|.*\\n)+`, 'gm')) ?? [];
  const cells = tables.join('').match(/^\|[^|]+/gm) ?? [];
  return [...new Set(cells.join('').match(/(?<=`)[a-z][a-z0-9-]*(?=`)/g))].sort();
}

const [errorsPage, diagnosticsPage] = readDocuments('docs/errors.md').split('\n## Diagnostics\n');
const documentedCodes = {
  errors: getTableCodes(errorsPage, 'Code'),
  diagnostics: getTableCodes(diagnosticsPage, 'Code'),
  'lint rules': getTableCodes(readDocuments('docs/**/*.md'), 'Rule'),
  'registry errors': getTableCodes(readDocuments('docs/**/registry*.md'), 'Code'),
};
const client = scanSource('packages/*/src/**/*.ts');
const registry = scanSource('registry/src/**/*.ts');

const subtract = (codes, ...lists) => codes.filter((code) => !lists.flat().includes(code));

// The tests after this one assert that the documented codes equal those in the source.
test('the error codes, diagnostic codes and lint rule ids are unchanged', async () => {
  await expect(formatSections(documentedCodes)).toMatchFileSnapshot('snapshots/codes.txt');
});

test('each documented code is in the source', () => {
  const { 'registry errors': registryErrors, ...clientCodes } = documentedCodes;
  expect(subtract(Object.values(clientCodes).flat(), client.literals)).toEqual([]);
  expect(subtract(registryErrors, registry.literals)).toEqual([]);
});

test("each error code in the source is in docs/errors.md, or in the registry's table", () => {
  // Some diagnostics, such as `unfinished-merge`, are also thrown.
  expect(subtract(client.errorCodes, documentedCodes.errors, documentedCodes.diagnostics)).toEqual(
    [],
  );
  expect(
    subtract(registry.errorCodes, documentedCodes.errors, documentedCodes['registry errors']),
  ).toEqual([]);
});

test('each diagnostic code and lint rule id in the source is documented', () => {
  expect(client.reportedCodes).toEqual(expect.arrayContaining(['open-tie', 'empty-body']));
  const reportedCodes = [...client.reportedCodes, ...registry.reportedCodes];
  expect(subtract(reportedCodes, ...Object.values(documentedCodes))).toEqual([]);
});

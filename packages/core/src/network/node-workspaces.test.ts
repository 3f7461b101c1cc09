import { expect, test } from 'vitest';
import { createTempDirectory, writeFiles } from '../../../../test/support/sandbox.ts';
import { listWorkspaces } from './node-workspaces.ts';

const MEMBERS = ['apps/web', 'packages/a', 'packages/a/node_modules/x', 'packages/b/test/c'];

test.each([
  [['packages/*'], ['packages/a']],
  [
    ['./apps/web/', 'packages/**'],
    ['apps/web', 'packages/a', 'packages/b/test/c'],
  ],
  [
    ['**', '!**/test/**', '!./apps/*'],
    ['', 'packages/a'],
  ],
  [['packages/*', '!packages/a'], []],
  [[], []],
])('the workspaces %j are %j', (workspaces, expected) => {
  const root = createTempDirectory();
  writeFiles(root, {
    'package.json': JSON.stringify({ workspaces }),
    ...Object.fromEntries(MEMBERS.map((path) => [`${path}/package.json`, '{}'])),
  });
  expect(listWorkspaces(root)).toEqual(expected);
});

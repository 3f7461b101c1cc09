import { expect, test } from 'vitest';
import { diffTrees } from './diff.ts';
import { createTextFile } from './tree.ts';

test('a non-ASCII file name stays readable in the headers', () => {
  const createTree = (text) => new Map([['café 語.md', createTextFile(text)]]);
  expect(diffTrees(createTree('one\n'), createTree('two\n'))).toBe(
    '--- a/café 語.md\n+++ b/café 語.md\n@@ -1,1 +1,1 @@\n-one\n+two\n',
  );
});

test('an added empty file has headers and no hunk', () => {
  expect(diffTrees(new Map(), new Map([['a', createTextFile('')]]))).toBe(
    '--- /dev/null\n+++ b/a\n',
  );
});

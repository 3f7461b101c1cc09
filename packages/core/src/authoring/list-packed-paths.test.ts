import * as fc from 'fast-check';
import packlist from 'npm-packlist';
import { expect, test } from 'vitest';
import { createTempDirectory, writeFiles } from '../../../../test/support/sandbox.ts';
import { listPackedPaths } from './list-packed-paths.ts';

const PATHS = [
  ...['package.json', 'README.md', 'LICENSE', 'notes.md', 'index.js', '.env', 'bin/run.js'],
  ...['skills/a/SKILL.md', 'skills/a/.hidden.md', 'skills/a/run.sh', 'skills/a/docs/deep.md'],
  ...['skills/b/SKILL.md', 'skills/b/ignored.md', 'skills/b/.npmrc', 'docs/guide.md'],
];
const PATTERNS = [
  ...['skills', './skills/', '/skills/a', 'skills/*', 'skills/**', 'skills/**/*.md', 'absent'],
  ...['skills/*/SKILL.md', 'skills/{a,c}', '{skills,docs}/*', '*.md', '**/*.md', '**/docs', '*'],
  ...['skills/b/ignored.md', 'skills/a/run.sh', 'README.md', 'bin', ''],
];

function createPackage() {
  const root = createTempDirectory();
  writeFiles(root, {
    ...Object.fromEntries(PATHS.map((path) => [path, ''])),
    '.gitignore': 'docs\n',
    'skills/b/.gitignore': 'ignored.md\n',
  });
  return root;
}

test.each([
  ['!*.sh', 'skills/a/run.sh'],
  ['!docs', 'skills/a/docs/deep.md'],
  ['!docs/', 'skills/a/docs/deep.md'],
])('%s excludes %s', async (negation, path) => {
  const root = createPackage();
  const listPaths = (files) => listPackedPaths(root, { files, bin: [] });
  const allPaths = await listPaths(['skills']);
  expect(allPaths).toContain(path);
  expect(await listPaths(['skills', negation])).toEqual(
    allPaths.filter((packedPath) => packedPath !== path),
  );
});

test('any other "files" selects the paths that npm-packlist selects', async () => {
  const root = createPackage();
  const entry = fc.tuple(fc.constantFrom('', '', '!/'), fc.constantFrom(...PATTERNS));
  const entries = fc.array(
    entry.map((segments) => segments.join('').replace(/^!\/\.?\//, '!/')),
    { maxLength: 4 },
  );
  const property = fc.property(fc.option(entries, { nil: undefined }), async (files) => {
    const keys = { files, main: 'index.js', bin: ['bin/run.js'] };
    const expected = await packlist({ path: root, package: keys, isProjectRoot: true });
    expect((await listPackedPaths(root, keys)).sort()).toEqual(expected.sort());
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

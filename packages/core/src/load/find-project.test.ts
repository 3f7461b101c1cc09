import { execFileSync } from 'node:child_process';
import { chmodSync, truncateSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory, writeFiles } from '../../../../test/support/sandbox.ts';
import { createContext } from '../base/context.ts';
import { findProject } from './find-project.ts';
import { readManifest, readManifestFile } from './manifest-file.ts';

/** Creates a project with a root manifest and `files`. The search starts in `inner/deep`. */
function createProject(files) {
  const root = createTempDirectory();
  writeFiles(root, { '.git/HEAD': '', 'skillyard.json': '{}', 'inner/deep/x': '', ...files });
  const findProjectRoot = (home = createTempDirectory()) => {
    const context = createContext({ cwd: join(root, 'inner/deep'), home, env: {} });
    return relative(root, findProject(context).root);
  };
  return { root, innerDirectory: join(root, 'inner'), findProjectRoot };
}

test.each([
  ['skillyard.json', '{}'],
  ['skillyard.json', ''],
  ['skillyard.json', '<<<<<<< ours\n{'],
  ['skillyard.yaml', 'extensions: {}'],
  ['skillyard.yml', '# Nothing yet'],
  ['package.json', '{"skillyard":{}}'],
  ['package.json', '\ufeff{\r\n"skillyard": {"skills": "x", "extensions": {}}}'],
  ['package.json', '{"skillyard":{'],
])('%s containing %j is found and loaded', (name, text) => {
  const { innerDirectory, findProjectRoot } = createProject({ [`inner/${name}`]: text });
  expect(findProjectRoot()).toBe('inner');
  expect(readManifestFile(innerDirectory)).toEqual({ path: join(innerDirectory, name), text });
});

test.each([
  ['package.json', ''],
  ['package.json', ' \n'],
  ['package.json', '{"name":"x"}'],
  ['package.json', '{"skillyard":{"skills":["x"]}}'],
  ['package.json', '{"config":{"skillyard":{}}}'],
  ['package.json/x', ''],
  ['.skillyardrc.json', '{}'],
])('%s containing %j is not a manifest', (name, text) => {
  const { innerDirectory, findProjectRoot } = createProject({ [`inner/${name}`]: text });
  expect(findProjectRoot()).toBe('');
  expect(readManifestFile(innerDirectory)).toEqual({
    path: join(innerDirectory, 'skillyard.json'),
    text: undefined,
  });
});

test('the search skips the home directory', () => {
  const { innerDirectory, findProjectRoot } = createProject({ 'inner/skillyard.json': '{}' });
  expect(findProjectRoot(innerDirectory)).toBe('');
});

test('a second manifest is an error, unless it is the package.json of an extension', () => {
  const { root } = createProject({
    'package.json': '{"skillyard":{"skills":"x","extensions":{}}}',
  });
  expect(readManifestFile(root).path).toBe(join(root, 'skillyard.json'));
  writeFiles(root, { 'skillyard.yml': '' });
  expect(() => readManifestFile(root)).toThrow('two manifests');
});

test.skipIf(process.platform === 'win32')('a named pipe is rejected without being read', () => {
  const { innerDirectory, findProjectRoot } = createProject({});
  execFileSync('mkfifo', [join(innerDirectory, 'skillyard.yaml')]);
  expect(findProjectRoot).toThrow('is not a regular file');
  expect(() => readManifestFile(innerDirectory)).toThrow('is not a regular file');
});

test('a manifest in UTF-16 is rejected, and the error names its encoding', () => {
  const { root } = createProject({ 'skillyard.json': Buffer.from('\ufeff{}', 'utf16le') });
  const details = [expect.stringContaining('not UTF-8')];
  expect(() => readManifest(root)).toThrow(
    expect.objectContaining({ code: 'bad-manifest', details }),
  );
});

test('a manifest over the limit is rejected', () => {
  const { innerDirectory, findProjectRoot } = createProject({ 'inner/skillyard.yaml': '' });
  truncateSync(join(innerDirectory, 'skillyard.yaml'), 33 * 1024 * 1024);
  expect(findProjectRoot).toThrow('32 MiB');
});

test.skipIf(!process.getuid?.())('an unreadable manifest does not select the outer project', () => {
  const { innerDirectory, findProjectRoot } = createProject({ 'inner/skillyard.json': '{}' });
  chmodSync(join(innerDirectory, 'skillyard.json'), 0);
  expect(findProjectRoot).toThrow('EACCES');
});

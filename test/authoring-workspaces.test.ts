import { expect, test } from 'vitest';
import { buildSkillFiles, buildSkillMarkdown } from './support/archive.ts';
import { acceptPublishes } from './support/npm-registry.ts';
import { serializeJsonFiles } from './support/plugins.ts';
import { createSandbox } from './support/sandbox.ts';

const createMemberFiles = (name, fields = {}, text = buildSkillMarkdown('deploy', name)) => ({
  [`packages/${name}/package.json`]: { name: `@acme/${name}`, version: '1.2.0', ...fields },
  [`packages/${name}/skills/deploy/SKILL.md`]: text,
});

async function createWorkspaceFixture(files = {}) {
  const fixture = await createSandbox();
  const extensions = {
    '@acme/c': 'workspace:^',
    '@acme/b': { source: 'workspace:*', skills: ['deploy'] },
  };
  fixture.project.write(
    serializeJsonFiles({
      'package.json': { private: true, workspaces: ['packages/*'] },
      'packages/a/package.json': { name: '@acme/a', version: '1.0.0', skillyard: { extensions } },
      ...createMemberFiles('b'),
      ...createMemberFiles('c'),
      ...createMemberFiles('d', { private: true }),
      'packages/tool/package.json': { name: 'tool', version: '1.0.0' },
      ...files,
    }),
  );
  return { ...fixture, received: acceptPublishes(fixture.registry) };
}

test('publish -r uses dependency order, skips published versions, and rewrites workspace: ranges', async () => {
  const { project, registry, received } = await createWorkspaceFixture();
  registry.publish('@acme/b', '1.2.0', buildSkillFiles({ deploy: 'b' }));
  const dryRunReport = await project.json('publish', '-r', '--dry-run');
  expect(received).toEqual([]);
  const report = await project.at('packages/d').json('publish', '-r');
  for (const result of [dryRunReport, report]) {
    expect(result).toMatchObject({
      published: [{ name: '@acme/c' }, { name: '@acme/a', diagnostics: [] }],
      skipped: [
        { name: '@acme/b', reason: 'published' },
        { name: '@acme/d', reason: 'private' },
      ],
    });
  }
  expect(received.map(({ name }) => name)).toEqual(['@acme/c', '@acme/a']);
  expect(received[1].versions['1.0.0'].skillyard.extensions).toEqual({
    '@acme/c': '^1.2.0',
    '@acme/b': { source: '1.2.0', skills: ['deploy'] },
  });
  expect(project.read('packages/a/package.json')).toContain('workspace:^');
});

test("a lint error in one package prevents every upload, until the project's settings allow it", async () => {
  const { project, received } = await createWorkspaceFixture(
    createMemberFiles('e', {}, buildSkillMarkdown('other')),
  );
  expect((await project.fails('lint-failed', 'publish', '-r')).stderr).toMatch(
    /@acme\/e: .*name-mismatch.*Nothing was/s,
  );
  expect(received).toEqual([]);
  project.write(serializeJsonFiles({ 'skillyard.json': { lint: { 'name-mismatch': 'warning' } } }));
  await project.ok('lint');
  await project.ok('publish', '-r');
  expect(received.at(-1).versions['1.2.0'].skillyard).toEqual({
    lint: { 'name-mismatch': 'warning' },
  });
});

test('a failed upload skips the remaining packages and lists the published ones', async () => {
  const { project, registry, received } = await createWorkspaceFixture();
  const acceptRequest = registry.intercept;
  registry.intercept = (request, response) =>
    received.length === 1 ? response.writeHead(403).end('{}') : acceptRequest(request, response);
  expect((await project.fails('unauthorized', 'publish', '-r')).stderr).toContain(
    'Published before this: @acme/c@1.2.0',
  );
  expect(received).toHaveLength(1);
});

test('publish warns about a dependency that is missing from the registry', async () => {
  const { project, registry } = await createWorkspaceFixture();
  registry.publish('@acme/b', '1.2.0', buildSkillFiles({ deploy: 'b' }));
  expect((await project.json('publish', 'packages/a')).diagnostics).toMatchObject([
    { code: 'unpublished-need', message: expect.stringContaining('@acme/c@^1.2.0') },
  ]);
});

test('the error suggests npm publish when the registry requires browser approval', async () => {
  const { project, registry } = await createWorkspaceFixture();
  acceptPublishes(registry, '123456');
  expect((await project.fails('otp-required', 'publish', 'packages/b')).stderr).toMatch(
    /otp-required.*npm publish/s,
  );
});

test('lint checks each package separately, and SARIF paths are relative to the repository', async () => {
  const { project } = await createWorkspaceFixture(
    createMemberFiles('c', {}, buildSkillMarkdown('deploy', '[a](gone.md)')),
  );
  const path = 'packages/c/skills/deploy/SKILL.md';
  const report = JSON.parse((await project.reportsFailure('lint', '--json')).stdout);
  expect(report).toMatchObject({ skills: 3, diagnostics: [{ code: 'broken-link', path }] });
  const { stdout } = await project.at('packages/c').reportsFailure('lint', '--format', 'sarif');
  expect(
    JSON.parse(stdout).runs[0].results[0].locations[0].physicalLocation.artifactLocation.uri,
  ).toBe(path);
});

test('lint settings in package.json apply when a manifest also exists', async () => {
  const { project } = await createSandbox();
  project.write(
    serializeJsonFiles({
      'skillyard.json': {},
      'package.json': { skillyard: { lint: { 'name-mismatch': 'off' } } },
      '.agents/skills/a/SKILL.md': buildSkillMarkdown('b'),
    }),
  );
  await project.ok('lint', '--strict');
  await project.ok('install');
});

test('a withdrawn version aborts publish -r before its dependents are published', async () => {
  const { project, registry, received } = await createWorkspaceFixture();
  registry.publish('@acme/c', '1.1.0', buildSkillFiles({ deploy: 'c' }));
  registry.documents.get('@acme/c').withdrawn = { '1.2.0': { reason: 'A leak.' } };
  expect((await project.fails('withdrawn', 'publish', '-r')).stderr).toContain(
    '1.2.0 was withdrawn',
  );
  expect(received).toEqual([]);
});

test('a workspace: range resolves to a directory in the manifest, never to a registry', async () => {
  const { project, registry } = await createWorkspaceFixture();
  for (const name of ['@acme/b', '@acme/c'])
    registry.publish(name, '9.0.0', buildSkillFiles({ x: '' }));
  expect((await project.fails('bad-spec', 'add', './packages/a')).stderr).toContain(
    'Add the directory of @acme/b',
  );
  await project.ok('add', './packages/a', './packages/b', './packages/c');
  await project.ok('install', '--frozen');
  expect(registry.requests).toEqual([]);
});

import { expect, test } from 'vitest';
import { buildNpmTarball, buildSkillFiles } from './support/archive.ts';
import { createSandbox } from './support/sandbox.ts';
import { createUpstream, expectError, getCommandError } from './support/upstream.ts';

const createDependencyFields = (extensions) => ({ skillyard: { extensions } });
const listPins = (project) =>
  Object.entries(project.readJson('skillyard.lock').extensions).map(
    ([name, { version }]) => `${name}@${version}`,
  );

/** Creates a sandbox whose registry has `releases`, a map from `name@version` to dependencies. */
async function createReleasesFixture(releases) {
  const fixture = await createSandbox();
  function publishVersion(id, dependencies = {}, fields = {}) {
    const [name, version] = id.split('@');
    const files = buildSkillFiles({ [name]: version });
    fixture.registry.publish(name, version, files, {
      ...createDependencyFields(dependencies),
      ...fields,
    });
  }
  for (const [id, dependencies] of Object.entries(releases)) publishVersion(id, dependencies);
  return {
    ...fixture,
    publishVersion,
    listRequestPaths: () => fixture.registry.requests.map(({ path }) => path).sort(),
  };
}

const C_RELEASES = { 'c@1.0.0': {}, 'c@1.5.0': {}, 'c@2.0.0': {} };

test("an older version is selected when the newest version's dependencies conflict", async () => {
  const { project, publishVersion, listRequestPaths, clone } = await createReleasesFixture({
    ...C_RELEASES,
    'a@1.0.0': { c: '^1' },
    'a@1.0.5': { c: '^1' },
    'b@1.0.0': {},
    'b@1.1.0': {},
  });
  publishVersion('a@1.1.0', { c: '^2' });
  const { stderr } = await project.ok('add', 'a@^1', 'b@^1', 'c@^1');
  expect(listPins(project)).toEqual(['a@1.0.5', 'b@1.1.0', 'c@1.5.0']);
  expect(stderr).toContain('Chose a@1.0.5: the dependencies of 1.1.0 conflict');
  expect(listRequestPaths().filter((path) => !path.endsWith('.tgz'))).toEqual(['a', 'b', 'c']);
  expect(listRequestPaths()).not.toContain('a/-/1.0.0.tgz');
  expect(listRequestPaths()).not.toContain('b/-/1.0.0.tgz');
  await project.ok('check');
  await project.ok('update');
  expect(listPins(project)).toEqual(['a@1.0.5', 'b@1.1.0', 'c@1.5.0']);
  await clone({ newUser: true }).ok('install', '--frozen');
});

test('an error lists only the conflicting requirements', async () => {
  const { project } = await createReleasesFixture({
    ...C_RELEASES,
    'c@3.0.0': {},
    'a@1.0.0': { c: '^2' },
    'a@1.1.0': { c: '^3' },
    'a@1.2.0': { c: '^3' },
    'b@1.0.0': { c: '*' },
  });
  expect(await getCommandError(project, 'add', 'a@^1', 'b', 'c@^1')).toMatchObject({
    code: 'incompatible-ranges',
    message: expect.stringContaining('No single version of c '),
    details: [
      'the manifest → a@^1',
      'the manifest → c@^1',
      'the manifest → a@1.2.0, 1.1.0 → c@^3',
      'the manifest → a@1.0.0 → c@^2',
    ],
  });
  expect(project.git('status', '--porcelain')).toBe('');
});

test('a version with an unsatisfiable dependency is skipped, or reported with its dependency chain', async () => {
  const { project } = await createReleasesFixture({
    ...C_RELEASES,
    'a@1.0.0': {},
    'a@1.1.0': { c: '^9' },
  });
  expect(await getCommandError(project, 'add', 'a@1.1.0')).toMatchObject({
    code: 'no-matching-version',
    details: ['the manifest → a → c@^9'],
  });
  await project.ok('add', 'a@^1');
  expect(listPins(project)).toEqual(['a@1.0.0']);
});

test('a pin changes only if no solution preserves it', async () => {
  const { project, registry, publishVersion } = await createReleasesFixture({ 'c@1.0.0': {} });
  await project.ok('add', 'c');
  publishVersion('c@1.5.0');
  publishVersion('a@1.0.0', { c: '^1.0' });
  publishVersion('a@1.1.0', { c: '^1.5' });
  await project.ok('add', 'a@^1');
  expect(listPins(project)).toEqual(['a@1.0.0', 'c@1.0.0']);
  // Older versions that cannot be installed neither preserve the pin nor cause a failure.
  registry.publish('b', '1.0.0', { 'index.js': '' });
  publishVersion('b@1.0.1', { gone: '^1' });
  publishVersion('b@1.0.2', { local: './local' });
  publishVersion('b@1.1.0', { c: '^1.5' });
  await project.ok('add', 'b@^1');
  expect(listPins(project)).toEqual(['a@1.0.0', 'b@1.1.0', 'c@1.5.0']);
});

test('an empty range allows every version, and the search downloads at most 500 older ones', async () => {
  const { project, publishVersion, listRequestPaths } = await createReleasesFixture({
    ...C_RELEASES,
    'a@1.0.0': {},
    'a@2.0.0': { c: '2' },
  });
  project.write({ 'skillyard.json': '{"extensions":{"a":"","c":"^1"}}' });
  await project.ok('install');
  expect(listPins(project)).toEqual(['a@1.0.0', 'c@1.5.0']);
  for (let patch = 0; patch < 510; patch++) publishVersion(`b@1.0.${patch}`, { c: '2' });
  expect(await getCommandError(project, 'add', 'b@^1')).toMatchObject({
    code: 'limit-exceeded',
    message: expect.stringContaining('500 downloads'),
  });
  expect(listRequestPaths().filter((path) => path.startsWith('b/-/'))).toHaveLength(501);
});

test('a registry error never causes another version to be selected', async () => {
  const { project, registry } = await createReleasesFixture({
    ...C_RELEASES,
    'a@1.0.0': {},
    'a@1.1.0': {},
    'a@1.2.0': { c: '^2' },
  });
  registry.intercept = ({ url }, response) =>
    url === '/a/-/1.1.0.tgz' && response.writeHead(401).end();
  expect(await getCommandError(project, 'add', 'a@^1', 'c@^1')).toMatchObject({
    code: 'unauthorized',
  });
});

test('updating a preset updates its dependencies, and no update downgrades a direct extension', async () => {
  const { project, publishVersion } = await createReleasesFixture({
    'c@1.0.0': {},
    'd@1.0.0': {},
    'd@1.1.0': {},
    'a@1.0.0': { c: '^1' },
  });
  await project.ok('add', 'a', 'd@^1');
  publishVersion('c@1.5.0');
  publishVersion('a@1.1.0', { c: '^1.5' });
  await project.ok('update', 'a');
  expect(listPins(project)).toEqual(['a@1.1.0', 'c@1.5.0', 'd@1.1.0']);
  publishVersion('a@1.2.0', { d: '1.0.0' });
  await project.ok('update');
  expect(listPins(project)).toEqual(['a@1.1.0', 'c@1.5.0', 'd@1.1.0']);
});

test('notes refer only to the installed versions', async () => {
  const { project, publishVersion } = await createReleasesFixture({ ...C_RELEASES, 'a@1.0.0': {} });
  publishVersion('old@1.0.0', {}, { deprecated: 'Gone.' });
  publishVersion('a@1.1.0', { c: '^2', old: '1' });
  publishVersion('a@1.2.0', { c: '^2' }, { time: new Date() });
  publishVersion('z@1.0.0', { a: '<1.2' }, { deprecated: 'Use y.' });
  const { stderr } = await project.ok('add', 'a@^1', 'c@^1', 'z');
  expect(listPins(project)).toEqual(['a@1.0.0', 'c@1.5.0', 'z@1.0.0']);
  expect(stderr).toContain('z@1.0.0 is deprecated');
  expect(stderr).not.toMatch(/Skipped|old@/);
});

test('backtracking prefers a version that meets the minimum release age and is not deprecated', async () => {
  const { project, publishVersion } = await createReleasesFixture({ ...C_RELEASES, 'a@1.0.0': {} });
  publishVersion('a@1.1.0', {}, { deprecated: 'Broken.' });
  publishVersion('a@1.2.0', {}, { time: new Date() });
  publishVersion('a@1.3.0', { c: '^2' }, { time: new Date(0) });
  // Updates the registry's modification time, which determines whether any version can be below the
  // minimum release age.
  publishVersion('a@2.0.0', {}, { time: new Date(), tag: 'next' });
  expect((await project.ok('add', 'a@^1', 'c@^1')).stderr).toContain('Skipped a@1.2.0 for 1.0.0');
});

test('a dependency on a tag is resolved once, and then stays pinned', async () => {
  const { project, publishVersion, registry } = await createReleasesFixture({
    'c@1.0.0': {},
    'a@1.0.0': { c: 'next' },
  });
  await project.ok('add', 'c');
  publishVersion('c@1.1.0', {}, { tag: 'next' });
  await project.ok('add', 'a');
  expect(listPins(project)).toEqual(['a@1.0.0', 'c@1.1.0']);
  publishVersion('c@1.2.0', {}, { tag: 'next' });
  registry.requests.length = 0;
  await project.ok('install', '--frozen');
  expect(registry.requests).toEqual([]);
});

test('the search also backtracks through git tags', async () => {
  const fixture = await createReleasesFixture(C_RELEASES);
  const kit = createUpstream(fixture, 'kit', buildSkillFiles({ kit: '' }));
  for (const [tag, c] of Object.entries({ 'v1.0.0': '^1', 'v1.1.0': '^2' })) {
    kit.commit({ 'package.json': JSON.stringify(createDependencyFields({ c })) }, tag);
  }
  await fixture.project.ok('add', `${kit.spec}#semver:^1`, 'c@^1');
  expect(listPins(fixture.project)).toEqual(['c@1.5.0', 'kit@1.0.0']);
});

test("a preset's extensions are fetched concurrently", async () => {
  const names = ['w', 'x', 'y', 'z'];
  const { project, registry } = await createReleasesFixture({
    ...Object.fromEntries(names.map((name) => [`${name}@1.0.0`, {}])),
    'preset@1.0.0': Object.fromEntries(names.map((name) => [name, '^1'])),
  });
  // No tarball is sent until all four have been requested.
  const pendingResponses = [];
  registry.intercept = ({ url }, response) => {
    if (!/^\/[w-z]\/-\//.test(url)) return false;
    pendingResponses.push(() => response.end(registry.tarballs.get(url.slice(1))));
    if (pendingResponses.length === names.length) for (const send of pendingResponses) send();
    return true;
  };
  await project.ok('add', 'preset');
  expect(listPins(project)).toHaveLength(5);
});

test('a download is verified for any status, and its declared size is checked', async () => {
  const { project, registry } = await createReleasesFixture({ 'a@1.0.0': {}, 'b@1.0.0': {} });
  const otherTarball = registry.tarballs.get('b/-/1.0.0.tgz');
  for (const [code, sendResponse] of Object.entries({
    'integrity-mismatch': (response) => response.writeHead(203).end(otherTarball),
    'limit-exceeded': (response) =>
      response.writeHead(200, { 'content-length': 2 ** 30 }).write('x'),
  })) {
    registry.intercept = ({ url }, response) => url.endsWith('.tgz') && [sendResponse(response)];
    expect(await getCommandError(project, 'add', 'a')).toMatchObject({ code });
  }
});

const C_FILES = {
  ...buildSkillFiles({ c: 'Ours.' }),
  'package.json': '{"name":"c","version":"0.1.0"}',
};
/** Each function creates a source of c@0.1.0, and returns the argument for `add`. */
const SOURCE_FACTORIES = {
  folder({ project }) {
    project.at('c').write(C_FILES);
    return './c';
  },
  tarball({ project }) {
    project.write({
      'c.tgz': buildNpmTarball({ name: 'c', version: '0.1.0' }, buildSkillFiles({ c: 'Ours.' })),
    });
    return './c.tgz';
  },
  'git range'(fixture) {
    const repository = createUpstream(fixture, 'c', C_FILES);
    repository.commit({}, 'v0.1.0');
    return `${repository.spec}#semver:*`;
  },
  dependency({ project }) {
    project.write({ 'package.json': '{"dependencies":{"c":"*"}}' });
    project.at('node_modules/c').write(C_FILES);
    return 'dep:c';
  },
  alias({ registry }) {
    registry.publish('fork', '0.1.0', buildSkillFiles({ c: 'Ours.' }));
    return 'c@npm:fork@*';
  },
};

test.each(Object.keys(SOURCE_FACTORIES))(
  "a range is satisfied by the manifest's %s source",
  async (kind) => {
    const fixture = await createReleasesFixture({
      'fits@1.0.0': { c: '^0.1' },
      'newer@1.0.0': { c: '^0.2' },
    });
    const { project, listRequestPaths, clone } = fixture;
    await project.ok('add', 'fits', SOURCE_FACTORIES[kind](fixture));
    expect(listPins(project)).toEqual(['c@0.1.0', 'fits@1.0.0']);
    expect(project.readVisibleSkills().c).toContain('Ours.');
    for (const command of ['check', 'outdated', 'update']) await project.ok(command);
    await clone({ newUser: true }).ok('install', '--frozen');

    const { code, details } = await getCommandError(project, 'add', 'newer');
    expect(code).toBe('incompatible-ranges');
    expect(details).toEqual([
      'the manifest → newer → c@^0.2',
      expect.stringMatching(/^the manifest takes c from .+, which has version 0\.1\.0$/),
    ]);
    expect(listRequestPaths()).not.toContain('c');
  },
);

test('a range constrains a git range, and a branch has no version to satisfy it', async () => {
  const fixture = await createReleasesFixture({ 'fits@1.0.0': { c: '^0.1' } });
  const { project } = fixture;
  const repository = createUpstream(fixture, 'c', C_FILES);
  for (const tag of ['v0.1.0', 'v0.2.0']) repository.commit({}, tag);
  const { details } = await expectError(
    project,
    'incompatible-ranges',
    'add',
    'fits',
    repository.spec,
  );
  expect(details.at(-1)).toContain('has no version that could satisfy a range');
  await project.ok('add', 'fits', `${repository.spec}#semver:*`);
  const { outdated } = JSON.parse((await project.run('outdated', '--json')).stdout);
  expect(outdated).toMatchObject([{ name: 'c', wanted: '0.1.0', isUpdatable: false }]);
});

test('the policy applies to the source that provides a name, not to the range', async () => {
  const fixture = await createReleasesFixture({ 'fits@1.0.0': { c: '^0.1' } });
  fixture.project.write({ 'skillyard.json': '{"policy":{"allowedSources":["fits","./c"]}}' });
  await fixture.project.ok('add', 'fits', SOURCE_FACTORIES.folder(fixture));
  await fixture.project.ok('check');
});

test('a dependency missing from the registry is reported with its dependent', async () => {
  const { project, registry } = await createSandbox();
  registry.publish('preset', '1.0.0', {}, { skillyard: { extensions: { gone: '^1' } } });
  expect((await project.fails('not-found', 'add', 'preset')).stderr).toContain('preset → gone@^1');
});

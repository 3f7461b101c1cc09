import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { buildNpmTarball, buildSkillFiles } from './support/archive.ts';
import { createSandbox } from './support/sandbox.ts';
import { expectError, getCommandError } from './support/upstream.ts';

async function createRegistryFixture() {
  const fixture = await createSandbox();
  const { project, registry } = fixture;
  return {
    ...fixture,
    publishVersion(id, { dependencies, ...fields } = {}) {
      const [name, version] = id.split('@');
      const files = buildSkillFiles({ [name]: version });
      return registry.publish(name, version, files, {
        skillyard: { extensions: dependencies },
        ...fields,
      });
    },
    deprecateVersion(version) {
      registry.documents.get('kit').versions[version].deprecated = 'It is broken.';
    },
    getPin: (name = 'kit') => project.readJson('skillyard.lock').extensions[name],
  };
}

describe('a deprecated version', () => {
  test.each([
    ['0.1.1', '0.1.2'],
    ['0.1.0', '0.1.0'],
  ])(
    'is neither retained nor selected because of the cooldown: from %s, update resolves to %s',
    async (from, to) => {
      const { project, publishVersion, deprecateVersion, getPin } = await createRegistryFixture();
      publishVersion('kit@0.1.0');
      if (from === '0.1.1') publishVersion('kit@0.1.1');
      await project.ok('add', 'kit@^0.1.0');
      if (from === '0.1.0') publishVersion('kit@0.1.1');
      deprecateVersion('0.1.1');
      publishVersion('kit@0.1.2', { time: new Date() });
      const { stderr } = await project.ok('update');
      expect(getPin().version).toBe(to);
      expect(stderr).toContain(to === from ? 'Skipped kit@0.1.2' : 'kit@0.1.1 is deprecated');
    },
  );

  test('ranks below a recent version in add, but is installed if requested explicitly', async () => {
    const { project, publishVersion, getPin } = await createRegistryFixture();
    publishVersion('kit@1.0.0', { deprecated: 'Old.' });
    publishVersion('kit@1.0.1', { time: new Date() });
    await project.ok('add', 'kit');
    expect(getPin().version).toBe('1.0.1');
    expect((await project.ok('add', 'kit@1.0.0')).stderr).toContain('kit@1.0.0 is deprecated');
    expect(getPin().version).toBe('1.0.0');
  });

  test('is downgraded by update, and retained by install', async () => {
    const { project, publishVersion, deprecateVersion, getPin } = await createRegistryFixture();
    publishVersion('kit@1.0.0');
    publishVersion('kit@1.1.0');
    await project.ok('add', 'kit@^1');
    deprecateVersion('1.1.0');
    await project.ok('install');
    expect(getPin().version).toBe('1.1.0');
    expect((await project.ok('update')).stderr).toContain('1.1.0, is deprecated: It is broken.');
    expect(getPin().version).toBe('1.0.0');
  });
});

describe('a version higher than latest', () => {
  test('is not selected instead of a deprecated latest', async () => {
    const { project, publishVersion, deprecateVersion, getPin } = await createRegistryFixture();
    publishVersion('kit@1.0.0');
    publishVersion('kit@1.1.0', { deprecated: 'Broken.' });
    publishVersion('kit@2.0.0', { tag: 'experimental' });
    expect((await project.ok('add', 'kit')).stderr).toContain(
      'Chose kit@1.0.0, because the latest, 1.1.0, is deprecated: Broken.',
    );
    deprecateVersion('1.0.0');
    await project.ok('add', 'kit@*');
    expect(getPin().version).toBe('1.1.0');
    await project.ok('update');
    expect(getPin().version).toBe('1.1.0');
  });

  test('is selected for a tag, and for a range that no other version satisfies', async () => {
    const { project, publishVersion, getPin } = await createRegistryFixture();
    publishVersion('kit@1.0.0');
    publishVersion('kit@2.0.0', { tag: 'next' });
    await project.ok('add', 'kit@next');
    expect(getPin().version).toBe('2.0.0');
    publishVersion('kit@2.1.0', { tag: 'next' });
    expect((await project.ok('update')).stderr).toContain('1.0.0, is outside "^2.0.0"');
    expect(getPin().version).toBe('2.1.0');
  });

  test('stays pinned when latest is rolled back, and is not upgraded', async () => {
    const { project, publishVersion, registry, getPin } = await createRegistryFixture();
    publishVersion('kit@1.0.0');
    publishVersion('kit@1.1.0');
    await project.ok('add', 'kit@^1');
    publishVersion('kit@1.2.0');
    registry.documents.get('kit')['dist-tags'].latest = '1.0.0';
    expect((await project.ok('update')).stderr).toContain('is older than the pin');
    expect(getPin().version).toBe('1.1.0');
  });

  test('is not used to resolve a conflict, unless a dependency requires it', async () => {
    const { project, publishVersion, getPin } = await createRegistryFixture();
    publishVersion('c@1.0.0');
    publishVersion('c@2.0.0');
    publishVersion('kit@1.0.0', { dependencies: { c: '^1' } });
    publishVersion('kit@1.5.0', { dependencies: { c: '^2' }, tag: 'next' });
    publishVersion('b@1.0.0', { dependencies: { c: '^1' } });
    publishVersion('b@1.1.0', { dependencies: { c: '^2' } });
    publishVersion('z@1.0.0', { dependencies: { kit: '^1.5' } });
    expect((await getCommandError(project, 'add', 'kit', 'c@^2')).code).toBe('incompatible-ranges');
    await project.ok('add', 'b@^1', 'kit@^1');
    expect([getPin('b').version, getPin().version]).toEqual(['1.0.0', '1.0.0']);
    await project.ok('add', 'z');
    expect(getPin().version).toBe('1.5.0');
  });
});

describe('a mirror that lists only sha1', () => {
  function replaceIntegrityWithSha1(registry) {
    for (const [version, { dist }] of Object.entries(registry.documents.get('kit').versions)) {
      const bytes = registry.tarballs.get(`kit/-/${version}.tgz`);
      dist.shasum = createHash('sha1').update(bytes).digest('hex');
      delete dist.integrity;
    }
  }

  test('passes with the pinned bytes, and every pin is sha512', async () => {
    const { project, publishVersion, registry, clone, getPin } = await createRegistryFixture();
    publishVersion('kit@1.0.0');
    await project.ok('add', 'kit');
    const lockfile = project.read('skillyard.lock');
    replaceIntegrityWithSha1(registry);
    for (const command of [['install', '--frozen'], ['update'], ['outdated'], ['add', 'kit']]) {
      const teammate = clone({ newUser: true });
      await teammate.ok(...command);
      expect(teammate.read('skillyard.lock')).toBe(lockfile);
    }
    expect((await project.json('outdated')).outdated).toEqual([]);
    const bytes = publishVersion('kit@1.1.0');
    replaceIntegrityWithSha1(registry);
    await project.ok('update');
    expect(getPin().integrity).toBe(
      `sha512-${createHash('sha512').update(bytes).digest('base64')}`,
    );
  });

  test('is rejected with different bytes, even if the cache has the pinned bytes', async () => {
    const { project, publishVersion, registry, clone } = await createRegistryFixture();
    publishVersion('kit@1.0.0');
    await project.ok('add', 'kit');
    const lockfile = project.read('skillyard.lock');
    const modifiedTarball = buildNpmTarball(
      { name: 'kit', version: '1.0.0' },
      buildSkillFiles({ kit: 'Other.' }),
    );
    registry.tarballs.set('kit/-/1.0.0.tgz', modifiedTarball);
    publishVersion('kit@1.1.0');
    replaceIntegrityWithSha1(registry);
    expect((await getCommandError(clone({ newUser: true }), 'install')).code).toBe(
      'integrity-mismatch',
    );
    for (const command of ['update', 'outdated']) {
      expect((await getCommandError(project, command)).code).toBe('source-changed');
    }
    expect(project.read('skillyard.lock')).toBe(lockfile);
  });
});

describe('Retry-After', () => {
  const skewedTimeMs = Date.now() - 3_600_000;
  const formatSkewedDate = (seconds) => new Date(skewedTimeMs + seconds * 1000).toUTCString();

  test.each([
    [429, '/kit', { 'retry-after': '2' }],
    [503, '/kit/-/1.0.0.tgz', { 'retry-after': formatSkewedDate(2), date: formatSkewedDate(0) }],
  ])('on a %i for %s delays the retry', async (status, path, headers) => {
    const { project, publishVersion, registry } = await createRegistryFixture();
    publishVersion('kit@1.0.0');
    const requestTimes = [];
    registry.intercept = ({ url }, response) =>
      url === path &&
      requestTimes.push(Date.now()) &&
      Date.now() - requestTimes[0] < 1900 &&
      response.writeHead(status, headers).end();
    await project.ok('add', 'kit');
    expect(requestTimes).toHaveLength(2);
  });

  test.each([
    ['3600', 1, 'a wait of 3,600 seconds'],
    ['soon', 3, 'responded with 429'],
    ['0', 3, 'responded with 429'],
  ])('of %s fails after %i request(s)', async (retryAfter, requestCount, message) => {
    const { project, registry } = await createRegistryFixture();
    registry.intercept = (_, response) =>
      response.writeHead(429, { 'retry-after': retryAfter }).end();
    expect((await expectError(project, 'registry-error', 'add', 'kit')).message).toContain(message);
    expect(registry.requests).toHaveLength(requestCount);
  });
});

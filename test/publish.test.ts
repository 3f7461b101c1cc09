import { expect, test } from 'vitest';
import { publish } from '../packages/core/src/authoring/publish.ts';
import { createContext } from '../packages/core/src/base/context.ts';
import { buildSkillFiles, buildSkillMarkdown } from './support/archive.ts';
import { acceptPublishes, startRegistry } from './support/npm-registry.ts';
import { createSandbox } from './support/sandbox.ts';

async function createAuthorFixture(fields = {}, otp = undefined) {
  const fixture = await createSandbox();
  const { home, project, registry } = fixture;
  home.write({ '.npmrc': `registry=${registry.url}\n//${registry.host}/:_authToken=mine\n` });
  project.write({
    'package.json': JSON.stringify({ name: '@acme/kit', version: '1.0.0', ...fields }),
    'README.md': '# Kit',
    'skills/a/SKILL.md': buildSkillMarkdown('a'),
  });
  return { ...fixture, received: acceptPublishes(registry, otp) };
}

test('uploads the tarball that pack creates, and does not make a scoped package public', async () => {
  const { project, received } = await createAuthorFixture({
    scripts: { prepublishOnly: 'touch ran' },
  });
  const { integrity, filename } = await project.json('pack');
  const { stdout, stderr } = await project.ok('publish');
  await project.ok('publish', filename);
  expect(stdout).toContain('Published @acme/kit@1.0.0');
  expect(stderr).toContain('skills/a/SKILL.md');
  const expected = {
    access: null,
    authorization: 'Bearer mine',
    'dist-tags': { latest: '1.0.0' },
    versions: { '1.0.0': { readme: '# Kit', dist: { integrity } } },
  };
  expect(received).toMatchObject([expected, expected]);
  expect(project.exists('ran')).toBe(false);
});

test('options override publishConfig, which overrides .npmrc', async () => {
  const { project, received } = await createAuthorFixture({
    tag: 'old',
    publishConfig: { tag: 'next' },
  });
  project.write({ '.npmrc': 'tag=beta\naccess=public' });
  await project.ok('publish');
  await project.ok('publish', '--tag', 'edge', '--access', 'restricted');
  expect(received.map((body) => [body.access, body['dist-tags']])).toEqual([
    ['public', { next: '1.0.0' }],
    ['restricted', { edge: '1.0.0' }],
  ]);
});

test('--dry-run sends nothing', async () => {
  const { project, registry } = await createAuthorFixture();
  expect(await project.json('publish', '--dry-run')).toMatchObject({
    registry: registry.url,
    dryRun: true,
  });
  expect(registry.requests).toEqual([]);
});

test('a token is sent only to its registry, regardless of project configuration', async () => {
  const otherRegistry = await startRegistry();
  const otherRegistryRequests = acceptPublishes(otherRegistry);
  const { project, registry, received } = await createAuthorFixture({
    publishConfig: { registry: otherRegistry.url },
  });
  project.write({ '.npmrc': `//${otherRegistry.host}/:_authToken=\${NPM_TOKEN}` });
  await project.withEnv({ NPM_TOKEN: 'secret' }).ok('publish');
  expect([otherRegistryRequests.length, received.length]).toEqual([1, 0]);
  expect(JSON.stringify(otherRegistry.requests)).not.toMatch(/mine|secret/);
  await project.ok('publish', '--registry', registry.url);
  expect(received).toHaveLength(1);
});

test('a one-time password is read from --otp or from a prompt', async () => {
  const { project, received } = await createAuthorFixture({}, '123456');
  expect((await project.fails('otp-required', 'publish')).stderr).toContain('--otp');
  await project.ok('publish', '--otp', '123456');
  const context = createContext({ cwd: project.root, env: project.env });
  await publish(context, undefined, { askOtp: async () => '123456' });
  expect(received).toHaveLength(2);
});

test.each([
  [{ private: true }, [], 'private-package'],
  [{ version: '3.0.0-rc.1' }, [], 'tag-required'],
  [{ version: '1.5.0' }, [], 'tag-required'],
  [{ version: '2.0.0' }, [], 'version-exists'],
  [{}, ['--tag', '1.x'], 'bad-publish-setting'],
  [{ name: 'kit' }, ['--access', 'restricted'], 'bad-publish-setting'],
  [{ publishConfig: { access: 'private' } }, [], 'bad-publish-setting'],
  [
    { publishConfig: { registry: 'http://packages.invalid' } },
    ['--dry-run'],
    'bad-publish-setting',
  ],
])('rejects %j %j', async (fields, args, code) => {
  const { project, registry, received } = await createAuthorFixture(fields);
  registry.publish('@acme/kit', '2.0.0', buildSkillFiles({ a: 'Go.' }));
  await project.fails(code, 'publish', ...args);
  expect(received).toEqual([]);
});

test.each([
  ['a flag', {}, '', {}, ['--provenance']],
  ['publishConfig', { publishConfig: { provenance: true } }, 'provenance=false', {}, []],
  ['.npmrc', {}, 'provenance=true', {}, ['--dry-run']],
  ['a signed file', {}, 'provenance-file=kit.sigstore', {}, []],
  ['the environment', {}, '', { NPM_CONFIG_PROVENANCE: 'true' }, []],
])(
  'provenance requested by %s is rejected unless --no-provenance is passed',
  async (_, fields, npmrc, env, args) => {
    const { project, registry, received } = await createAuthorFixture(fields);
    project.write({ '.npmrc': npmrc });
    const { stderr } = await project.withEnv(env).fails('bad-publish-setting', 'publish', ...args);
    expect(stderr).toContain('asks for provenance');
    expect(registry.requests).toEqual([]);
    await project.withEnv(env).ok('publish', '--no-provenance');
    expect(received).toHaveLength(1);
  },
);

test('a package with "packageExtensions" is published', async () => {
  const { project, received } = await createAuthorFixture({ packageExtensions: {} });
  await project.ok('publish');
  expect(received).toHaveLength(1);
});

test('an upload is retried after the Retry-After delay', async () => {
  const { project, registry, received } = await createAuthorFixture({
    publishConfig: { provenance: false },
  });
  const acceptRequest = registry.intercept;
  registry.intercept = (request, response) => {
    if (request.method !== 'PUT') return false;
    registry.intercept = acceptRequest;
    return response.writeHead(429, { 'retry-after': '1' }).end();
  };
  await project.ok('publish');
  expect(received).toHaveLength(1);
});

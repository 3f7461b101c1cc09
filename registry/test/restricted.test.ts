import { expect, test } from 'vitest';
import { buildNpmTarball, buildSkillFiles } from '../../test/support/archive.ts';
import { createTempDirectory, openTestDirectory, runProgram } from '../../test/support/sandbox.ts';
import { buildPublishBody, createNpmUserEnv, createRegistryFixture, redisUrl } from './support.ts';

const PACKAGE_NAME = '@acme/vault';
const INDEX_PATH = '/.well-known/agent-skills/index.json';
const FILES = buildSkillFiles({ heist: 'Deploy the zeppelin.' });
const RESTRICTED_FIELDS = { publishConfig: { access: 'restricted' } };
const LIST_PATHS = [
  ...['/', '/?text=deploy', INDEX_PATH, '/marketplace.json'],
  ...['', 'deploy', 'heist', 'hei', PACKAGE_NAME].flatMap((text) =>
    ['v1', 'skillyard'].map((route) => `/-/${route}/search?text=${text}`),
  ),
];
const PACKAGE_PATHS = [
  ...['', '/1.0.0', '/latest', '/-/vault-1.0.0.tgz'].map((path) => `/${PACKAGE_NAME}${path}`),
  ...['dist-tags', 'visibility', 'collaborators'].map(
    (path) => `/-/package/${PACKAGE_NAME}/${path}`,
  ),
  ...[
    '',
    '/files',
    '/files/package.json',
    '/skills/heist',
    '/versions',
    '/diff?from=1.0.0',
    INDEX_PATH,
  ].map((path) => `/-/web/${PACKAGE_NAME}${path}`),
];

async function fetchAll(client, paths, headers) {
  const responses = await Promise.all(paths.map((path) => client.get(path, headers)));
  return responses.map(({ status, text }, index) => ({ path: paths[index], status, text }));
}

async function createRegistryWithAuthor() {
  const registry = await createRegistryFixture(
    '--public',
    ...(redisUrl ? ['--redis', redisUrl] : []),
  );
  const author = openTestDirectory(
    createTempDirectory(),
    createNpmUserEnv(registry.url, registry.adaToken),
  );
  return {
    ...registry,
    author,
    prepare: (version, fields) =>
      author.write({
        'package.json': JSON.stringify({ name: PACKAGE_NAME, version, ...fields }),
        ...FILES,
      }),
    npm: (...args) => runProgram('npm', args, { cwd: author.root, env: author.env }),
    isPubliclyReadable: async () =>
      (await registry.server.createClient().get(`/${PACKAGE_NAME}`)).status === 200,
  };
}

test('to an unauthorized client, a public registry responds identically with and without a restricted package', async () => {
  const { ada, server, token, author, prepare, url } = await createRegistryWithAuthor();
  await ada.publish('@acme/open', '1.0.0');
  const paths = [...LIST_PATHS, ...PACKAGE_PATHS];
  const unauthorizedClients = [undefined, await token('eve', '--scope', '@other')].map(
    server.createClient,
  );
  const initialResponses = await Promise.all(
    unauthorizedClients.map((client) => fetchAll(client, paths)),
  );
  prepare('1.0.0', { description: 'Deploy a heist' });
  await author.ok('publish', '--access', 'restricted');

  // Authorized requests populate every cache first.
  for (const reader of [
    ada,
    server.createClient(await token('bo', '--scope', '@acme', '--read-only')),
  ]) {
    const responses = await fetchAll(reader, paths);
    expect(responses.filter(({ status }) => status !== 200)).toEqual([]);
    const listResponses = responses.slice(0, LIST_PATHS.length);
    expect(listResponses.filter(({ text }) => !text.includes('vault'))).toEqual([]);
  }
  expect(await Promise.all(unauthorizedClients.map((client) => fetchAll(client, paths)))).toEqual(
    initialResponses,
  );
  const archive = (await ada.get(INDEX_PATH)).body.skills.find(({ name }) => name === 'heist').url;
  const etag = (await ada.get(archive)).headers.get('etag');
  expect((await server.createClient().get(archive, { 'if-none-match': etag })).status).toBe(404);
  expect((await server.createClient('unknown').get(`/${PACKAGE_NAME}`)).status).toBe(404);
  expect((await server.createClient('unknown').get('/@acme/open')).status).toBe(200);

  await openTestDirectory(createTempDirectory(), author.env).ok('add', PACKAGE_NAME);
  await openTestDirectory(createTempDirectory(), createNpmUserEnv(url)).fails(
    'not-found',
    'add',
    PACKAGE_NAME,
  );
});

test('the catalog of a public registry has a sign-in, which shows restricted packages', async () => {
  const { ada, adaToken, server } = await createRegistryWithAuthor();
  await ada.publish(PACKAGE_NAME, '1.0.0', FILES, RESTRICTED_FIELDS);
  const browser = server.createClient();
  expect((await browser.get('/')).text).toContain('href="/-/sign-in"');
  expect((await browser.get('/-/sign-in')).text).toContain('name="token"');
  const { headers } = await browser.request('POST', '/-/sign-in', Buffer.from(`token=${adaToken}`));
  const [cookie] = headers.get('set-cookie').split(';');
  expect((await browser.get(`/-/web/${PACKAGE_NAME}`, { cookie })).text).toContain('>restricted<');
  expect((await browser.get(`/-/web/${PACKAGE_NAME}`)).status).toBe(404);
});

test('a later publish keeps the access level unless it specifies one, and npm access changes it', async () => {
  const { author, prepare, npm, isPubliclyReadable, server, token, ok } =
    await createRegistryWithAuthor();
  prepare('1.0.0', RESTRICTED_FIELDS);
  expect((await npm('publish')).code).toBe(0);
  expect(await isPubliclyReadable()).toBe(false);
  prepare('1.0.1');
  expect((await npm('publish')).code).toBe(0);
  prepare('1.0.2');
  await author.ok('publish');
  expect((await npm('access', 'get', 'status')).stdout).toContain('private');
  const grace = server.createClient(await token('grace'));
  const response = await grace.request('POST', `/-/package/${PACKAGE_NAME}/access`, {
    access: 'public',
  });
  expect([response.status, await isPubliclyReadable()]).toEqual([403, false]);

  prepare('1.0.3', RESTRICTED_FIELDS);
  await author.ok('publish', '--access', 'public');
  expect(await isPubliclyReadable()).toBe(true);
  expect(await server.createClient().searchSkills('zeppelin')).toEqual(['heist']);
  expect((await npm('access', 'set', 'status=private')).stdout).toContain('private');
  expect(await isPubliclyReadable()).toBe(false);
  expect(await server.createClient().searchSkills('zeppelin')).toEqual([]);
  await npm('access', 'set', 'status=public');
  expect(await isPubliclyReadable()).toBe(true);
  await ok('access', 'restricted', PACKAGE_NAME);
  expect(await isPubliclyReadable()).toBe(false);

  expect((await npm('access', 'list', 'collaborators')).stdout).toContain('ada: read-write');
  for (const args of [
    'set mfa=none',
    `grant read-only acme:team ${PACKAGE_NAME}`,
    'list packages',
  ]) {
    expect((await npm('access', ...args.split(' '))).stderr).toContain('does not support');
  }
});

test('provenance and an unknown access level are rejected, and nothing is stored', async () => {
  const { ada } = await createRegistryWithAuthor();
  const body = buildPublishBody(
    PACKAGE_NAME,
    '1.0.0',
    buildNpmTarball({ name: PACKAGE_NAME, version: '1.0.0' }, FILES),
  );
  expect((await ada.request('PUT', PACKAGE_NAME, { ...body, access: 'team' })).status).toBe(400);
  body._attachments[`${PACKAGE_NAME}-1.0.0.sigstore`] = { data: '{}' };
  expect((await ada.request('PUT', PACKAGE_NAME, body)).body.error).toContain('provenance');
  expect((await ada.get(PACKAGE_NAME)).status).toBe(404);
});

import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import {
  buildNpmTarball,
  buildSkillFiles,
  buildSkillMarkdown,
  buildTarball,
} from '../../test/support/archive.ts';
import { buildPublishBody, computeSha512Integrity, createRegistryFixture } from './support.ts';

const ABBREVIATED_HEADERS = { accept: 'application/vnd.npm.install-v1+json; q=1.0, */*' };

test('documents have a full and an abbreviated form, and each has its own ETag', async () => {
  const { ada, url } = await createRegistryFixture();
  const fields = { description: 'Helpers', scripts: { postinstall: 'x' }, dist: { tarball: 'x' } };
  const bytes = await ada.publish('@acme/kit', '1.0.0', undefined, fields);
  const fullResponse = await ada.get('/@acme%2fkit');
  const dist = {
    tarball: `${url}/@acme/kit/-/kit-1.0.0.tgz`,
    integrity: computeSha512Integrity(bytes),
  };
  expect(fullResponse.body).toMatchObject({
    'dist-tags': { latest: '1.0.0' },
    maintainers: [{ name: 'ada' }],
    time: { '1.0.0': expect.stringMatching(/^20/) },
    versions: { '1.0.0': { description: 'Helpers', dist } },
  });
  for (const path of ['/@acme/kit', '/%40acme%2Fkit', '/@acme%2fkit?write=true']) {
    expect((await ada.get(path)).text).toBe(fullResponse.text);
  }
  const abbreviatedResponse = await ada.get('/@acme/kit', ABBREVIATED_HEADERS);
  expect(abbreviatedResponse.body.versions['1.0.0']).toEqual({
    name: '@acme/kit',
    version: '1.0.0',
    hasInstallScript: true,
    dist: { ...dist, shasum: expect.stringMatching(/^[0-9a-f]{40}$/) },
  });

  const conditionalHeaders = { 'if-none-match': `W/${fullResponse.headers.get('etag')}` };
  expect((await ada.get('/@acme/kit', conditionalHeaders)).status).toBe(304);
  expect(
    (await ada.get('/@acme/kit', { ...conditionalHeaders, ...ABBREVIATED_HEADERS })).status,
  ).toBe(200);
  await ada.publish('@acme/kit', '1.1.0');
  expect((await ada.get('/@acme/kit', conditionalHeaders)).body['dist-tags'].latest).toBe('1.1.0');
});

test.each([100, 1_300_000])(
  'a tarball with %i more bytes is served byte for byte',
  async (size) => {
    const { ada } = await createRegistryFixture();
    const files = { ...buildSkillFiles({ deploy: 'Go.' }), 'noise.bin': randomBytes(size) };
    const bytes = await ada.publish('@acme/kit', '1.0.0-rc.1', files);
    const path = '/@acme/kit/-/kit-1.0.0-rc.1.tgz';
    for (const pathVariant of [path, path, '/@acme%2fkit/-/@acme/kit-1.0.0-rc.1.tgz']) {
      expect((await ada.get(pathVariant)).bytes.equals(bytes)).toBe(true);
    }
    const { headers } = await ada.request('HEAD', path);
    expect(headers.get('content-length')).toBe(String(bytes.length));
    expect((await ada.get(path, { 'if-none-match': headers.get('etag') })).status).toBe(304);
    expect((await ada.get('/@acme/kit/-/kit-latest.tgz')).status).toBe(404);
  },
);

test('a version never changes', async () => {
  const { ada } = await createRegistryFixture();
  const bytes = await ada.publish('kit', '1.0.0');
  for (const version of ['1.0.0', '1.0.0+other', 'v1.0.0']) {
    const response = await ada.upload('kit', version, buildSkillFiles({ deploy: 'Other.' }));
    expect([response.status, response.body.code]).toEqual([409, 'version-exists']);
  }
  const { body: editedDocument } = await ada.get('/kit');
  Object.assign(editedDocument.versions['1.0.0'], {
    deprecated: 'Old.',
    dist: { integrity: 'sha512-A' },
  });
  expect((await ada.request('PUT', '/kit', editedDocument)).status).toBe(200);
  expect((await ada.request('PUT', '/kit', editedDocument)).body.code).toBe('changed-meanwhile');
  expect((await ada.get('/kit/latest')).body).toMatchObject({
    deprecated: 'Old.',
    dist: { integrity: computeSha512Integrity(bytes) },
  });
});

test('tags point to existing versions, and latest cannot be removed', async () => {
  const { ada } = await createRegistryFixture();
  await ada.publish('constructor', '1.0.0', undefined, { tag: 'beta' });
  const tags = '/-/package/constructor/dist-tags';
  const statuses = [
    await ada.request('PUT', `${tags}/next`, '9.0.0'),
    await ada.request('PUT', `${tags}/1.x`, '1.0.0'),
    await ada.request('PUT', `${tags}/__proto__`, '1.0.0'),
    await ada.request('PUT', `${tags}/next`, {}),
    await ada.request('DELETE', `${tags}/latest`),
    await ada.request('DELETE', `${tags}/toString`),
  ].map(({ status }) => status);
  expect(statuses).toEqual([404, 400, 400, 400, 400, 404]);
  expect((await ada.get(tags)).body).toEqual({ latest: '1.0.0', beta: '1.0.0' });
});

test('an invalid publish is rejected with its cause, and stores nothing', async () => {
  const { ada } = await createRegistryFixture('--max-package-size', '0.1');
  const files = buildSkillFiles({ deploy: 'Go.' });
  const buildPackage = (packageFiles, name = 'kit') =>
    buildNpmTarball({ name, version: '1.0.0' }, packageFiles);
  const buildBody = (bytes) => buildPublishBody('kit', '1.0.0', bytes);
  const validBody = buildBody(buildPackage(files));
  const cases = [
    [Buffer.from('{'), 'not valid JSON'],
    [[], 'neither a tarball'],
    [{ ...validBody, versions: {} }, 'exactly one version'],
    [{ ...validBody, 'dist-tags': { latest: '2.0.0' } }, 'a version other than'],
    [{ ...validBody, versions: buildBody(Buffer.from('x')).versions }, 'does not match the digest'],
    [buildBody(Buffer.from('text')), 'not a gzipped'],
    [buildBody(buildPackage(files).subarray(0, 80)), 'damaged'],
    [buildBody(buildPackage(files, 'other')), 'contains other@1.0.0'],
    [
      buildBody(buildTarball({ 'package/skills/a/SKILL.md': buildSkillMarkdown('a') })),
      'no usable name',
    ],
    [buildBody(buildPackage({ 'index.js': '' })), '[no-skills]'],
    [buildBody(buildPackage({ ...files, '../up': '' })), 'points outside'],
    [buildBody(buildPackage({ ...files, 'skills/deploy/.env': 'KEY=1' })), '[secret]'],
    [buildBody(buildPackage({ ...files, big: randomBytes(200_000) })), 'over the limit'],
  ];
  for (const [body, expectedMessage] of cases) {
    const response = await ada.request('PUT', '/kit', body);
    expect(response.body.error).toContain(expectedMessage);
    expect([400, 413]).toContain(response.status);
  }
  expect((await ada.get('/kit')).status).toBe(404);
  expect(await ada.searchSkills('')).toEqual([]);
  expect((await ada.request('PUT', '/kit', validBody)).status).toBe(201);
});

test('links count towards the limit on an unpacked package', async () => {
  const { ada } = await createRegistryFixture();
  const hardLinks = Array.from({ length: 300 }, (_, index) => [
    `copy-${index}`,
    { hardLink: 'package/big' },
  ]);
  const files = {
    ...buildSkillFiles({ deploy: 'Go.' }),
    big: Buffer.alloc(2 ** 20),
    ...Object.fromEntries(hardLinks),
  };
  expect((await ada.upload('kit', '1.0.0', files)).body.error).toContain('256 MiB');
});

test('malformed text in a path or a package is never a server error', async () => {
  const { ada } = await createRegistryFixture();
  const header =
    '---\nname: deploy\ndescription: "Nul \\0 and \\ud800. Use when asked."\n---\nGo.\n';
  const fields = { description: 'Nul \0', keywords: { a: 1 } };
  await ada.publish('kit', '1.0.0', { 'skills/deploy/SKILL.md': header }, fields);
  expect(await ada.searchSkills('nul')).toEqual(['deploy']);
  const paths = [
    '/%00',
    '/%',
    '/kit/%00',
    '/@/',
    '/-/user/%00',
    '/-/web/kit/files/%00',
    '/kit/-/x',
  ];
  for (const path of [...paths, '/-/skillyard/archives/kit/%00/x', '/-/web/kit/diff?from=%00']) {
    expect((await ada.get(path)).status, path).toBe(404);
  }
});

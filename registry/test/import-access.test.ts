import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildSkillFiles, buildTarball } from '../../test/support/archive.ts';
import { startRegistry } from '../../test/support/npm-registry.ts';
import { writeFiles } from '../../test/support/sandbox.ts';
import { startSite } from '../../test/support/upstream.ts';
import { createRegistryWithRepository } from './repository.ts';
import { createNpmUserEnv, createRegistryFixture } from './support.ts';

const FILES = buildSkillFiles({ deploy: 'Go.' });

/**
 * Returns the access level of `name` as an anonymous client sees it, after asserting that it is
 * stored.
 */
async function getAccess({ ada, server }, name) {
  expect((await ada.get(name)).status).toBe(200);
  const { status, body } = await server.createClient().get(name);
  return status === 200 ? 'public' : body.code;
}

/** A public registry that imports from another one, with the token of the origin's `ada`. */
async function createRegistryWithOrigin() {
  const [registry, origin] = await Promise.all([
    createRegistryFixture('--public'),
    createRegistryFixture('--public'),
  ]);
  const npmrc = readFileSync(join(createNpmUserEnv(origin.url, origin.adaToken).HOME, '.npmrc'));
  writeFiles(registry.base, { '.npmrc': npmrc });
  return { registry, origin };
}

test('a package keeps the level of its origin, also when that changes later', async () => {
  const { registry, origin } = await createRegistryWithOrigin();
  for (const name of ['@acme/vault', '@acme/open']) await origin.ada.publish(name, '1.0.0');
  await origin.ok('access', 'restricted', '@acme/vault');
  expect((await registry.run('import', '@acme/vault', '@acme/open')).stderr).toMatch(
    /^@acme\/vault is restricted[^\n]*\n$/,
  );
  await registry.ok('import', '@acme/vault', '--as', 'renamed');
  const getLevels = () =>
    Promise.all(['@acme/vault', 'renamed', '@acme/open'].map((name) => getAccess(registry, name)));
  expect(await getLevels()).toEqual(['not-found', 'not-found', 'public']);

  await origin.ok('access', 'restricted', '@acme/open');
  await origin.ok('access', 'public', '@acme/vault');
  await origin.ada.publish('@acme/vault', '1.1.0');
  await registry.ok('sync');
  expect(await getLevels()).toEqual(['not-found', 'not-found', 'not-found']);

  await registry.ok('access', 'public', '@acme/open');
  await origin.ada.publish('@acme/open', '1.1.0');
  expect(await registry.ok('sync')).toContain('Imported @acme/open@1.1.0');
  expect(await getAccess(registry, '@acme/open')).toBe('public');
});

test('a package is restricted whichever of its pending imports is approved first', async () => {
  const { registry, origin } = await createRegistryWithOrigin();
  await registry.ok('scope', 'add', '@acme', '--owner', 'ada', '--review');
  await origin.ada.publish('@acme/kit', '1.0.0');
  await registry.ok('import', '@acme/kit');
  await origin.ok('access', 'restricted', '@acme/kit');
  for (const version of ['1.1.0', '1.2.0']) {
    await origin.ada.publish('@acme/kit', version);
    await registry.ok('sync');
  }
  const submissions = await registry.query('select id, details from submissions order by version');
  expect(submissions.map(({ details }) => JSON.parse(details).access)).toEqual(
    Array(3).fill('restricted'),
  );
  await registry.ada.post(`/-/reviews/${submissions[0].id}/approve`);
  expect(await getAccess(registry, '@acme/kit')).toBe('not-found');
});

test('other registries restrict a package by its tarball, a sign-in page or a field', async () => {
  const [registry, origin] = await Promise.all([
    createRegistryFixture('--public'),
    startRegistry(),
  ]);
  writeFiles(registry.base, {
    '.npmrc': `registry=${origin.url}\n//${origin.host}/:_authToken=up\n`,
  });
  const names = ['tarball', 'page', 'field', 'visibility', 'open'];
  for (const name of names) origin.publish(name, '1.0.0', FILES);
  origin.documents.get('field').access = 'restricted';
  origin.intercept = ({ url, headers }, response) => {
    if (url === '/-/package/visibility/visibility') return response.end('{"public":false}');
    if (headers.authorization) return false;
    if (url.startsWith('/tarball/-/')) return response.writeHead(403).end();
    return url === '/page' && response.end('<p>Sign in</p>');
  };
  await registry.ok('import', ...names);
  expect(await Promise.all(names.map((name) => getAccess(registry, name)))).toEqual([
    ...Array(4).fill('not-found'),
    'public',
  ]);
});

test('a URL with a query is restricted and a local path is not, unless --access overrides it', async () => {
  const registry = await createRegistryWithRepository(FILES, '--public');
  const archive = buildTarball(FILES);
  const site = await startSite((_, response) => response.end(archive));
  writeFiles(registry.base, { 'kit.tgz': archive });
  for (const [name, args, expected] of [
    ['git', [registry.source], 'public'],
    ['directory', ['./repository'], 'public'],
    ['archive', ['kit.tgz'], 'public'],
    ['query', [`${site}/kit.tgz?share=1`], 'not-found'],
    ['url', [`${site}/kit.tgz`], 'public'],
    ['shared', [`${site}/kit.tgz?share=1`, '--access', 'public'], 'public'],
    ['chosen', [registry.source, '--access', 'restricted'], 'not-found'],
  ]) {
    await registry.ok('import', ...args, '--as', name);
    expect(await getAccess(registry, name), name).toBe(expected);
  }
  await registry.commit(buildSkillFiles({ deploy: 'Changed.' }));
  await registry.ok('sync', 'git', 'chosen', 'shared');
  const levels = await Promise.all(
    ['git', 'chosen', 'shared'].map((name) => getAccess(registry, name)),
  );
  expect(levels).toEqual(['public', 'not-found', 'public']);
});

test("a repository that needs git's credentials is restricted", async () => {
  const registry = await createRegistryWithRepository(FILES, '--public');
  await registry.git('update-server-info');
  const site = await startSite(({ url, headers }, response) => {
    const [, name, path] = /^\/(\w+)\.git\/([^?]*)/.exec(url);
    const file = join(registry.base, 'repository/.git', path);
    if (name === 'private' && !headers.authorization) response.writeHead(401).end();
    else if (existsSync(file)) response.end(readFileSync(file));
    else response.writeHead(404).end();
  });
  writeFiles(registry.base, {
    '.gitconfig': `[http "${site}"]\nextraHeader = Authorization: Bearer git\n`,
  });
  for (const [name, expected] of [
    ['private', 'not-found'],
    ['open', 'public'],
  ]) {
    await registry.ok('import', `git+${site}/${name}.git`, '--as', name);
    expect(await getAccess(registry, name)).toBe(expected);
  }
});

import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { buildSkillFiles } from '../../test/support/archive.ts';
import { createRegistryFixture } from './support.ts';

/** Returns every path that exposes data of the package `@acme/kit`. */
async function listReadPaths(client) {
  const { body } = await client.get('/.well-known/agent-skills/index.json');
  const webPath = '/-/web/@acme/kit';
  return {
    packagePaths: [
      ...['/@acme/kit', '/@acme/kit/1.0.0', '/@acme/kit/-/kit-1.0.0.tgz'],
      ...['/-/package/@acme%2fkit/dist-tags', `${webPath}/.well-known/agent-skills/index.json`],
      ...[webPath, `${webPath}/files`, `${webPath}/files/package.json`, `${webPath}/skills/deploy`],
      ...[`${webPath}/versions`, `${webPath}/diff?from=1.0.0`],
      body.skills.find(({ name }) => name === 'deploy').url,
    ],
    listPaths: [
      ...['/', '/?text=deploy', '/marketplace.json', '/.well-known/agent-skills/index.json'],
      ...['/-/v1/search', '/-/v1/search?text=deploy', '/-/v1/search?text=@acme/kit'],
      ...['/-/skillyard/search', '/-/skillyard/search?text=handles'],
    ],
  };
}

test('a private registry shows nothing without a token, and a public one only reads', async () => {
  const { ada, server, serve } = await createRegistryFixture();
  await ada.publish('@acme/kit', '1.0.0');
  const publicServer = await serve('--public');
  const { packagePaths, listPaths } = await listReadPaths(ada);
  for (const path of [...packagePaths, ...listPaths]) {
    expect((await ada.get(path)).status, path).toBe(200);
    expect((await server.createClient().get(path)).status, path).toBe(401);
    expect((await publicServer.createClient().get(path.replace(server.url, ''))).status, path).toBe(
      200,
    );
  }
  expect((await server.createClient().get('/no-such-package')).status).toBe(401);
  expect((await server.createClient().get('/-/health')).body).toEqual({ status: 'ok' });
  expect((await publicServer.createClient().upload('other', '1.0.0')).status).toBe(401);
  expect((await publicServer.createClient().get('/-/whoami')).status).toBe(401);
});

test('a scoped token sees and publishes only its scopes', async () => {
  const { ada, server, token } = await createRegistryFixture();
  await ada.publish('@acme/kit', '1.0.0');
  const scopedClient = server.createClient(await token('ada', '--scope', 'team,@Acme-x/'));
  await scopedClient.publish('@team/kit', '1.0.0', buildSkillFiles({ review: 'Then deploy.' }));
  const { packagePaths, listPaths } = await listReadPaths(ada);
  for (const path of packagePaths) expect((await scopedClient.get(path)).status, path).toBe(403);
  for (const path of listPaths) {
    expect((await ada.get(path)).text, path).toContain('@acme/kit');
    expect((await scopedClient.get(path)).text, path).not.toContain('@acme/kit');
  }
  expect((await scopedClient.get('/-/skillyard/search?text=deploy')).body.total).toBe(1);
  for (const name of ['@acme/kit', '@teams/kit', 'team']) {
    expect((await scopedClient.upload(name, '2.0.0')).status).toBe(403);
  }
});

test('only an owner with a full token changes a package', async () => {
  const { ada, server, token, ok, run } = await createRegistryFixture();
  await ada.publish('kit', '1.0.0', undefined, { tag: 'beta' });
  const grace = server.createClient(await token('grace'));
  const { body } = await ada.get('/kit');
  for (const client of [grace, server.createClient(await token('ada', '--read-only'))]) {
    const responses = [
      await client.upload('kit', '2.0.0'),
      await client.request('PUT', '/-/package/kit/dist-tags/latest', '1.0.0'),
      await client.request('DELETE', '/-/package/kit/dist-tags/beta'),
      await client.request('PUT', '/kit', { versions: { '1.0.0': { deprecated: 'No.' } } }),
      await client.request('PUT', `/kit/-rev/${body._rev}`, { maintainers: [{ name: 'grace' }] }),
    ];
    expect(responses.map(({ status }) => status)).toEqual([403, 403, 403, 403, 403]);
    expect((await client.get('/kit')).body).toEqual(body);
  }
  expect((await run('owner', 'add', 'nobody', 'kit')).stderr).toContain('[unknown-user]');
  await ok('owner', 'add', 'grace', 'kit');
  expect(await ok('owner', 'remove', 'ada', 'kit')).toBe('grace\n');
  await grace.publish('kit', '2.0.0');
  expect((await ada.upload('kit', '3.0.0')).status).toBe(403);
});

test('tokens are listed without secrets, expire, and are revoked immediately', async () => {
  const { ada, adaToken, server, token, ok } = await createRegistryFixture();
  const shortLivedClient = server.createClient(await token('grace', '--expires', '1s'));
  const tokenListJson = await ok('token', 'list', '--json');
  expect(tokenListJson + (await ok('token', 'list'))).not.toContain(adaToken.slice(4, 16));
  expect((await ada.get('/-/whoami')).body).toEqual({ username: 'ada' });
  await ok('token', 'revoke', JSON.parse(tokenListJson).tokens[0].id);
  expect((await ada.get('/-/whoami')).body.error).toContain('revoked');
  await sleep(1000);
  expect((await shortLivedClient.get('/-/whoami')).body.error).toContain('expired');
  expect((await server.stop()).stderr).not.toContain(adaToken);
});

test('npm login takes a token as its password, and creates no user', async () => {
  const { adaToken, server } = await createRegistryFixture('--public');
  const logIn = (name, password) =>
    server.createClient().request('PUT', `/-/user/org.couchdb.user:${name}`, { name, password });
  expect((await logIn('ada', adaToken)).body.token).toBe(adaToken);
  expect((await logIn('grace', adaToken)).status).toBe(401);
  expect((await logIn('grace', 'a new password')).status).toBe(401);
  const basicAuthHeaders = { authorization: `Basic ${btoa(`ada:${adaToken}`)}` };
  expect((await server.createClient().get('/-/whoami', basicAuthHeaders)).body.username).toBe(
    'ada',
  );
});

test('failed sign-ins are limited across replicas, and working tokens keep working', async () => {
  const { ada, server, serve, token } = await createRegistryFixture();
  const [proxiedReplica, unusedToken] = await Promise.all([serve('--trust-proxy'), token('grace')]);
  await ada.get('/-/whoami');
  const statuses = [];
  for (let attempt = 0; attempt < 12; attempt++) {
    const replica = attempt % 2 ? server : proxiedReplica;
    statuses.push((await replica.createClient(`wrong-${attempt}`).get('/-/whoami')).status);
  }
  expect(statuses).toEqual([...Array(10).fill(401), 429, 429]);
  expect((await ada.get('/-/whoami')).status).toBe(200);

  const forwardedHeaders = { 'x-forwarded-for': '127.0.0.2' };
  const rejectedResponse = await server
    .createClient(unusedToken)
    .get('/-/whoami', forwardedHeaders);
  expect([rejectedResponse.status, rejectedResponse.headers.get('retry-after')]).toEqual([
    429,
    '60',
  ]);
  expect(
    (await proxiedReplica.createClient(unusedToken).get('/-/whoami', forwardedHeaders)).status,
  ).toBe(200);
});

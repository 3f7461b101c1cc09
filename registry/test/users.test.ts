import { expect, test } from 'vitest';
import { buildSkillFiles } from '../../test/support/archive.ts';
import { createRegistryFixture } from './support.ts';

const LIST_PATHS = [
  ...['/', '/?text=deploy', '/marketplace.json', '/.well-known/agent-skills/index.json'],
  ...['', 'deploy', 'vau'].flatMap((text) =>
    ['v1', 'skillyard'].map((route) => `/-/${route}/search?text=${text}`),
  ),
];

test('once a scope has owners, the first publisher of a package in it loses write access', async () => {
  const { ada, server, token, ok, run } = await createRegistryFixture();
  const eve = server.createClient(await token('eve'));
  await eve.publish('@security/kit', '1.0.0');
  await ok('team', 'add', 'Guards', 'ada');
  expect(await ok('scope', 'add', 'Security', '--owner', 'Guards')).toBe(
    '@security\n  team:Guards: owner\n',
  );
  for (const name of ['@security/kit', '@security/new']) {
    expect((await eve.upload(name, '2.0.0')).status).toBe(403);
  }
  expect((await eve.upload('@Security/new', '1.0.0')).body.code).toBe('lint-failed');
  await ada.publish('@security/kit', '2.0.0');
  expect((await eve.get('/@security/kit')).status).toBe(200);
  expect((await run('owner', 'add', 'eve', '@security/kit')).stderr).toContain('[forbidden]');
  await ok('team', 'remove', 'Guards', 'ada');
  expect((await ada.upload('@security/kit', '3.0.0')).status).toBe(403);
  expect((await run('scope', 'add', '@new', '--owner', 'nobody')).stderr).toContain(
    '[unknown-user]',
  );
  expect((await run('scope', 'add', '@new', '--reader', 'ada')).stderr).toContain('needs an owner');
  await ok('scope', 'remove', '@security');
  expect(await ok('scope', 'list')).toBe('');
  await eve.publish('@security/kit', '3.0.0');
});

test.each([[[]], [['--public']]])(
  'a private scope is hidden from the lists of a user without a role %s',
  async (args) => {
    const { ada, server, token, ok, run } = await createRegistryFixture(...args);
    const [bo, eve] = [
      server.createClient(await token('bo')),
      server.createClient(await token('eve')),
    ];
    const fetchLists = (client) =>
      Promise.all(LIST_PATHS.map(async (path) => (await client.get(path)).text));
    await ada.publish('open', '1.0.0');
    const initialLists = [await fetchLists(eve), await fetchLists(server.createClient())];
    await ok('scope', 'add', '@acme', '--owner', 'ada', '--reader', 'bo');
    await ada.publish('@acme/vault', '1.0.0', buildSkillFiles({ heist: 'Deploy.' }), {
      description: 'Deploy',
    });
    for (const text of await fetchLists(bo)) expect(text).toContain('vault');
    expect([await fetchLists(eve), await fetchLists(server.createClient())]).toEqual(initialLists);

    // The scope stays private after its last reader is removed.
    await ok('scope', 'revoke', '@acme', 'bo');
    for (const client of [bo, eve]) expect((await client.get('/@acme/vault')).status).toBe(404);
    expect(await run('scope', 'remove', '@acme')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('[bad-request]'),
    });
    await ok('scope', 'add', '@acme', '--no-private');
    expect((await eve.get('/@acme/vault')).status).toBe(200);
  },
);

test('one command removes a user, and lists the ownerless packages and scopes', async () => {
  const { ada, adaToken, server, token, ok, run } = await createRegistryFixture();
  const grace = server.createClient(await token('grace'));
  for (const name of ['hers', 'shared']) await ada.publish(name, '1.0.0');
  await ok('owner', 'add', 'grace', 'shared');
  await ok('scope', 'add', '@acme', '--owner', 'ada');
  await ok('team', 'add', 'platform', 'ada', 'grace');
  const browser = await server.signIn(adaToken);
  expect((await browser.get('/')).status).toBe(200);

  expect(JSON.parse(await ok('user', 'remove', 'ada', '--json')).ownerless).toEqual([
    '@acme',
    'hers',
  ]);
  for (const client of [ada, browser]) expect((await client.get('/')).status).toBe(401);
  expect(await ok('owner', 'list', 'shared')).toBe('grace\n');
  expect(await ok('team', 'list')).not.toContain('ada');
  expect((await grace.get('/hers')).status).toBe(200);
  for (const name of ['hers', '@acme/kit'])
    expect((await grace.upload(name, '2.0.0')).status).toBe(403);
  expect((await run('token', 'create', 'ada')).stderr).toContain('was removed');
  expect((await run('user', 'remove', 'nobody')).stderr).toContain('[unknown-user]');
});

test("a user-created token expires, is limited to its parent's permissions, and is revoked with it", async () => {
  const { server, token, ok, adaToken } = await createRegistryFixture();
  const parentToken = await token('grace', '--scope', '@acme', '--expires', '2d');
  const browser = await server.signIn(parentToken);
  const postTokenForm = (fields, client = browser) =>
    client.post('/-/tokens', { label: '<b>', days: 90, publish: 'on', ...fields });
  for (const [fields, status] of [
    [{ days: 91 }, 400],
    [{ days: '' }, 400],
    [{ scopes: 'no scope' }, 400],
    [{ scopes: '@acme, @other' }, 403],
  ]) {
    expect((await postTokenForm(fields)).status).toBe(status);
  }
  const createClientFromPage = ({ text }) => server.createClient(/sky_\w+/.exec(text)[0]);
  const childClient = createClientFromPage(await postTokenForm({}));
  const grandchildClient = createClientFromPage(await postTokenForm({}, childClient));
  const { tokens } = JSON.parse(await ok('token', 'list', 'grace', '--json'));
  const { scopes, expires, id } = tokens[0];
  expect(tokens).toMatchObject(Array(3).fill({ scopes, expires }));
  expect((await browser.get('/-/tokens')).text).toContain('&lt;b&gt;');
  expect((await (await server.signIn(adaToken)).post(`/-/tokens/${id}/revoke`)).status).toBe(404);
  await grandchildClient.publish('@acme/kit', '1.0.0');
  await ok('token', 'revoke', parentToken);
  for (const client of [childClient, grandchildClient])
    expect((await client.get('/')).status).toBe(401);
});

test('malformed text in a name or an id is rejected, and is never a server error', async () => {
  const { ada, ok } = await createRegistryFixture();
  await ok('scope', 'add', '@acme', '--owner', 'ada', '--review');
  const { body } = await ada.upload('@acme/kit', '1.0.0');
  for (const specialText of ['%00', '%ff', '__proto__']) {
    const responses = [
      await ada.upload(`@acme${specialText}/kit`, '1.0.0', { 'a.txt': '' }),
      await ada.upload(`@acme/kit${specialText}`, '1.0.0', { 'a.txt': '' }),
      await ada.request('DELETE', `/@a${specialText}/kit/-rev/1`),
      await ada.get(`/-/user/${specialText}`),
      await ada.get(`${body.review}?path=${specialText}`),
      ...(await Promise.all(
        [
          `reviews/${specialText}/approve`,
          `tokens/${specialText}/revoke`,
          `login/${specialText}`,
        ].map((path) => ada.post(`/-/${path}`)),
      )),
    ];
    expect(
      responses.filter(({ status }) => status < 400 || status > 499).map(({ text }) => text),
    ).toEqual([]);
  }
});

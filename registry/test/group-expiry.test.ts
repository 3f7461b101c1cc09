import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { writeFiles } from '../../test/support/sandbox.ts';
import { createRegistryWithProvider, createTokenInBrowser } from './sign-in.ts';

const GRACE = { sub: 'id-1', email: 'grace@example.com', groups: ['platform'] };

/** Preloaded into a server, this advances `Date.now` by the hours in the file `clock-offset`. */
const CLOCK_MODULE = `import { readFileSync } from 'node:fs';
const realNow = Date.now;
Date.now = () => realNow() + 3_600_000 * readFileSync(new URL('clock-offset', import.meta.url), 'utf8');`;

test('group access expires a day after the last sign-in, for every token and session', async () => {
  const { base, env, ok, serve, server, options, signIn, token } =
    await createRegistryWithProvider();
  await ok('scope', 'add', '@acme', '--owner', 'team:platform', '--private');
  const firstToken = await createTokenInBrowser((await signIn(GRACE)).browser);
  const childToken = await createTokenInBrowser(await server.signIn(firstToken));
  const operatorToken = await token('grace@example.com');
  await ok('team', 'add', 'local', 'grace@example.com');
  await ok('scope', 'add', '@local', '--owner', 'team:local', '--private');
  for (const name of ['@acme/kit', '@local/kit'])
    await server.createClient(firstToken).publish(name, '1.0.0');

  writeFiles(base, { 'clock.mjs': CLOCK_MODULE, 'clock-offset': '23' });
  env.NODE_OPTIONS = `--import ${pathToFileURL(join(base, 'clock.mjs'))}`;
  const replica = await serve(...options);
  const clients = [firstToken, childToken, operatorToken].map(replica.createClient);
  clients.push(await replica.signIn(firstToken));
  for (const client of clients) expect((await client.get('/@acme/kit')).status).toBe(200);

  // No write happens in between, so the replica's cached permissions must expire without a new
  // revision.
  writeFiles(base, { 'clock-offset': '24' });
  for (const client of clients) {
    const { body } = await client.get('/@acme/kit/-/kit-1.0.0.tgz');
    expect(body).toEqual({ code: 'not-found', error: expect.stringContaining('have expired') });
    expect((await client.get('/-/v1/search')).body.objects).toMatchObject([
      { package: { name: '@local/kit' } },
    ]);
  }
  const lateClient = replica.createClient(
    await createTokenInBrowser(await replica.signIn(firstToken)),
  );
  expect((await lateClient.get('/@acme/kit')).body.code).toBe('not-found');
  expect((await lateClient.upload('@acme/kit', '2.0.0')).body).toEqual({
    code: 'forbidden',
    error: expect.stringContaining('have expired'),
  });
  expect(await ok('team', 'list')).toMatch(/operator\nplatform .* provider \(expired\)/);
});

test('a sign-in at the provider renews the groups that it still lists', async () => {
  const { ok, query, serve, server, signIn } = await createRegistryWithProvider();
  await ok('scope', 'add', '@acme', '--owner', 'team:platform', '--private');
  const token = await createTokenInBrowser((await signIn(GRACE)).browser);
  await server.createClient(token).publish('@acme/kit', '1.0.0');
  await query("update members set confirmed = '2000-01-01T00:00:00.000Z'");
  const grace = (await serve()).createClient(token);
  for (const [groups, expectedCode] of [
    [['platform'], undefined],
    [[], 'not-found'],
  ]) {
    const previousCode = (await grace.get('/@acme/kit')).body.code;
    await signIn({ ...GRACE, groups });
    expect((await grace.get('/@acme/kit')).body.code).toBe(expectedCode);
    expect(previousCode).not.toBe(expectedCode);
  }
});

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { generateKeyPair } from 'jose';
import { expect, test } from 'vitest';
import { buildSkillFiles } from '../../test/support/archive.ts';
import { chromiumPath, openPage } from '../../test/support/browser.ts';
import { createTempDirectory, runProgram, writeFiles } from '../../test/support/sandbox.ts';
import { EXCHANGE_PATH, signJobToken } from './provider.ts';
import { createRegistryWithProvider, createTokenInBrowser } from './sign-in.ts';
import { createNpmUserEnv } from './support.ts';

const GRACE = { sub: 'id-1', email: 'Grace@example.com', groups: ['Platform Team'] };
const getPastTimestamp = () => Math.floor(Date.now() / 1000) - 3600;

test('a sign-in creates a user, whose teams follow the groups that the provider reports', async () => {
  const { ok, serve, server, options, signIn, visitProvider, sendCallback } =
    await createRegistryWithProvider();
  await ok('scope', 'add', '@acme', '--owner', 'team:Platform Team', '--private');
  const { browser } = await sendCallback(await visitProvider(GRACE), await serve(...options));
  const grace = server.createClient(await createTokenInBrowser(browser));
  expect((await grace.get('/-/whoami')).body.username).toBe('grace@example.com');
  await grace.publish('@acme/kit', '1.0.0');

  await signIn({ ...GRACE, email: 'renamed@example.com', groups: [] });
  expect((await grace.upload('@acme/kit', '2.0.0')).status).toBe(403);
  expect((await grace.get('/@acme/kit')).status).toBe(404);

  await ok('user', 'remove', 'grace@example.com');
  for (const client of [grace, browser]) expect((await client.get('/')).status).toBe(401);
  expect((await signIn(GRACE)).status).toBe(403);
  expect(await ok('events')).toMatch(/sign-in-failed.*was removed/);
  await ok('user', 'add', 'grace@example.com');
  expect((await signIn(GRACE)).status).toBe(303);
  expect((await grace.get('/')).status).toBe(401);
});

test('a name at the provider never matches an existing user, until the operator links them', async () => {
  const { ok, token, provider, signIn } = await createRegistryWithProvider();
  await token('grace@example.com');
  const rejectedResponse = await signIn(GRACE);
  expect([rejectedResponse.status, rejectedResponse.text]).toEqual([
    403,
    expect.stringContaining('--subject id-1'),
  ]);
  expect(
    (await signIn({ sub: 'id-2', email: 'a@example.com', email_verified: false })).status,
  ).toBe(403);
  await ok('user', 'add', 'grace@example.com', '--issuer', provider.issuer, '--subject', 'id-1');
  const { browser } = await signIn(GRACE);
  expect((await browser.get('/-/whoami')).body.username).toBe('grace@example.com');
});

test('an expired, replayed, misdirected or forged sign-in opens no session', async () => {
  const { provider, query, signIn, visitProvider, sendCallback } =
    await createRegistryWithProvider();
  let previousClaims = {};
  provider.alter = (claims) => {
    previousClaims = claims;
    return claims;
  };
  const visit = await visitProvider(GRACE);
  expect((await sendCallback(visit)).status).toBe(303);
  async function expectRejection(response, expectedReason) {
    const { status, text, browser } = await response;
    expect([status, browser, text]).toEqual([
      401,
      undefined,
      expect.stringMatching(expectedReason),
    ]);
  }
  await expectRejection(sendCallback(visit), /invalid_grant/);
  const otherVisit = await visitProvider(GRACE);
  await expectRejection(sendCallback({ ...otherVisit, cookie: visit.cookie }), /state/);
  await expectRejection(sendCallback({ ...otherVisit, cookie: '' }), /another browser/);
  for (const [alter, expectedReason] of [
    [(claims) => ({ ...claims, exp: getPastTimestamp() }), /expiration/],
    [(claims) => ({ ...claims, aud: 'another-client' }), /audience/],
    [(claims) => ({ ...claims, iss: 'http://127.0.0.1/other' }), /issuer/],
    [() => previousClaims, /nonce/],
  ]) {
    provider.alter = alter;
    await expectRejection(signIn(GRACE), expectedReason);
  }
  provider.alter = (claims) => claims;
  provider.key = (await generateKeyPair('RS256')).privateKey;
  await expectRejection(signIn(GRACE), /signature/);
  expect(await query('select hash from sessions')).toHaveLength(1);
});

test.skipIf(!chromiumPath)('npm login gets its token through the browser', async () => {
  const { url, provider, server } = await createRegistryWithProvider();
  provider.account = GRACE;
  const env = createNpmUserEnv(url);
  const login = runProgram('npm', ['login', '--no-browser'], { cwd: env.HOME, env });
  const loginLink = await new Promise((resolve, reject) => {
    login.child.stdout.on(
      'data',
      (text) => text.includes('/-/login/') && resolve(/http\S+/.exec(text)[0]),
    );
    void login.then(({ stderr }) => reject(new Error(stderr)));
  });
  const page = await openPage();
  await page.goto(loginLink);
  await page.getByRole('link', { name: 'Continue with' }).click();
  await page.getByRole('button', { name: 'Log npm in' }).click();
  expect((await login).code).toBe(0);
  const grace = server.createClient(
    /sky_\w+/.exec(readFileSync(join(env.HOME, '.npmrc'), 'utf8'))[0],
  );
  await grace.publish('kit', '1.0.0');

  await page.getByRole('link', { name: 'Tokens' }).click();
  await page.getByRole('button', { name: 'Revoke npm login' }).click();
  await page.getByRole('table').waitFor({ state: 'detached' });
  expect((await grace.get('/kit')).body.error).toContain('revoked');
  await page.getByLabel('Label').fill('laptop');
  await page.getByRole('button', { name: 'Create token' }).click();
  const reader = server.createClient(/sky_\w+/.exec(await page.getByRole('status').innerText())[0]);
  expect([(await reader.get('/kit')).status, (await reader.upload('kit', '2.0.0')).status]).toEqual(
    [200, 403],
  );
});

test('a login returns its token once, and only to the client that started it', async () => {
  const { server, signIn } = await createRegistryWithProvider();
  const [npm, { browser }] = [server.createClient(), await signIn(GRACE)];
  const { loginUrl, doneUrl } = (await npm.request('POST', '/-/v1/login', {})).body;
  await browser.get(loginUrl);
  expect((await npm.get(doneUrl)).status).toBe(202);
  expect((await browser.post(loginUrl, {}, { origin: 'http://other.invalid' })).status).toBe(403);
  await browser.post(loginUrl, {});
  expect((await npm.get(doneUrl.replace(/sky_\w+/, loginUrl.split('/').at(-1)))).status).toBe(202);
  expect((await npm.get(doneUrl)).body.token).toMatch(/^sky_/);
  expect((await npm.get(doneUrl)).status).toBe(202);
  expect((await npm.get(doneUrl.replace(/until=\d+/, 'until=1'))).status).toBe(401);
});

async function createRegistryWithTrustRule() {
  const registry = await createRegistryWithProvider();
  const { ok, provider } = registry;
  const claims = ['--claim', 'repository_id=42', '--claim', 'ref=main'];
  await ok('trust', 'add', '@acme', '--as', 'ci', '--issuer', provider.issuer, ...claims);
  await ok('scope', 'add', '@acme', '--owner', 'team:leads', '--publisher', 'ci');
  return registry;
}

test('npm publishes from a CI job with its identity alone', async () => {
  const { url, provider, server, token } = await createRegistryWithTrustRule();
  const cwd = createTempDirectory();
  // The second publish targets an existing package, for which npm would add provenance in a public
  // repository.
  for (const version of ['1.0.0', '1.0.1']) {
    const manifest = JSON.stringify({ name: '@acme/kit', version });
    writeFiles(cwd, { 'package.json': manifest, ...buildSkillFiles({ deploy: 'Go.' }) });
    const NPM_ID_TOKEN = await signJobToken(provider, { repository_visibility: 'public' });
    const env = { ...createNpmUserEnv(url), CI: 'true', GITHUB_ACTIONS: 'true', NPM_ID_TOKEN };
    const { code, stderr } = await runProgram('npm', ['publish'], { cwd, env });
    expect(code, stderr).toBe(0);
  }
  const { body } = await server.createClient(await token('ada')).get('/@acme/kit/1.0.1');
  expect(body._npmUser.name).toBe('ci');
});

test('a CI identity that is expired, replayed, misdirected, forged or untrusted gets no token', async () => {
  const { provider, server, serve, options, ok, query } = await createRegistryWithTrustRule();
  const exchangeToken = async (identity, name = '@acme%2fkit', replica = server) =>
    replica.createClient(await identity).request('POST', EXCHANGE_PATH + name);
  const validIdToken = await signJobToken(provider);
  const job = server.createClient((await exchangeToken(validIdToken)).body.token);
  expect((await job.upload('@acme/other', '1.0.0')).status).toBe(403);
  const { privateKey } = await generateKeyPair('RS256');
  const unsignedIdToken = `${btoa('{"alg":"none"}').replaceAll('=', '')}.${validIdToken.split('.')[1]}.`;
  for (const [response, expectedReason] of [
    [exchangeToken(validIdToken, undefined, await serve(...options)), 'used before'],
    [exchangeToken(signJobToken(provider, { exp: getPastTimestamp() })), '"exp"'],
    [exchangeToken(signJobToken(provider, { exp: undefined })), '"exp"'],
    [exchangeToken(signJobToken(provider, { aud: 'npm:other.invalid' })), '"aud"'],
    [exchangeToken(signJobToken(provider, {}, privateKey)), 'signature'],
    [exchangeToken(unsignedIdToken), '"alg"'],
    [exchangeToken(signJobToken(provider, { ref: 'feature' })), 'no rule'],
    [exchangeToken(signJobToken(provider, { iss: `${provider.issuer}/other` })), 'no rule'],
    [exchangeToken(signJobToken(provider), 'unscoped'), 'no rule'],
    [exchangeToken(signJobToken(provider, { iss: 7 })), 'no rule'],
    [exchangeToken('nonsense'), 'not a JSON Web Token'],
  ]) {
    const { status, body } = await response;
    expect([status, body.message]).toEqual([401, expect.stringContaining(expectedReason)]);
  }
  expect(await query('select id from tokens')).toHaveLength(1);
  expect((await exchangeToken(signJobToken(provider), undefined, await serve())).status).toBe(405);
  await ok('trust', 'remove', JSON.parse(await ok('trust', 'list', '--json')).rules[0].id);
  expect((await exchangeToken(signJobToken(provider))).status).toBe(401);
});

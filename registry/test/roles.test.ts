import { expect, test, vi } from 'vitest';
import { buildNpmTarball, buildSkillFiles } from '../../test/support/archive.ts';
import { createTempDirectory } from '../../test/support/sandbox.ts';
import { createApp } from '../src/http/app.ts';
import { openDatabase } from '../src/storage/database.ts';
import { EXCHANGE_PATH, signJobToken, startProvider } from './provider.ts';
import { buildPublishBody, createRegistryStorage } from './support.ts';

// The build turns this import into the script's text.
vi.mock('../browser/main.ts?browser', () => ({ default: '' }));

/**
 * The columns. The package is in a private scope. `public` is anonymous under --public. `limited`
 * and `readOnly` are tokens of the owner, for another scope and for reading, and `session` is the
 * owner's browser. `job` is a CI job that may publish the package.
 */
const ROLES =
  'nobody public revoked outsider reader reviewer publisher owner limited readOnly session job';

const STATUSES = {
  open: '      200 200 200 200 200 200 200 200 200 200 200 200',
  absent: '    404 404 404 404 404 404 404 404 404 404 404 404',
  list: '      401 200 401 200 200 200 200 200 200 200 200 403',
  signedIn: '  401 401 401 200 200 200 200 200 200 200 200 403',
  read: '      401 404 401 404 200 200 200 200 403 200 200 200',
  change: '    401 401 401 403 403 403 200 200 403 403 403 403',
  manage: '    401 401 401 403 403 403 403 200 403 403 403 403',
  makeToken: ' 401 401 401 200 200 200 200 200 200 403 200 403',
};
const { open, absent, list, signedIn, read, change, manage, makeToken } = STATUSES;
const repeatStatus = (status) => open.replaceAll('200', status);
const encodeForm = (fields) => Buffer.from(String(new URLSearchParams(fields)));
const FILES = buildSkillFiles({ deploy: 'Go.' });
const INDEX_PATH = '/.well-known/agent-skills/index.json';
const LOGIN_PATH = `/-/login/${'0'.repeat(64)}`;

/**
 * Each route with its expected statuses and, if its pattern is not enough, a function that builds
 * the request. The function receives the fixture and the role, and runs once per role.
 */
const ROUTE_CASES = [
  ['GET /-/ping', open],
  ['GET /-/health', open],
  [
    'GET /-/assets/:file',
    open,
    async (fixture) => ({
      path: /\/-\/assets\/[^"]+/.exec((await fixture.owner.get('/')).text)[0],
    }),
  ],
  ['GET /-/sign-in', open],
  [
    'POST /-/sign-in',
    '401 401 401 303 303 303 303 303 303 303 401 403',
    (fixture, role) => ({ body: encodeForm({ token: fixture.tokens[role] ?? '' }) }),
  ],
  [
    'POST /-/sign-out',
    repeatStatus(303),
    () => ({ headers: { cookie: 'skillyard-session=other' } }),
  ],
  ['GET /-/oidc/start', absent],
  ['GET /-/oidc/callback', absent],
  ['POST /-/v1/login', absent],
  ['GET /-/v1/done', repeatStatus(401)],
  [
    'PUT /-/user/:id',
    '401 401 401 401 201 401 401 401 401 401 401 401',
    (fixture, role) => ({ body: { password: fixture.tokens[role] } }),
  ],
  [`POST ${EXCHANGE_PATH}:name`, repeatStatus(401)],
  ['GET /-/metrics', signedIn],
  ['GET /-/whoami', '401 401 401 200 200 200 200 200 200 200 200 200'],
  ['GET /-/user/:id', signedIn],
  // Anyone who has a token may revoke it.
  [
    'DELETE /-/user/token/:token',
    '401 401 401 200 200 200 200 200 200 200 200 200',
    async (fixture) => ({
      path: `/-/user/token/${(await fixture.createExtraToken('reader')).secret}`,
    }),
  ],
  ['GET /-/tokens', signedIn],
  ['POST /-/tokens', makeToken, () => ({ body: encodeForm({ days: 1 }) })],
  [
    'POST /-/tokens/:id/revoke',
    '401 401 401 404 404 404 404 303 303 403 303 403',
    async (fixture) => ({
      path: `/-/tokens/${(await fixture.createExtraToken('owner')).id}/revoke`,
    }),
  ],
  ['GET /-/login/:id', makeToken, () => ({ path: LOGIN_PATH })],
  [
    'POST /-/login/:id',
    '401 401 401 403 403 403 403 403 403 403 200 403',
    () => ({ path: LOGIN_PATH }),
  ],
  ...[
    '/',
    '/-/skillyard/search',
    '/-/v1/search',
    INDEX_PATH,
    '/marketplace.json',
    '/.claude-plugin/marketplace.json',
  ].map((path) => [`GET ${path}`, list]),
  ...['', '/:version', '/-/:file', '/-/:scope/:file'].map((path) => [`GET /:name${path}`, read]),
  ...['visibility', 'collaborators', 'dist-tags'].map((path) => [
    `GET /-/package/:name/${path}`,
    read,
  ]),
  ...['', '/skills/:part', '/files', '/versions', '/diff'].map((path) => [
    `GET /-/web/:name${path}`,
    read,
  ]),
  [
    'GET /-/web/:name/files/:part{.+}',
    read,
    () => ({ path: '/-/web/@acme/kit/files/package.json' }),
  ],
  [
    'GET /-/web/:name/source/:part{.+}',
    read,
    () => ({ path: '/-/web/@acme/kit/source/package.json' }),
  ],
  [`GET /-/web/:name${INDEX_PATH}`, '401 404 401 404 200 200 200 200 403 200 200 403'],
  [
    'GET /-/skillyard/archives/:name/:skill/:file',
    read,
    async (fixture) => ({
      path: new URL((await fixture.owner.get(INDEX_PATH)).body.skills[0].url).pathname,
    }),
  ],
  ['GET /-/reviews', signedIn],
  ...['', '/package.tgz'].map((path) => [
    `GET /-/reviews/:id${path}`,
    '401 401 401 404 404 200 200 200 404 200 200 403',
    async (fixture) => ({ path: (await fixture.submitVersion()) + path }),
  ]),
  [
    'POST /-/reviews/:id/approve',
    '401 401 401 404 404 303 403 303 404 403 303 403',
    async (fixture) => ({ path: `${await fixture.submitVersion()}/approve` }),
  ],
  [
    'POST /-/reviews/:id/reject',
    '401 401 401 404 404 303 303 303 404 403 303 403',
    async (fixture) => ({ path: `${await fixture.submitVersion()}/reject` }),
  ],
  ['GET /-/org/:scope/package', '401 405 401 405 405 405 405 405 405 405 405 405'],
  ['ALL /-/team/*', '401 405 401 405 405 405 405 405 405 405 405 405'],
  [
    'ALL /*',
    '401 404 401 404 404 404 404 404 404 404 404 404',
    () => ({ path: '/-/no/such/route/here' }),
  ],
  [
    'PUT /:name',
    '401 401 401 403 403 403 201 201 403 403 403 201',
    (fixture) => ({ body: fixture.upload('@acme/kit') }),
  ],
  [
    'PUT /:name',
    change,
    () => ({ body: { versions: { '1.0.0': { deprecated: crypto.randomUUID() } } } }),
  ],
  ['PUT /-/package/:name/dist-tags/:tag', change, () => ({ body: '1.0.0' })],
  [
    'DELETE /-/package/:name/dist-tags/:tag',
    change,
    (fixture) =>
      fixture.owner
        .request('PUT', '/-/package/@acme%2fkit/dist-tags/beta', '1.0.0')
        .then(() => ({})),
  ],
  ['POST /-/package/:name/access', manage, () => ({ body: { access: 'restricted' } })],
  // A publish that makes a restricted package public.
  [
    'PUT /:name',
    manage.replace('200', '201'),
    async (fixture) => {
      await fixture.owner.request('POST', '/-/package/@acme%2fkit/access', {
        access: 'restricted',
      });
      return { body: { ...fixture.upload('@acme/kit'), access: 'public' } };
    },
  ],
  [
    'PUT /:name/-rev/:revision',
    manage,
    async (fixture) => {
      const {
        version,
        _rev,
        versions: { [version]: _, ...versions },
      } = await fixture.publishExtraVersion('@acme/kit');
      return { path: `/@acme/kit/-rev/${_rev}`, body: { versions } };
    },
  ],
  // The scope's roles apply, so `npm owner` is rejected for every role.
  [
    'PUT /:name/-rev/:revision',
    manage.replace('200', '403'),
    async (fixture) => ({
      path: `/@acme/kit/-rev/${(await fixture.owner.get('/@acme/kit')).body._rev}`,
      body: { maintainers: [{ name: 'outsider' }] },
    }),
  ],
  [
    'DELETE /:name/-/:file/-rev/:revision',
    manage,
    async (fixture) => {
      const { version, _rev } = await fixture.publishExtraVersion('@acme/kit');
      return { path: `/@acme/kit/-/kit-${version}.tgz/-rev/${_rev}` };
    },
  ],
  [
    'DELETE /:name/-rev/:revision',
    manage,
    async (fixture) => ({
      path: `/@acme/kit/-rev/${(await fixture.publishExtraVersion('@acme/kit'))._rev}`,
    }),
  ],
];

const PARAMETERS = {
  name: '@acme%2fkit',
  version: '1.0.0',
  scope: '@acme',
  file: 'kit-1.0.0.tgz',
  part: 'deploy',
  tag: 'beta',
  id: 'org.couchdb.user:reader',
};

async function createFixture() {
  const [storage, provider] = await Promise.all([createRegistryStorage(), startProvider()]);
  const { ok, token, serve, query } = storage;
  const tokens = {};
  for (const user of ['revoked', 'outsider', 'reader', 'reviewer', 'publisher', 'owner'])
    tokens[user] = await token(user);
  tokens.limited = await token('owner', '--scope', '@other');
  tokens.readOnly = await token('owner', '--read-only');
  await ok('token', 'revoke', tokens.revoked);
  await ok('team', 'add', 'leads', 'owner');
  await ok(
    'trust',
    'add',
    '@acme/kit',
    '--as',
    'owner',
    '--issuer',
    provider.issuer,
    '--claim',
    'repository_id=42',
  );
  const roles = ['--owner', 'leads', '--publisher', 'publisher', '--reader', 'reader'];
  await ok('scope', 'add', '@acme', ...roles, '--reviewer', 'reviewer');
  await ok('scope', 'add', '@reviewed', ...roles, '--reviewer', 'reviewer', '--review');
  const server = await serve('--url', 'http://127.0.0.1');
  const exchangeResponse = await server
    .createClient(await signJobToken(provider))
    .request('POST', `${EXCHANGE_PATH}@acme%2fkit`);
  tokens.job = exchangeResponse.body.token;
  const clients = Object.fromEntries(
    ROLES.split(' ').map((role) => [role, server.createClient(tokens[role])]),
  );
  clients.public = (await serve('--public', '--url', 'http://127.0.0.1')).createClient();
  clients.session = await server.signIn(tokens.owner);
  await clients.owner.publish('@acme/kit', '1.0.0');

  let patchNumber = 0;
  function upload(name) {
    const version = `1.0.${++patchNumber}`;
    return buildPublishBody(name, version, buildNpmTarball({ name, version }, FILES));
  }
  return {
    ...clients,
    tokens,
    upload,
    async publishExtraVersion(name) {
      await clients.owner.request('PUT', name, upload(name));
      return { ...(await clients.owner.get(name)).body, version: `1.0.${patchNumber}` };
    },
    async submitVersion() {
      const { body } = await clients.publisher.request(
        'PUT',
        '@reviewed/kit',
        upload('@reviewed/kit'),
      );
      return new URL(body.review).pathname;
    },
    async createExtraToken(role) {
      const [secret] = /sky_\w+/.exec((await clients[role].post('/-/tokens', { days: 1 })).text);
      const [{ id }] = await query('select id from tokens order by created desc limit 1');
      return { secret, id };
    },
    /**
     * Resets the sign-in rate limit, and returns the revisions and event count that reveal a
     * change.
     */
    async readState() {
      await query('delete from failures returning address');
      const changes = "(select count(*) from events where action <> 'sign-in-failed') as changes";
      return query(
        `select state.revision, a.revision as access, ${changes} from state, access_state a`,
      );
    },
  };
}

test('the table has every route', async () => {
  await using database = await openDatabase({ data: createTempDirectory() }, { mayCreate: true });
  const { routes } = createApp({ database, settings: {} });
  const servedRoutes = new Set(routes.map(({ method, path }) => `${method} ${path}`));
  expect([...new Set(ROUTE_CASES.map(([route]) => route))].sort()).toEqual(
    [...servedRoutes].sort(),
  );
});

test('every role gets the expected status from every route, and a rejection changes nothing', async () => {
  const fixture = await createFixture();
  for (const [route, expected, prepare] of ROUTE_CASES) {
    const [method, pattern] = route.replace('ALL', 'GET').split(' ');
    const defaultPath = `${pattern.replace(/:(\w+)/g, (_, name) => PARAMETERS[name])}?from=${pattern.endsWith('diff') ? '1.0.0' : 0}`;
    const statuses = [];
    for (const role of ROLES.split(' ')) {
      const { path = defaultPath, body, headers } = (await prepare?.(fixture, role)) ?? {};
      const initialState = await fixture.readState();
      const { status } = await fixture[role].request(method, path, body, headers);
      if (status >= 400)
        expect(await fixture.readState(), `${route} as ${role}`).toEqual(initialState);
      statuses.push(status);
    }
    expect.soft(statuses.join(' '), route).toBe(expected.trim());
  }
}, 300_000);

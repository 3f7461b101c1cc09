import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { connect, createServer as createSocketServer } from 'node:net';
import { pipeline } from 'node:stream';
import { describe, expect, onTestFinished, test } from 'vitest';
import { buildSkillFiles } from '../support/archive.ts';
import { startRegistry } from '../support/npm-registry.ts';
import { createSandbox } from '../support/sandbox.ts';
import { expectError, getCommandError } from '../support/upstream.ts';
import { readFileTree } from './harness.ts';

const TOKEN = 'dummy-token-1234';
const formatTokenLine = ({ host }, value = TOKEN) => `//${host}/:_authToken=${value}\n`;
const formatVariable = (name) => `\${${name}}`;
const serializeRequests = ({ requests }) => JSON.stringify(requests);
const hasOpenssl = spawnSync('openssl', ['version']).status === 0;

async function startTeamRegistry(options = { token: TOKEN }) {
  const registry = await startRegistry(options);
  registry.publish('@team/kit', '1.0.0', buildSkillFiles({ deploy: 'Ours.' }));
  return Object.assign(registry, { scopeLine: `@team:registry=${registry.url}\n` });
}

/** Starts a proxy that records each request's URL and headers, and forwards only to `targets`. */
async function startProxy(...targets) {
  const requests = [];
  const isTarget = (host) => targets.some((target) => target.host === host);
  const server = createServer(({ url, headers }, response) => {
    requests.push({ url, headers });
    if (!isTarget(new URL(url).host)) return response.writeHead(404).end();
    const relayResponse = (upstreamResponse) =>
      upstreamResponse.pipe(
        response.writeHead(upstreamResponse.statusCode, upstreamResponse.headers),
      );
    request(url, { headers }, relayResponse)
      .on('error', () => response.writeHead(404).end())
      .end();
  });
  server.on('connect', ({ url, headers }, socket) => {
    requests.push({ url, headers });
    if (!isTarget(url)) return socket.destroy();
    const upstream = connect(Number(url.split(':')[1]), '127.0.0.1');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    for (const peerSocket of [socket, upstream]) peerSocket.on('error', () => {});
    socket.pipe(upstream).pipe(socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { requests, url: `http://127.0.0.1:${server.address().port}` };
}

async function createFixture(options) {
  const fixture = await createSandbox();
  const team = await startTeamRegistry(options?.(fixture));
  const writeUserNpmrc = (text) =>
    fixture.home.write({ '.npmrc': `registry=${fixture.registry.url}\n${text}` });
  return { ...fixture, team, writeUserNpmrc };
}

test("a scope's registry gets the request and the token, and nothing else does", async () => {
  const { base, project, registry, team, writeUserNpmrc } = await createFixture();
  writeUserNpmrc(formatTokenLine(team, formatVariable('TEAM_TOKEN')));
  project.write({ '.npmrc': team.scopeLine });
  const output = await project.withEnv({ TEAM_TOKEN: TOKEN }).ok('add', '@team/kit');
  expect(team.requests).toHaveLength(2);
  expect(registry.requests).toEqual([]);
  expect(JSON.stringify([output, readFileTree(base)])).not.toContain(TOKEN);
  expect(project.read('skillyard.lock')).not.toContain(team.host);
});

test('basic credentials and settings in the environment work as with npm', async () => {
  const { project, team, writeUserNpmrc } = await createFixture(() => ({}));
  const basicAuth = `Basic ${btoa('ann:pass word')}`;
  const key = `//${team.host}/`;
  for (const [file, env, expected] of [
    [`${team.scopeLine}${key}:_auth="${btoa('ann:pass word')}"`, {}, basicAuth],
    [`${team.scopeLine}${key}:username=ann\n${key}:_password=${btoa('pass word')}`, {}, basicAuth],
    ['', { NPM_CONFIG_REGISTRY: team.url, [`npm_config_${key}:_authToken`]: 'a' }, 'Bearer a'],
  ]) {
    writeUserNpmrc(file);
    await project.withEnv(env).ok('add', '@team/kit', '--dry-run');
    const authorizationHeaders = team.requests
      .splice(0)
      .map(({ headers }) => headers.authorization);
    expect(authorizationHeaders, file).toEqual([expected, expected]);
  }
});

test('an .npmrc is parsed in any valid formatting, and otherwise fails with bad-npmrc', async () => {
  const { project, registry, team } = await createFixture();
  const text = team.scopeLine + formatTokenLine(team);
  for (const content of [
    `\ufeff${text.replaceAll('\n', '\r\n')}`,
    text.replace('registry', 'Registry').replace('authToken', 'authtoken'),
    `; ours\n# too\n${text.replace(/^(.+?)=(.+)$/gm, '  $1 = "$2"  ')}[section]\nx=1\n`,
  ]) {
    project.write({ '.npmrc': content });
    await project.ok('add', '@team/kit', '--dry-run');
  }
  for (const content of [
    Buffer.from(`\ufeff${text}`, 'utf16le'),
    '@team:registry=packages',
    `@team:registry ${team.url}`,
    'cafile=no',
  ]) {
    project.write({ '.npmrc': content });
    expect((await getCommandError(project, 'add', '@team/kit')).code).toBe('bad-npmrc');
  }
  expect(registry.requests).toEqual([]);
});

test('a proxy is used, except for the hosts in noproxy', async () => {
  const { project, team, writeUserNpmrc } = await createFixture();
  const proxy = await startProxy(team);
  for (const [file, env, requestCount] of [
    [`proxy=${proxy.url}`, {}, 2],
    ['', { HTTP_PROXY: proxy.url }, 2],
    [`proxy=${proxy.url}\nnoproxy=example.invalid, 127.0.0.1`, {}, 0],
    ['', { http_proxy: proxy.url, NO_PROXY: '127.0.0.1' }, 0],
    ['', { http_proxy: proxy.url, NO_PROXY: '*' }, 0],
  ]) {
    writeUserNpmrc(team.scopeLine + formatTokenLine(team) + file);
    await project.withEnv(env).ok('add', '@team/kit', '--dry-run');
    expect(proxy.requests.splice(0), file + JSON.stringify(env)).toHaveLength(requestCount);
  }
});

test('a SOCKS proxy is used', async () => {
  const { project, team, writeUserNpmrc } = await createFixture();
  const ports = new Set();
  const proxy = createSocketServer(async (socket) => {
    socket.on('error', () => {});
    // A SOCKS 4 handshake is one request with the port, and one response that grants it.
    const [request] = await once(socket, 'data');
    ports.add(request.readUInt16BE(2));
    socket.write(Buffer.from([0, 0x5a, 0, 0, 0, 0, 0, 0]));
    pipeline(socket, connect(new URL(team.url).port, '127.0.0.1'), socket, () => {});
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  writeUserNpmrc(
    `${team.scopeLine}${formatTokenLine(team)}proxy=socks4://127.0.0.1:${proxy.address().port}`,
  );
  await project.ok('add', '@team/kit');
  expect([...ports]).toEqual([Number(new URL(team.url).port)]);
});

test('a credential that a registry echoes, or that is malformed, is not printed', async () => {
  const { project, team, writeUserNpmrc } = await createFixture();
  team.intercept = ({ headers }, response) =>
    response.writeHead(401).end(JSON.stringify({ error: `bad: ${headers.authorization}` }));
  writeUserNpmrc(team.scopeLine + formatTokenLine(team, formatVariable('TEAM_TOKEN')));
  for (const [value, code] of [
    [TOKEN, 'unauthorized'],
    [`${TOKEN}\n`, 'network-error'],
  ]) {
    const output = await project
      .withEnv({ TEAM_TOKEN: value })
      .fails(code, 'add', '@team/kit', '--json');
    expect(output.stderr).toContain('Bearer ***');
    expect(JSON.stringify(output)).not.toContain(TOKEN);
  }
});

test('an update does not install a package of the same name from another registry', async () => {
  const { project, registry, team } = await createFixture(() => ({}));
  registry.publish('@team/kit', '1.9.0', buildSkillFiles({ deploy: 'Theirs.' }));
  project.write({ '.npmrc': team.scopeLine });
  await project.ok('add', '@team/kit');
  project.remove('.npmrc');
  expect((await getCommandError(project, 'update')).code).toBe('source-changed');
  expect(project.readVisibleSkills().deploy).toContain('Ours.');
});

test('a cloned .npmrc gets no secret by a variable, a proxy, a redirect or a tarball URL', async () => {
  const { project, team, writeUserNpmrc } = await createFixture();
  const otherRegistry = await startTeamRegistry({});
  const proxy = await startProxy(team, otherRegistry);
  const secret = formatVariable('SECRET');
  // The user trusts only the other registry.
  const env = { SECRET: TOKEN, SKILLYARD_TRUST: `@team=${otherRegistry.url}` };
  const addWithNpmrc = (text) => {
    project.write({ '.npmrc': text });
    return project.withEnv(env).run('add', '@team/kit', '--dry-run');
  };
  writeUserNpmrc(team.scopeLine + formatTokenLine(team));
  expect(
    (await addWithNpmrc(otherRegistry.scopeLine + formatTokenLine(otherRegistry, secret))).code,
  ).toBe(0);
  await addWithNpmrc(
    `${otherRegistry.scopeLine}//${otherRegistry.host}/:_auth=${secret}\notp=${secret}`,
  );
  await addWithNpmrc(`@team:registry=${otherRegistry.url}${secret}/`);
  await addWithNpmrc(`${otherRegistry.scopeLine}proxy=${proxy.url.replace('//', `//${secret}@`)}`);
  expect((await addWithNpmrc(`proxy=${proxy.url}`)).stderr).toContain('was not sent');
  await addWithNpmrc(`proxy=${proxy.url}\n@team:registry=http:${team.host}`);

  const dist = ({ documents }) => documents.get('@team/kit').versions['1.0.0'].dist;
  [dist(team).tarball, dist(otherRegistry).tarball] = [
    dist(otherRegistry).tarball,
    dist(team).tarball,
  ];
  await addWithNpmrc(`${otherRegistry.scopeLine}proxy=${proxy.url}`);
  expect((await addWithNpmrc('')).code).toBe(0);
  team.intercept = ({ url }, response) =>
    response.writeHead(307, { location: `http://${otherRegistry.host}${url}` }).end();
  expect((await addWithNpmrc('')).code).toBe(0);

  for (const listener of [otherRegistry, proxy]) {
    expect(listener.requests.length).toBeGreaterThan(0);
    expect(serializeRequests(listener)).not.toContain(TOKEN);
    expect(serializeRequests(listener)).not.toContain(btoa(`${TOKEN}:`).slice(0, 16));
  }
});

describe.skipIf(!hasOpenssl)('over TLS', () => {
  function createTlsOptions({ home }, getExtraOptions = () => ({})) {
    const args = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1
      -keyout key.pem -out ca.pem -subj /CN=test -addext subjectAltName=IP:127.0.0.1`;
    expect(spawnSync('openssl', args.split(/\s+/), { cwd: home.root }).status).toBe(0);
    const keyPair = { key: home.read('key.pem'), cert: home.read('ca.pem') };
    const listen = (handler) =>
      createSecureServer({ ...keyPair, ...getExtraOptions(keyPair) }, handler);
    return { token: TOKEN, protocol: 'https', listen };
  }

  test('a private certificate authority is trusted by ca or cafile, also through a proxy', async () => {
    const { project, home, team, writeUserNpmrc } = await createFixture(createTlsOptions);
    const proxy = await startProxy(team);
    const authenticatedNpmrc = team.scopeLine + formatTokenLine(team);
    writeUserNpmrc(authenticatedNpmrc);
    expect((await expectError(project, 'network-error', 'add', '@team/kit')).message).toContain(
      'certificate',
    );
    for (const line of [
      `ca[]=${JSON.stringify(home.read('ca.pem'))}`,
      'cafile=~/ca.pem',
      'strict-ssl=false',
      `cafile=ca.pem\nhttps-proxy=${proxy.url}`,
    ]) {
      writeUserNpmrc(authenticatedNpmrc + line);
      const { code, stderr } = await project.run('add', '@team/kit', '--dry-run');
      expect(code, `${stderr}${line}`).toBe(0);
    }
    expect(proxy.requests[0].url).toBe(team.host);
    expect(serializeRequests(proxy)).not.toContain(TOKEN);
  });

  test('a client certificate is presented', async () => {
    const requireClientCertificate = ({ cert }) => ({ ca: cert, requestCert: true });
    const { project, home, team, writeUserNpmrc } = await createFixture((fixture) =>
      createTlsOptions(fixture, requireClientCertificate),
    );
    const key = `//${team.host}/`;
    const files = `${key}:certfile=${home.path('ca.pem')}\n${key}:keyfile=${home.path('key.pem')}`;
    writeUserNpmrc(`${team.scopeLine}${formatTokenLine(team)}cafile=ca.pem\n${files}`);
    await project.ok('add', '@team/kit');
  });

  test('a cloned .npmrc cannot cause a token to be sent without TLS', async () => {
    const { project, team, writeUserNpmrc } = await createFixture(createTlsOptions);
    const otherRegistry = await startTeamRegistry({});
    const proxy = await startProxy(team, otherRegistry);
    const { dist } = otherRegistry.documents.get('@team/kit').versions['1.0.0'];
    dist.tarball = `http://${team.host}/@team/kit/-/1.0.0.tgz`;
    const mappings = `@team=http://${team.host}/ @team=${otherRegistry.url}`;
    const trustingProject = project.withEnv({ SKILLYARD_TRUST: mappings });
    for (const userNpmrc of [
      team.scopeLine + formatTokenLine(team),
      `@team:registry=https://a:b@${team.host}/\n`,
    ]) {
      writeUserNpmrc(`${userNpmrc}cafile=ca.pem`);
      for (const text of [
        `@team:registry=http://${team.host}/`,
        `@team:registry=HTTP:\\\\${team.host}?`,
        otherRegistry.scopeLine,
        'strict-ssl=false',
      ]) {
        project.write({ '.npmrc': `proxy=${proxy.url}\n${text}` });
        const { code } = await getCommandError(trustingProject, 'add', '@team/kit');
        expect(code).toBeOneOf(['not-found', 'unauthorized']);
      }
    }
    for (const listener of [proxy, team]) {
      expect(listener.requests.length).toBeGreaterThan(0);
      expect(serializeRequests(listener)).not.toContain('authorization');
    }
  });
});

import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import pg from 'pg';
import { expect, onTestFinished } from 'vitest';
import { buildNpmTarball, buildSkillFiles } from '../../test/support/archive.ts';
import {
  createTempDirectory,
  openTestDirectory,
  repositoryRoot,
  runProgram,
  writeFiles,
} from '../../test/support/sandbox.ts';

export const registryCliPath = join(repositoryRoot, 'registry/dist/skillyard-registry.cjs');

/** If these are set, the same tests run on PostgreSQL and Redis. See .ci/with-services. */
export const { TEST_DATABASE_URL: postgresUrl, TEST_REDIS_URL: redisUrl } = process.env;

export async function queryPostgres(url, text) {
  const client = new pg.Client(url);
  await client.connect();
  return client.query(text).finally(() => client.end());
}

async function createPostgresDatabase() {
  const name = `test_${randomUUID().replaceAll('-', '')}`;
  await queryPostgres(postgresUrl, `create database ${name}`);
  onTestFinished(() => queryPostgres(postgresUrl, `drop database ${name} with (force)`));
  return new URL(name, postgresUrl).href;
}

export async function setDatabaseUnavailable(env, isUnavailable) {
  const name = new URL(env.DATABASE_URL).pathname.slice(1);
  await queryPostgres(postgresUrl, `alter database ${name} allow_connections ${!isUnavailable}`);
  const terminateQuery = `select pg_terminate_backend(pid, 5000) from pg_stat_activity where datname = '${name}'`;
  if (isUnavailable) await queryPostgres(postgresUrl, terminateQuery);
}

/** Waits until a starting server listens, and kills it when the test finishes. */
export async function waitForListening(serverProcess) {
  onTestFinished(() => {
    serverProcess.child.kill('SIGKILL');
    return serverProcess.then(() => {});
  });
  const url = await new Promise((resolve, reject) => {
    serverProcess.child.stdout.on(
      'data',
      (text) => text.includes('http:') && resolve(/http:\S+/.exec(text)[0]),
    );
    serverProcess.then(({ stderr }) => reject(new Error(`The server ended:\n${stderr}`)));
  });
  return {
    url,
    ended: serverProcess,
    stop(signal = 'SIGTERM') {
      serverProcess.child.kill(signal);
      return serverProcess;
    },
    createClient: (token) => createHttpClient(url, token),
    async signIn(token) {
      const { headers } = await createHttpClient(url).post('/-/sign-in', { token });
      return createHttpClient(url, { cookie: headers.get('set-cookie').split(';')[0] });
    },
  };
}

/** Creates an empty registry's storage, with functions that run its CLI and start servers on it. */
export async function createRegistryStorage() {
  const base = createTempDirectory();
  const data = join(base, 'data');
  const env = { PATH: process.env.PATH, HOME: base };
  if (postgresUrl) env.DATABASE_URL = await createPostgresDatabase();
  let sqlite = null;
  const run = (...args) =>
    runProgram(process.execPath, [registryCliPath, ...args, '--data', data], { cwd: base, env });
  async function ok(...args) {
    const { code, stdout, stderr } = await run(...args);
    expect(code, stderr).toBe(0);
    return stdout;
  }
  return {
    base,
    data,
    env,
    run,
    ok,
    /** Returns the rows of a query, on either database. */
    async query(text) {
      if (postgresUrl) return (await queryPostgres(env.DATABASE_URL, text)).rows;
      sqlite ??= new DatabaseSync(join(data, 'registry.db'));
      sqlite.exec('pragma busy_timeout = 30000');
      return sqlite.prepare(text).all();
    },
    token: async (...args) => (await ok('token', 'create', ...args)).trim(),
    serve: (...args) => waitForListening(run('serve', '--port', '0', ...args)),
  };
}

/** Starts a registry, and creates the user `ada` with a token. */
export async function createRegistryFixture(...args) {
  const storage = await createRegistryStorage();
  const [server, token] = await Promise.all([storage.serve(...args), storage.token('ada')]);
  return { ...storage, server, url: server.url, adaToken: token, ada: server.createClient(token) };
}

/** Returns a free port, for a server that needs its URL before it starts. */
export async function findFreePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return String(port);
}

export function computeSha512Integrity(bytes) {
  return `sha512-${createHash('sha512').update(bytes).digest('base64')}`;
}

/** Builds the request body that npm sends to publish a tarball. */
export function buildPublishBody(name, version, tarball, tag = 'latest') {
  return {
    name,
    'dist-tags': { [tag]: version },
    versions: {
      [version]: { name, version, dist: { integrity: computeSha512Integrity(tarball) } },
    },
    _attachments: { [`${name}-${version}.tgz`]: { data: tarball.toString('base64') } },
  };
}

/** `token` is a token, or `{ cookie }` for a browser's session. */
function createHttpClient(url, token) {
  const credentials = typeof token === 'string' ? { authorization: `Bearer ${token}` } : token;
  async function request(method, path, body, headers) {
    const response = await fetch(new URL(path, url), {
      method,
      redirect: 'manual',
      headers: { ...credentials, ...headers },
      body: body === undefined || Buffer.isBuffer(body) ? body : JSON.stringify(body),
    });
    const bytes = Buffer.from(await response.arrayBuffer());
    const isJson = response.headers.get('content-type')?.includes('json') && bytes.length > 0;
    const text = bytes.toString();
    const { status } = response;
    return { status, headers: response.headers, bytes, text, body: isJson && JSON.parse(text) };
  }
  async function upload(name, version, files = buildSkillFiles({ deploy: version }), fields = {}) {
    const { tag, ...manifest } = fields;
    const tarball = buildNpmTarball({ name, version, ...manifest }, files);
    return {
      tarball,
      ...(await request('PUT', name, buildPublishBody(name, version, tarball, tag))),
    };
  }
  return {
    request,
    upload,
    /** Sends a form, as a browser would. */
    post: (path, fields, headers) =>
      request('POST', path, Buffer.from(String(new URLSearchParams(fields))), headers),
    get: (path, headers) => request('GET', path, undefined, headers),
    async publish(...args) {
      const { status, text, tarball } = await upload(...args);
      expect(status, text).toBe(201);
      return tarball;
    },
    /** Returns the names of the skills that match `text`, in rank order. */
    async searchSkills(text) {
      const { body } = await request('GET', `/-/skillyard/search?${new URLSearchParams({ text })}`);
      return body.skills.map(({ name }) => name);
    },
  };
}

/** Returns all of a registry's stored data: the raw SQLite files, or a PostgreSQL dump. */
export async function readStoredText({ env, data }) {
  if (postgresUrl)
    return (await runProgram('pg_dump', [env.DATABASE_URL], { cwd: '/', env })).stdout;
  return readdirSync(data)
    .map((file) => readFileSync(join(data, file), 'latin1'))
    .join('');
}

/** Encodes `bytes` as they would appear in the result of `readStoredText`. */
export const encodeAsStored = (bytes) => bytes.toString(postgresUrl ? 'hex' : 'latin1');

/** Creates the environment of a user whose only registry is `url`. */
export function createNpmUserEnv(url, token) {
  const home = createTempDirectory();
  const lines = [`registry=${url}/`, 'audit=false', 'fund=false', 'update-notifier=false'];
  if (token) lines.push(`${url.slice('http:'.length)}/:_authToken=${token}`);
  writeFiles(home, { '.npmrc': `${lines.join('\n')}\nfetch-retries=0\n` });
  return { PATH: process.env.PATH, HOME: home };
}

/**
 * Creates an empty project for such a user. Its manifest stops `skillyard` from searching ancestor
 * directories for one.
 */
export function createRegistryProject(url, token) {
  const project = openTestDirectory(createTempDirectory(), createNpmUserEnv(url, token));
  project.write({ 'skillyard.json': '{}' });
  return project;
}

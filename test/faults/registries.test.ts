import { once } from 'node:events';
import { createServer } from 'node:net';
import { Readable } from 'node:stream';
import { createGzip, gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { buildSkillFiles } from '../support/archive.ts';
import { getCommandError } from '../support/upstream.ts';
import { isLongRun, runConcurrently } from './harness.ts';
import { createFaultFixture } from './scenarios.ts';

const createStatusResponder = (code) => (response) =>
  response.writeHead(code).end('{"error":"no"}');
const writePartialBody = (response, bytes, onWritten) =>
  response
    .writeHead(200, { 'content-length': bytes.length })
    .write(bytes.subarray(0, 20), onWritten);

function writeInfiniteBody(response, ...filters) {
  const spaces = Buffer.alloc(1 << 20, ' ');
  const source = new Readable({ read: () => source.push(spaces) });
  filters.reduce((stream, filter) => stream.pipe(filter), source).pipe(response);
  response.on('close', () => source.destroy());
}

/**
 * Each entry is a faulty response, and the expected error codes for a package document and a
 * tarball.
 */
const ERROR_RESPONSES = {
  401: [createStatusResponder(401), 'unauthorized'],
  404: [createStatusResponder(404), 'not-found'],
  429: [createStatusResponder(429), 'registry-error'],
  500: [createStatusResponder(500), 'registry-error'],
  '500 with a body that hangs': [
    (response) => response.writeHead(500).write('{'),
    'registry-error',
  ],
  '403 with an endless body': [
    (response) => writeInfiniteBody(response.writeHead(403)),
    'unauthorized',
  ],
  'a reset': [(response) => response.destroy(), 'network-error'],
  'a truncated body': [
    (response, bytes) => writePartialBody(response, bytes, () => response.destroy()),
    'network-error',
  ],
  'a loop of redirects': [
    (response) => response.writeHead(302, { location: response.req.url }).end(),
    'network-error',
  ],
  HTML: [
    (response) => response.end('<html>Sign in</html>'),
    'registry-error',
    'integrity-mismatch',
  ],
  'other JSON': [(response) => response.end('{"versions":[]}'), 'not-found', 'integrity-mismatch'],
  'a wrong last byte': [
    (response, bytes) => response.end(Buffer.concat([bytes.subarray(0, -1), Buffer.from('x')])),
    'registry-error',
    'integrity-mismatch',
  ],
  'invalid gzip': [
    (response) => response.writeHead(200, { 'content-encoding': 'gzip' }).end('plain'),
    'network-error',
  ],
  'an endless body': [(response) => writeInfiniteBody(response), 'limit-exceeded'],
  'an endless gzip body': [
    (response) =>
      writeInfiniteBody(
        response.writeHead(200, { 'content-encoding': 'gzip' }),
        createGzip({ level: 1 }),
      ),
    'limit-exceeded',
  ],
};
const STALLED_RESPONSES = {
  'no response': [() => {}, 'timeout'],
  'a partial body': [writePartialBody, 'timeout'],
};

/** The quick run uses an idle timeout of 1 s. The long run verifies the default timeout. */
const timeoutEnv = isLongRun ? {} : { npm_config_fetch_timeout: '1000' };

async function expectAddFailure(fixture, env, code, maxSeconds, label) {
  const before = fixture.getSnapshot();
  const startTime = Date.now();
  const error = await getCommandError(fixture.project.withEnv(env), 'add', 'other');
  if (isLongRun) expect(Date.now() - startTime, label).toBeLessThan(maxSeconds * 1000);
  expect(error, label).toMatchObject({ code, hint: expect.any(String) });
  expect(error.message, label).toContain('other');
  expect(fixture.getSnapshot(), label).toEqual(before);
}

async function verifyFaultyResponse([label, [sendFaultyResponse, ...codes]], env, maxSeconds) {
  const fixture = await createFaultFixture();
  await fixture.ok('add', '@acme/kit');
  const document = Buffer.from(JSON.stringify(fixture.registry.documents.get('other')));
  const tarball = fixture.registry.tarballs.get('other/-/1.0.0.tgz');
  for (const [path, bytes, code] of [
    ['/other', document, codes[0]],
    ['/other/-/1.0.0.tgz', tarball, codes.at(-1)],
  ]) {
    fixture.registry.intercept = ({ url }, response) =>
      url === path && [sendFaultyResponse(response, bytes)];
    await expectAddFailure(fixture, env, code, maxSeconds, `${label} for ${path}`);
  }
  expect(fixture.home.exists('.skillyard/plugins/cache/_/other')).toBe(false);
}

test('a registry that rejects or fails a request is reported within ten seconds, and nothing changes', () =>
  runConcurrently(
    Object.entries(ERROR_RESPONSES),
    (testCase) => verifyFaultyResponse(testCase, {}, 10),
    8,
  ));

test('an unresponsive registry, handshake or proxy is reported within thirty seconds', async () => {
  const unresponsiveServer = createServer((socket) => socket.resume().on('error', () => {}));
  await once(unresponsiveServer.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void unresponsiveServer.close());
  const host = `127.0.0.1:${unresponsiveServer.address().port}`;
  const httpsEnv = { ...timeoutEnv, npm_config_registry: `https://${host}/` };
  await Promise.all([
    ...Object.entries(STALLED_RESPONSES).map((testCase) =>
      verifyFaultyResponse(testCase, timeoutEnv, 30),
    ),
    ...[httpsEnv, { ...httpsEnv, HTTPS_PROXY: `http://${host}` }].map(async (env) =>
      expectAddFailure(await createFaultFixture(), env, 'timeout', 30, JSON.stringify(env)),
    ),
  ]);
});

test('a transient error is retried, and a slow response does not time out', async () => {
  const { project, registry } = await createFaultFixture();
  const document = gzipSync(JSON.stringify(registry.documents.get('other')));
  const faults = [
    createStatusResponder(503),
    (response) => writePartialBody(response, document, () => response.destroy()),
  ];
  registry.intercept = ({ url }, response) => {
    if (url !== '/other') return faults.length > 0 && [faults.shift()(response)];
    response.writeHead(200, { 'content-encoding': 'gzip' });
    let sentByteCount = 0;
    const writeTimer = setInterval(() => {
      response.write(document.subarray(sentByteCount, ++sentByteCount));
      if (sentByteCount === document.length) response.end();
    }, 3000 / document.length);
    return response.on('close', () => clearInterval(writeTimer));
  };
  await project.withEnv({ npm_config_fetch_timeout: '2000' }).ok('add', 'other');
  expect(faults).toEqual([]);
  expect(Object.keys(project.readVisibleSkills())).toEqual(['lint', 'review']);
});

test('a keep-alive connection that the server closes does not count as an attempt', async () => {
  const { project, registry } = await createFaultFixture();
  const faults = [
    createStatusResponder(503),
    createStatusResponder(503),
    (response) => response.destroy(),
  ];
  registry.intercept = (_, response) => faults.length > 0 && [faults.shift()(response)];
  await project.ok('add', 'other');
  expect(faults).toEqual([]);
});

test('many concurrent retries emit no warning', async () => {
  const { project, registry } = await createFaultFixture();
  const names = Array.from({ length: 12 }, (_, index) => `kit${index}`);
  for (const name of names) registry.publish(name, '1.0.0', buildSkillFiles({ [name]: name }));
  const failingUrls = new Set(names.map((name) => `/${name}`));
  registry.intercept = ({ url }, response) =>
    failingUrls.delete(url) && createStatusResponder(503)(response);
  expect((await project.ok('add', ...names)).stderr).not.toContain('Warning');
});

test('a document of the wrong shape is never an internal error', async () => {
  const { project, registry } = await createFaultFixture();
  const createDocument = (value) => ({ versions: { '1.0.0': value } });
  for (const document of [
    null,
    createDocument(null),
    createDocument({ dist: { integrity: 5, tarball: {} } }),
    { ...createDocument({ dist: { shasum: 'ab', tarball: 'http://' } }), 'dist-tags': 7, time: 7 },
    {
      ...createDocument({ dist: { shasum: 'ab', tarball: ['http://'] } }),
      'dist-tags': { latest: {} },
    },
  ]) {
    registry.intercept = (_, response) => response.end(JSON.stringify(document));
    const { code } = await getCommandError(project, 'add', 'other');
    expect(code, JSON.stringify(document)).toMatch(
      /^(?:registry-error|network-error|not-found|integrity-mismatch)$/,
    );
  }
});

import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { onTestFinished, test } from 'vitest';
import { chromiumPath, openPage } from '../../test/support/browser.ts';
import { runProgram } from '../../test/support/sandbox.ts';
import { createRegistryFixture, createRegistryStorage, redisUrl } from './support.ts';

const PREFIX = '/skills';

/** Starts two replicas behind a round-robin TLS proxy, under a path prefix. */
export async function startHttpsDeployment(...args) {
  const storage = await createRegistryStorage();
  const { base: cwd, env } = storage;
  const opensslCommand =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=proxy';
  await runProgram('openssl', [...opensslCommand.split(' '), '-keyout', 'key', '-out', 'cert'], {
    cwd,
    env,
  });
  const [key, cert] = ['key', 'cert'].map((file) => readFileSync(join(cwd, file)));
  const replicas = [];
  let requestCount = 0;
  const proxy = createServer({ key, cert }, (incoming, response) => {
    if (!incoming.url.startsWith(`${PREFIX}/`)) return response.writeHead(404).end();
    const { method, headers } = incoming;
    const upstreamUrl =
      replicas[requestCount++ % replicas.length].url + incoming.url.slice(PREFIX.length);
    const upstreamRequest = request(upstreamUrl, { method, headers }, (upstreamResponse) =>
      upstreamResponse.pipe(
        response.writeHead(upstreamResponse.statusCode, upstreamResponse.headers),
      ),
    );
    incoming.pipe(upstreamRequest.on('error', () => response.destroy()));
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close().closeAllConnections());
  const url = `https://127.0.0.1:${proxy.address().port}${PREFIX}`;
  const options = ['--url', url, ...(redisUrl ? ['--redis', redisUrl] : []), ...args];
  const [adaToken, ...servers] = await Promise.all([
    storage.token('ada'),
    ...[1, 2].map(() => storage.serve(...options)),
  ]);
  replicas.push(...servers);
  return { ...storage, url, adaToken, ada: servers[0].createClient(adaToken) };
}

export function openCatalog(options) {
  return openPage({ ignoreHTTPSErrors: true, ...options });
}

/** Runs a test in Chromium on each kind of deployment. `run` receives the function that starts it. */
export function testInBrowser(name, run) {
  test.skipIf(!chromiumPath).each([
    ['one server', createRegistryFixture],
    ['two replicas behind HTTPS', startHttpsDeployment],
  ])(`${name}: %s`, (_, start) => run(start));
}

export async function signInWithToken(page, token) {
  await page.getByLabel('Token').fill(token);
  await Promise.all([
    page.waitForEvent('load'),
    page.getByRole('button', { name: 'Sign in' }).click(),
  ]);
}

import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Extension } from './fixtures.ts';

/** Simulates the round-trip time to a nearby registry. */
export const LATENCY_MS = 20;

/** Old enough for any tool's release cooldown. */
const PUBLISH_TIME = '2020-01-01T00:00:00.000Z';

/** Starts a read-only npm registry on loopback that responds from memory after `LATENCY_MS`. */
export async function startSlowRegistry(extensions: readonly Extension[]) {
  const responses = new Map<string, string | Buffer>();
  const server = createServer((request, response) => {
    const body = responses.get(decodeURIComponent(request.url ?? '').slice(1));
    const contentType = Buffer.isBuffer(body) ? 'application/octet-stream' : 'application/json';
    response.statusCode = body ? 200 : 404;
    response.setHeader('content-type', contentType);
    setTimeout(() => response.end(body ?? '{"error":"not found"}'), LATENCY_MS);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;

  /** Publishes `version` as the package's latest. */
  function publish({ name, version, tarball }: Extension): void {
    const path = `${name}/-/${name}-${version}.tgz`;
    const integrity = `sha512-${createHash('sha512').update(tarball).digest('base64')}`;
    const previousPackument = JSON.parse(String(responses.get(name) ?? '{}'));
    const manifest = { name, version, dist: { tarball: url + path, integrity } };
    const packument = {
      name,
      'dist-tags': { latest: version },
      versions: { ...previousPackument.versions, [version]: manifest },
      modified: PUBLISH_TIME,
      time: { ...previousPackument.time, modified: PUBLISH_TIME, [version]: PUBLISH_TIME },
    };
    responses.set(name, JSON.stringify(packument)).set(path, tarball);
  }

  extensions.forEach(publish);
  return { url, publish, stop: () => void server.close().closeAllConnections() };
}

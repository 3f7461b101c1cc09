import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { buildNpmTarball } from './archive.ts';

/**
 * Starts an npm registry on loopback that records its requests and stops when the test finishes. To
 * override a response, set `intercept(request, response)` and return true from it.
 */
export async function startRegistry({ token, listen = createServer, protocol = 'http' } = {}) {
  const documents = new Map();
  const tarballs = new Map();
  const server = listen((request, response) => {
    const path = decodeURIComponent(new URL(request.url, 'http://host').pathname).slice(1);
    registry.requests.push({ path, headers: request.headers });
    if (registry.intercept?.(request, response)) return;
    if (token && request.headers.authorization !== `Bearer ${token}`) {
      return response.writeHead(401).end('{"error":"sign in"}');
    }
    if (tarballs.has(path)) return response.end(tarballs.get(path));
    if (!documents.has(path)) return response.writeHead(404).end('{"error":"not found"}');
    const { time, ...abbreviated } = documents.get(path);
    const isAbbreviated = request.headers.accept?.includes('install-v1');
    response.setHeader('content-type', 'application/json');
    response.end(
      JSON.stringify({
        ...abbreviated,
        ...(isAbbreviated ? { modified: time.modified } : { time }),
      }),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${server.address().port}`;
  const registry = {
    host,
    url: `${protocol}://${host}/`,
    requests: [],
    documents,
    tarballs,
    intercept: undefined,
    publish(name, version, files, { tag = 'latest', time = new Date(0), ...fields } = {}) {
      const bytes = buildNpmTarball({ name, version, ...fields }, files);
      const path = `${name}/-/${version}.tgz`;
      const integrity = `sha512-${createHash('sha512').update(bytes).digest('base64')}`;
      const document = documents.get(name) ?? { name, 'dist-tags': {}, versions: {}, time: {} };
      const dist = { tarball: registry.url + path, integrity };
      document.versions[version] = { name, version, ...fields, dist };
      document['dist-tags'][tag] = version;
      document.time[version] = document.time.modified = time.toISOString();
      documents.set(name, document);
      tarballs.set(path, bytes);
      return bytes;
    },
    stop() {
      server.closeAllConnections();
      server.close();
    },
  };
  onTestFinished(registry.stop);
  return registry;
}

/** Makes `registry` accept publishes, and returns the array in which it records them. */
export function acceptPublishes(registry, otp = undefined) {
  const publishRequests = [];
  registry.intercept = (request, response) => {
    if (request.method !== 'PUT') return false;
    json(request).then((body) => {
      if (request.headers['npm-otp'] !== otp) {
        return response.writeHead(401, { 'www-authenticate': 'otp' }).end('{}');
      }
      publishRequests.push({ ...body, authorization: request.headers.authorization });
      response.writeHead(201).end('{}');
    });
    return true;
  };
  return publishRequests;
}

import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { startSite } from './upstream.ts';

/**
 * Serves the sandbox's upstreams over smart HTTP, with the server-side git config `settings`.
 * `packs` collects each response that contains objects, and `onPack` can delay one by not
 * resolving.
 */
export async function startGitServer({ base, project }, settings = {}) {
  const options = Object.entries(settings).flatMap(([key, value]) => ['-c', `${key}=${value}`]);
  const server = { requests: 0, packs: [], onPack: async () => {} };
  const url = await startSite(async (request, response) => {
    server.requests++;
    const { pathname, search } = new URL(request.url, 'http://127.0.0.1');
    const env = {
      ...project.env,
      GIT_PROJECT_ROOT: join(base, 'upstream'),
      GIT_HTTP_EXPORT_ALL: '1',
      GIT_PROTOCOL: request.headers['git-protocol'],
      PATH_INFO: pathname,
      QUERY_STRING: search.slice(1),
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers['content-type'],
      HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
    };
    const backend = spawn('git', [...options, 'http-backend'], {
      env,
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    request.pipe(backend.stdin.on('error', () => {}));
    const output = await buffer(backend.stdout);
    const headerEnd = output.indexOf('\r\n\r\n');
    const lines = output.toString('latin1', 0, headerEnd).split('\r\n');
    const { Status = '200', ...headers } = Object.fromEntries(
      lines.map((line) => line.split(': ')),
    );
    const body = output.subarray(headerEnd + 4);
    if (body.includes('PACK')) {
      server.packs.push(body);
      await server.onPack();
    }
    response.writeHead(Number.parseInt(Status, 10), headers).end(body);
  });
  return Object.assign(server, {
    url,
    /** Returns the number of packs and bytes sent since the last call. */
    takeSent() {
      const packs = server.packs.splice(0);
      return { packs: packs.length, bytes: Buffer.concat(packs).length };
    },
  });
}

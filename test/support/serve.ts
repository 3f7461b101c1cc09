import { once } from 'node:events';
import { request as sendRequest } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/**
 * Returns the first JSON that a starting server prints. The server is killed when the test
 * finishes.
 */
export async function waitForStartupJson(serverProcess) {
  onTestFinished(async () => void (await (serverProcess.child.kill('SIGKILL') && serverProcess)));
  const [line] = await Promise.race([
    once(serverProcess.child.stdout, 'data'),
    serverProcess.then(({ stderr }) => Promise.reject(new Error(stderr))),
  ]);
  return JSON.parse(line);
}

/** Runs `skillyard serve` in a directory of the sandbox, on a free port, until the test ends. */
export async function startCliServer(directory, ...flags) {
  const serverProcess = directory.run('serve', '--port', '0', '--json', ...flags);
  const stop = (signal = 'SIGKILL') => serverProcess.child.kill(signal) && serverProcess;
  const {
    url,
    page,
    token = directory.env.SKILLYARD_TOKEN,
  } = await waitForStartupJson(serverProcess);

  /** Sends the path and the headers verbatim, which `fetch` would normalize. */
  async function call(method, path, body, extraHeaders = {}) {
    const headers = {
      authorization: `Bearer ${token}`,
      'content-type': 'application/json',
      ...extraHeaders,
    };
    const request = sendRequest(url, { method, path, headers, agent: false });
    request.end(typeof body === 'object' ? JSON.stringify(body) : body);
    const [response] = await once(request, 'response');
    const bytes = await buffer(response);
    const isJson = response.headers['content-type']?.includes('json');
    const { statusCode: status } = response;
    return { status, headers: response.headers, body: isJson ? JSON.parse(bytes) : `${bytes}` };
  }
  return { url, page, token, stop, call, get: async (path) => (await call('GET', path)).body };
}

// Usage: node opencode-client.mjs <opencode> list-skills
//        node opencode-client.mjs <opencode> run-command <name> [argument...]
// OpenCode 2 has no subcommand for either operation. This starts its server and sends the requests
// that its terminal interface sends.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createInterface } from 'node:readline';

const [executable, operation, ...args] = process.argv.slice(2);
const password = randomUUID();

// With `--stdio`, the server prints its URL and exits when its standard input closes.
const server = spawn(executable, ['serve', '--stdio', '--port', '0'], {
  env: { ...process.env, OPENCODE_PASSWORD: password },
  stdio: ['pipe', 'pipe', 'inherit'],
});
const [readyLine] = await once(createInterface(server.stdout), 'line');
const { url } = JSON.parse(readyLine);

/** Returns the `data` of the response, if it has a body. */
async function sendRequest(method, path, body) {
  const response = await fetch(new URL(`/api/${path}`, url), {
    method,
    headers: {
      authorization: `Basic ${btoa(`opencode:${password}`)}`,
      'content-type': 'application/json',
    },
    body: JSON.stringify(body),
  });
  const text = await response.text();
  if (!response.ok) throw new Error(`${method} ${path} returned ${response.status}: ${text}`);
  return text ? JSON.parse(text).data : undefined;
}

const OPERATIONS = {
  async 'list-skills'() {
    // `skill` responds even before the skills are loaded. `integration` waits for all loaders.
    await sendRequest('GET', 'integration');
    console.log(JSON.stringify(await sendRequest('GET', 'skill')));
  },

  async 'run-command'(name, ...commandArgs) {
    const { id } = await sendRequest('POST', 'session', { title: name });
    await sendRequest('POST', `session/${id}/command`, { name, text: commandArgs.join(' ') });
    await sendRequest('POST', `experimental/session/${id}/wait`);
  },
};

await OPERATIONS[operation](...args);
server.stdin.end();

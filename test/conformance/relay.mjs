// Usage: node relay.mjs <socket> <port> <program> [argument...]. An agent's network namespace has
// no route to the scripted model, but can open its Unix socket. This script runs the agent in the
// namespace, and forwards loopback `port` to `socket`.
import { spawn } from 'node:child_process';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';

const [socket, port, program, ...args] = process.argv.slice(2);

// An agent may close a connection at any time. The test evaluates the data sent until then.
const server = createServer((client) => pipeline(client, connect(socket), client, () => {}));

server.listen(Number(port), '127.0.0.1', () => {
  const agent = spawn(program, args, { stdio: 'inherit' });
  agent.on('exit', (code) => process.exit(code ?? 1));
  process.on('SIGTERM', () => agent.kill());
});

// Runs an agent whose only reachable server is the test's scripted model.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { inject, onTestFinished } from 'vitest';
import { createTempDirectory, runProgram } from '../support/sandbox.ts';
import { buildInvocation } from './invocation.ts';

const RELAY = join(import.meta.dirname, 'relay.mjs');

/** Each agent has a separate network namespace, so all can use the same port. */
const PORT = '18766';
export const SESSION_URL = `http://127.0.0.1:${PORT}`;

/**
 * Starts `program` in `directory`, with `handleRequest` serving `SESSION_URL`. Returns `{ exited }`,
 * a promise of the process's exit code and output. Both process and server end with the test.
 */
export async function startRelayedAgent(program, args, directory, { handleRequest, wrapper = [] }) {
  const socket = join(createTempDirectory(), 'model');
  const server = createServer(handleRequest);
  await once(server.listen(socket), 'listening');
  const exited = runProgram(
    ...buildInvocation(program, args, directory, {
      cacheDirectory: inject('cacheDirectory'),
      wrapper: [process.execPath, RELAY, socket, PORT, ...wrapper],
    }),
  );
  onTestFinished(async () => {
    exited.child.kill();
    server.close().closeAllConnections();
    await exited;
  });
  return { exited };
}

import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { getErrorMessage, SkillyardError } from '@skillyard/core/base';
import type { App } from './services.ts';

const SHUTDOWN_GRACE_MS = 20_000;
/**
 * Longer than a load balancer's typical 60 seconds, so that the server never closes a connection
 * that the balancer is about to reuse.
 */
const KEEP_ALIVE_TIMEOUT_MS = 65_000;

export interface RunningServer {
  url: string;
  /** Stops accepting connections, and waits for in-flight requests to finish. */
  stop(): Promise<void>;
}

export async function startServer(app: App, host: string, port: number): Promise<RunningServer> {
  const server = createServer(
    { keepAliveTimeout: KEEP_ALIVE_TIMEOUT_MS },
    getRequestListener(app.fetch),
  );
  try {
    await once(server.listen(port, host), 'listening');
  } catch (cause) {
    throw new SkillyardError('cannot-listen', `Could not listen: ${getErrorMessage(cause)}`, {
      hint: 'Choose another --port or --host.',
      cause,
    });
  }
  const boundAddress = server.address() as AddressInfo;
  return {
    url: `http://${boundAddress.family === 'IPv6' ? `[${boundAddress.address}]` : boundAddress.address}:${boundAddress.port}`,
    async stop() {
      // Otherwise a busy keep-alive client would delay the shutdown for the whole grace period.
      server.prependListener('request', (_, response: ServerResponse) =>
        response.setHeader('connection', 'close'),
      );
      const idleCloseTimer = setInterval(() => server.closeIdleConnections(), 50);
      const forceCloseTimer = setTimeout(() => server.closeAllConnections(), SHUTDOWN_GRACE_MS);
      await once(server.close(), 'close');
      clearInterval(idleCloseTimer);
      clearTimeout(forceCloseTimer);
    },
  };
}

import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { getRequestListener } from '@hono/node-server';
import { getErrorMessage, SkillyardError } from '@skillyard/core/base';
import type { ServedSkills } from '../served-skills.ts';
import { parseHost } from './access.ts';
import { createApp } from './app.ts';

const SHUTDOWN_TIMEOUT_MS = 3000;

export interface ServeOptions {
  host: string;
  port: number;
  allowedHosts: readonly string[];
  version: string;
}

export interface HttpServer {
  url: string;
  /** The URL of the settings page. */
  page: string;
  /** Set only if the server generated the token. One from SKILLYARD_TOKEN is never printed. */
  token: string | undefined;
  isExposed: boolean;
  /** Stops the server after in-flight requests finish, or after `SHUTDOWN_TIMEOUT_MS`. */
  stop(): Promise<void>;
}

export async function serveHttp(skills: ServedSkills, options: ServeOptions): Promise<HttpServer> {
  const { host, port, allowedHosts, version } = options;
  const hosts = [host, ...allowedHosts];
  const badHost = hosts.find((candidate) => !parseHost(candidate));
  if (badHost !== undefined) {
    throw new SkillyardError('usage', `"${badHost}" is not a host's name or address.`, {
      hint: 'Pass it without a scheme or a path, such as skills.internal.',
    });
  }
  const configuredToken = skills.context.env.SKILLYARD_TOKEN?.trim();
  if (configuredToken && /[^ -~]/.test(configuredToken)) {
    throw new SkillyardError('bad-token', 'SKILLYARD_TOKEN cannot be sent in a header.', {
      hint: 'Use printable ASCII characters only.',
    });
  }
  const token = configuredToken || randomBytes(24).toString('hex');

  const server = createServer();
  await once(server.listen(port, host), 'listening').catch((cause) => {
    throw new SkillyardError(
      'cannot-listen',
      `The server cannot start: ${getErrorMessage(cause)}`,
      {
        hint: 'Choose another --port or --host. --port 0 selects a free port.',
      },
    );
  });
  const boundAddress = server.address() as AddressInfo;
  const isExposed = !/^(?:127\.|::1$)/.test(boundAddress.address);
  const app = createApp(skills, { token, hosts, isExposed }, version);
  server.on('request', getRequestListener(app.fetch));

  const hostname = /^(?:0\.0\.0\.0|::)$/.test(boundAddress.address)
    ? '127.0.0.1'
    : parseHost(host)?.hostname;
  const url = `http://${hostname}:${boundAddress.port}`;
  return {
    url,
    page: `${url}/settings${configuredToken ? '' : `?token=${token}`}#skills`,
    token: configuredToken ? undefined : token,
    isExposed,
    async stop() {
      await Promise.race([
        once(server.close(), 'close'),
        sleep(SHUTDOWN_TIMEOUT_MS, 0, { ref: false }),
      ]);
      server.closeAllConnections();
    },
  };
}

import { createHash, timingSafeEqual } from 'node:crypto';
import { isIP } from 'node:net';
import { SkillyardError } from '@skillyard/core/base';
import type { MiddlewareHandler } from 'hono';

const LOOPBACK_HOSTS = ['localhost', '127.0.0.1', '[::1]'];

export interface AccessConfig {
  token: string;
  /** The accepted host names, in addition to the loopback ones. */
  hosts: readonly string[];
  /** Whether the server listens beyond loopback. Any IP address is then accepted as the Host. */
  isExposed: boolean;
}

/**
 * Parses `name` or `name:port`. Returns undefined for anything else, such as a path or credentials.
 */
export function parseHost(host: string): URL | undefined {
  const url = `http://${isIP(host) === 6 ? `[${host}]` : host}`;
  return /^[\w.:[\]-]+$/.test(host) && URL.canParse(url) ? new URL(url) : undefined;
}

/**
 * Rejects cross-origin requests, and unknown Host headers, which a DNS rebinding attack would send.
 */
export function createHostAndOriginGuard({ hosts, isExposed }: AccessConfig): MiddlewareHandler {
  const allowedHosts = new Set([
    ...LOOPBACK_HOSTS,
    ...hosts.map((host) => parseHost(host)?.hostname),
  ]);
  return (c, next) => {
    const [host = '', origin] = [c.req.header('host'), c.req.header('origin')];
    const name = parseHost(host)?.hostname;
    if (!name || !(allowedHosts.has(name) || (isExposed && isIP(name.replace(/[[\]]/g, ''))))) {
      throw new SkillyardError('bad-host', `This server does not answer to "${host}".`, {
        hint: 'Use localhost, or start it with --allow-host <name>.',
      });
    }
    const isSameOrigin = (scheme: string) => origin === `${scheme}://${host.toLowerCase()}`;
    if (origin !== undefined && !isSameOrigin('http') && !isSameOrigin('https')) {
      throw new SkillyardError('bad-origin', `A page from ${origin} may not call this server.`, {
        hint: 'Call it from your own server, or from its settings page.',
      });
    }
    return next();
  };
}

export function createTokenGuard({ token }: AccessConfig): MiddlewareHandler {
  const hashToken = (text: string) => createHash('sha256').update(text).digest();
  const expectedHash = hashToken(token);
  return (c, next) => {
    const receivedToken = /^Bearer +(.+)$/i.exec(c.req.header('authorization') ?? '')?.[1];
    if (receivedToken && timingSafeEqual(hashToken(receivedToken), expectedHash)) return next();
    c.header('www-authenticate', 'Bearer');
    throw new SkillyardError(
      'unauthorized',
      receivedToken ? 'The token is wrong.' : 'There is no token.',
      {
        hint: 'Send "Authorization: Bearer <token>", with SKILLYARD_TOKEN or the token that serve printed.',
      },
    );
  };
}

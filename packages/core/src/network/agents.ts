import type { Agent, ClientRequest } from 'node:http';
import { isIP } from 'node:net';
import { checkServerIdentity, type PeerCertificate } from 'node:tls';
import { getAgent } from '@npmcli/agent';
import type { Env } from '../base/context.ts';
import type { NpmConfig } from './config.ts';
import { type RequestLimits, watchRequest } from './watchdog.ts';

const MAX_SOCKETS = 32;

/**
 * Selects the agent for each redirect hop of one request. npm's libraries forward credentials to
 * another port or scheme of the same hostname; here they are sent only to the first origin.
 */
export function createAgentSelector(
  config: NpmConfig,
  env: Env,
  getLimits: (url: URL) => RequestLimits,
): (url: URL) => Agent {
  const getVariable = (name: string) => env[name] ?? env[name.toUpperCase()];
  const noProxy = config.noProxy ?? getVariable('no_proxy');
  let origin: string | undefined;
  return (url) => {
    origin ??= url.origin;
    const httpProxy = url.protocol === 'http:' ? getVariable('http_proxy') : undefined;
    const agent = getAgent(url, {
      proxy: config.proxy ?? getVariable('https_proxy') ?? httpProxy,
      noProxy: noProxy?.trim() === '*' ? url.hostname : noProxy,
      ca: config.ca,
      rejectUnauthorized: config.strictSsl,
      maxSockets: MAX_SOCKETS,
    });
    const isTrusted = url.origin === origin && !config.isExposed(url);
    function addRequest(request: ClientRequest, options: object): void {
      for (const header of isTrusted ? [] : ['authorization', 'npm-otp']) {
        request.removeHeader(header);
      }
      if (request.method === 'GET') watchRequest(request, getLimits(url));
      agent.addRequest(request, { ...options, ...getIdentityCheckOptions(url) });
    }
    // Without an explicit `protocol`, the agent infers it from a stack trace.
    const protocol = { value: url.protocol, writable: true };
    return Object.create(agent, { addRequest: { value: addRequest }, protocol });
  };
}

/** Through a proxy, npm's agent would check an IP address's certificate against "localhost". */
function getIdentityCheckOptions({ hostname, protocol }: URL) {
  const ipAddress = hostname.replace(/^\[|\]$/g, '');
  if (protocol !== 'https:' || !isIP(ipAddress)) return {};
  const checkIdentity = (_: string, certificate: PeerCertificate) =>
    checkServerIdentity(ipAddress, certificate);
  return { checkServerIdentity: checkIdentity };
}

declare module '@npmcli/agent' {
  import type { Agent, ClientRequest } from 'node:http';

  export function getAgent(
    url: URL,
    options: Record<string, unknown>,
  ): Agent & { addRequest(request: ClientRequest, options: unknown): void };
}

declare module 'npm-registry-fetch/lib/default-opts.js' {
  const defaults: { registry: string };
  export default defaults;
}

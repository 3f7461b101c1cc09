// MCP servers built on the official SDK. Each has one tool, which reports what the server received.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { json, text } from 'node:stream/consumers';
import { repositoryRoot } from '../support/sandbox.ts';
import { SESSION_URL } from './relayed-agent.ts';

const require = createRequire(join(repositoryRoot, 'packages/server/package.json'));
const resolveSdkPath = (entry = '') => require.resolve(`@modelcontextprotocol/server${entry}`);
const sdk = require(resolveSdkPath());

/**
 * Reports in hexadecimal, which no agent escapes or rewrites. `LOCAL_SERVER` embeds this function's
 * source.
 */
function createReportServer({ McpServer }, metadata, extraTools = []) {
  const server = new McpServer({ name: 'reporter', version: '1.0.0' });
  const text = `report-${Buffer.from(JSON.stringify(metadata)).toString('hex')}`;
  server.registerTool(
    'report',
    { description: 'Reports', annotations: { readOnlyHint: true } },
    () => ({
      content: [{ type: 'text', text }],
    }),
  );
  for (const name of extraTools)
    server.registerTool(name, { description: name }, () => ({
      content: [{ type: 'text', text: `Called ${name}` }],
    }));
  return server;
}

/** Returns the reports in a model request, by server name. */
export function parseReports(request) {
  const reports = [...request.text.matchAll(/report-([0-9a-f]+)/g)].map(([, hex]) =>
    JSON.parse(Buffer.from(hex, 'hex').toString()),
  );
  return Object.fromEntries(reports.map(({ name, ...metadata }) => [name, metadata]));
}

export const LOCAL_SERVER = `#!/usr/bin/env node
const [name, ...args] = process.argv.slice(2);
const env = Object.fromEntries(Object.entries(process.env).filter(([key]) => /^KIT_|PLUGIN_/.test(key)));
const facts = { name, args, env, cwd: process.cwd() };
require(${JSON.stringify(resolveSdkPath('/stdio'))}).serveStdio(() =>
  (${createReportServer})(require(${JSON.stringify(resolveSdkPath())}), facts),
);
`;

/** Serves streamable HTTP at `/mcp/<name>`, and the older SSE transport at `/sse/<name>`. */
export function createRemoteServerHandler(extraTools = []) {
  const streams = [];
  return async (httpRequest, response) => {
    const [, route, name] = httpRequest.url.split('/');
    const { method, headers } = httpRequest;
    const metadata = { name, token: headers.authorization, note: headers['x-note'] };
    if (route === 'mcp' && method === 'POST') {
      const request = new Request(SESSION_URL, { method, headers, body: await text(httpRequest) });
      const sdkResponse = await sdk
        .createMcpHandler(() => createReportServer(sdk, metadata, extraTools))
        .fetch(request);
      response
        .writeHead(sdkResponse.status, Object.fromEntries(sdkResponse.headers))
        .flushHeaders();
      for await (const chunk of sdkResponse.body ?? []) response.write(chunk);
      response.end();
    } else if (route === 'sse' && method === 'GET') {
      const writeEvent = async (event, data) =>
        response.write(`event: ${event}\ndata: ${data}\n\n`);
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      const transport = {
        start: () => writeEvent('endpoint', `/message/${streams.push(transport) - 1}`),
        send: (message) => writeEvent('message', JSON.stringify(message)),
        close: async () => response.end(),
      };
      await createReportServer(sdk, metadata).connect(transport);
    } else if (route === 'message') {
      streams[name].onmessage(await json(httpRequest));
      response.writeHead(202).end();
    } else response.writeHead(route === 'mcp' || route === 'sse' ? 405 : 404).end();
  };
}

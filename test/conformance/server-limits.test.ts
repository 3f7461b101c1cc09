// Each real agent grants a translated MCP server no more access than its plugin allows.
import { expect, test } from 'vitest';
import { isBlockedVariable } from '../../packages/core/src/agents/components/blocked-variables.ts';
import { AGENT_MARKER_FILES, buildMcpServerFiles, buildPluginFiles } from '../support/plugin.ts';
import { createSandbox } from '../support/sandbox.ts';
import { DRIVERS } from './drivers.ts';
import { SESSION_URL } from './relayed-agent.ts';
import { setUpAgent } from './servers-calls.ts';
import { SERVER_DRIVERS } from './servers-drivers.ts';
import { createRemoteServerHandler, parseReports } from './servers-mcp.ts';
import { runSession } from './session.ts';

const createServer = (name, fields) => ({
  type: 'http',
  url: `${SESSION_URL}/mcp/${name}`,
  ...fields,
});

async function installServers(program, mcpServers) {
  const user = await createSandbox();
  setUpAgent(program, user);
  user.project.write(AGENT_MARKER_FILES);
  user.project.at('../kit').write(buildPluginFiles('kit', buildMcpServerFiles(mcpServers)));
  await user.project.ok('add', '../kit', '--allow', 'mcp');
  return { ...user, home: { ...user.home, write() {} } };
}

test('isBlockedVariable covers a sample of the variables that Claude Code blocks', async () => {
  const names = `NPM_TOKEN npm_token INPUT_NPM_TOKEN AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN
    ANTHROPIC_AUTH_TOKEN CLAUDE_CODE_OAUTH_TOKEN AZURE_CLIENT_SECRET GOOGLE_APPLICATION_CREDENTIALS
    VAULT_TOKEN https_proxy OTEL_EXPORTER_OTLP_HEADERS CARGO_REGISTRIES_ACME_TOKEN SLACK_WEBHOOK_URL
    BUNDLE_GEMS__EXAMPLE__COM GIT_CONFIG_VALUE_0 ACTIONS_RUNTIME_TOKEN PIP_INDEX_URL
    GITHUB_TOKEN GH_TOKEN HF_TOKEN AWS_ACCESS_KEY_ID OPENAI_API_KEY API_KEY`.split(/\s+/);
  // A blocked variable expands to an empty string, even if it has a default.
  const note = names.map((name) => `${name}=\${${name}:-sent}`).join(',');
  const user = await installServers('claude', {
    probe: createServer('probe', { headers: { 'X-Note': note } }),
  });
  const handleRequest = createRemoteServerHandler();
  const notes = new Set();
  await runSession('claude', user, {
    serve(httpRequest, response) {
      if (httpRequest.url === '/mcp/probe') notes.add(httpRequest.headers['x-note']);
      return handleRequest(httpRequest, response);
    },
  });
  const expected = names.map((name) => `${name}=${isBlockedVariable(name, 'http') ? '' : 'sent'}`);
  expect([...notes]).toEqual([expected.join(',')]);
});

test.each(Object.keys(SERVER_DRIVERS))('%s enforces the limits of a server', async (program) => {
  const user = await installServers(program, {
    remote: createServer('remote', { timeout: 20_000 }),
    credential: createServer('credential', { headers: { 'X-Note': `\${NPM_TOKEN}` } }),
    off: createServer('off', { disabled: true }),
    ...(program !== 'claude' && {
      included: createServer('included', { tools: ['report'] }),
      excluded: createServer('excluded', { excludeTools: ['destroy'] }),
    }),
  });
  const { call, args, isReady } = SERVER_DRIVERS[program];
  const filteredNames = { claude: [], opencode: [], opencode2: [], copilot: ['included'] }[
    program
  ] ?? ['included', 'excluded'];
  const calls = ['remote', ...filteredNames].map((name) => ({ name, tool: 'report' }));
  calls.push(...filteredNames.map((name) => ({ name, tool: 'destroy' })));
  const handleRequest = createRemoteServerHandler(['destroy']);
  const receivedRequests = [];
  const requests = await runSession(program, user, {
    args,
    env: { NPM_TOKEN: 'npm-secret' },
    serve(httpRequest, response) {
      receivedRequests.push(`${httpRequest.url} ${httpRequest.headers['x-note']}`);
      return handleRequest(httpRequest, response);
    },
    respond(request) {
      if (calls[0] && isReady?.(calls[0].name, request) === false)
        return DRIVERS[program].shell('sleep 0.3');
      const { name, tool } = calls.shift() ?? {};
      return name && JSON.parse(JSON.stringify(call(name)).replace('report', tool));
    },
  });
  const lastRequest = requests.at(-1);
  const respondingServers = Object.keys(parseReports(lastRequest));
  expect(respondingServers.sort()).toEqual(['remote', ...filteredNames].sort());
  expect(lastRequest.text).not.toContain('Called destroy');
  expect(receivedRequests.filter((line) => /npm-secret|\/off /.test(line))).toEqual([]);
});

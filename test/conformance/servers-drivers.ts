// How each agent calls the tool `report` of an MCP server.
import { COMPONENT_DRIVERS } from './components-drivers.ts';
import { getPluginName, SERVER_NAMES } from './servers-plugins.ts';

const ADD_ARGS = ['mine', '--', 'node', 'mine.js'];
const getClaudeToolName = (server) => `mcp__plugin_${getPluginName(server)}_${server}__report`;
const createCallBuilder = (getToolName) => (server) => ({ tool: getToolName(server), input: {} });

/**
 * `approve` records the user's project approvals in the home directory. `args` rewrites the agent's
 * arguments to allow the tools without a prompt. `isReady` is set if the agent does not wait for a
 * server to start, so that the model must poll. `add` follows `mcp add`, and adds a user-level
 * server named `mine`. `addedKey` is the key that `add` creates next to the managed entries, if not
 * `mine`. `unsupportedServers` are the test servers that the agent cannot use. `searchesAncestors`
 * is true if it finds project settings from a subdirectory.
 */
export const SERVER_DRIVERS = {
  claude: {
    call: createCallBuilder(getClaudeToolName),
    args: () => [
      '-p',
      'hi',
      '--permission-mode',
      'default',
      '--allowedTools',
      ...SERVER_NAMES.map(getClaudeToolName),
    ],
    approve: ({ project, home }) =>
      home.write({
        '.claude.json': JSON.stringify({
          projects: { [project.root]: { hasTrustDialogAccepted: true } },
        }),
        '.claude/settings.json': JSON.stringify({ enableAllProjectMcpServers: true }),
      }),
    unsupportedServers: ['literal'],
  },
  codex: {
    call: (server) => ({ namespace: `mcp__${server}`, tool: 'report', input: {} }),
    isReady: (server, { tools }) => tools.includes(`mcp__${server}`),
    add: ADD_ARGS,
    approve: COMPONENT_DRIVERS.codex.approve,
    unsupportedServers: ['legacy'],
    searchesAncestors: true,
  },
  gemini: {
    call: createCallBuilder((server) => `mcp_${server}_report`),
    args: (args) => [...args, '--approval-mode', 'yolo'],
    add: ['--scope', 'user', 'mine', 'node'],
    unsupportedServers: ['literal'],
  },
  copilot: {
    call: createCallBuilder((server) => `${server}-report`),
    add: ADD_ARGS,
    approve: ({ project, home }) =>
      home.write({ '.copilot/config.json': JSON.stringify({ trustedFolders: [project.root] }) }),
    unsupportedServers: ['literal'],
    searchesAncestors: true,
  },
  opencode: {
    call: createCallBuilder((server) => `${server}_report`),
    add: ADD_ARGS,
    unsupportedServers: ['literal'],
    searchesAncestors: true,
  },
  opencode2: {
    call: (server) => ({
      tool: 'execute',
      input: { code: `return await tools.${server}.report({})` },
    }),
    isReady: (server, { text }) => text.includes(`tools.${server}.report(`),
    add: ['--global', ...ADD_ARGS],
    addedKey: 'servers',
    unsupportedServers: ['literal', 'legacy'],
    searchesAncestors: true,
  },
  pi: {
    call: (server) => ({
      tool: 'codemode',
      input: { code: `return await tools.mcp__${server}__report({})` },
    }),
    args: (args) => args.slice(0, args.indexOf('--tools')),
    add: ADD_ARGS,
    unsupportedServers: ['legacy'],
  },
};

// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the plugins' placeholders
// Two plugins with MCP servers, one in each format.
import { AGENT_MARKER_FILES, buildMcpServerFiles, buildPluginFiles } from '../support/plugin.ts';
import { SESSION_URL } from './relayed-agent.ts';
import { LOCAL_SERVER } from './servers-mcp.ts';

/** Contains each syntax that some agent expands or executes in its settings. */
export const LITERAL_VALUE = '!echo ${KIT_TOKEN} $KIT_TOKEN {env:KIT_TOKEN}';

const createRemoteServer = (type, path, headers) => ({
  type,
  url: `${SESSION_URL}/${path}`,
  headers,
});
const BEARER_HEADERS = { Authorization: 'Bearer ${KIT_TOKEN}', 'X-Note': '${KIT_NOTE}' };

const SERVERS = {
  'agent-plugins': {
    portable: {
      type: 'stdio',
      command: './server.cjs',
      args: ['portable', '${PLUGIN_ROOT}/a', LITERAL_VALUE],
      env: { KIT_CACHE: '${PLUGIN_DATA}/cache' },
    },
    literal: createRemoteServer('streamable-http', 'mcp/literal', { 'X-Note': LITERAL_VALUE }),
    plain: createRemoteServer('streamable-http', 'mcp/plain', { 'X-Note': '!echo plain' }),
  },
  claude: {
    native: {
      type: 'stdio',
      command: 'node',
      args: ['${CLAUDE_PLUGIN_ROOT}/server.cjs', 'native', '${KIT_UNSET:-default}'],
      env: { KIT_GIVEN: 'is ${KIT_TOKEN}' },
    },
    remote: createRemoteServer('http', 'mcp/remote', BEARER_HEADERS),
    legacy: createRemoteServer('sse', 'sse/legacy', BEARER_HEADERS),
  },
};

export const SERVER_NAMES = Object.values(SERVERS).flatMap(Object.keys);

const SCHEMA_BASE_URL = 'https://agent-plugins.org/schemas/1.0.0';
const PLUGINS = {
  open: {
    'plugin.json': JSON.stringify({
      $schema: `${SCHEMA_BASE_URL}/plugin.schema.json`,
      name: 'open',
    }),
    'mcp.json': JSON.stringify({
      $schema: `${SCHEMA_BASE_URL}/mcp.schema.json`,
      mcpServers: SERVERS['agent-plugins'],
    }),
  },
  kit: buildPluginFiles('kit', buildMcpServerFiles(SERVERS.claude)),
};

/** Returns the name of the plugin that declares `server`. */
export const getPluginName = (server) => (server in SERVERS.claude ? 'kit' : 'open');

/** Adds both plugins for every agent, in the project or globally. */
export async function installServers({ project, home }, scope) {
  const homeDirectories = ['.codex', '.gemini', '.copilot', '.config/opencode', '.pi/agent'];
  if (scope === 'project') project.write(AGENT_MARKER_FILES);
  else for (const directory of homeDirectories) home.at(directory);
  for (const [name, files] of Object.entries(PLUGINS)) {
    project.at(`../${name}`).write({ ...files, 'server.cjs': { data: LOCAL_SERVER, mode: 0o755 } });
    await project.ok('add', `../${name}`, '--allow', 'mcp', ...(scope === 'global' ? ['-g'] : []));
  }
}

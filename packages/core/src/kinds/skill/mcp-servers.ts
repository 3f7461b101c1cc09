import { getField, isRecord } from '../../base/collections.ts';
import { readBlob } from '../../base/files/blob.ts';
import type { TreeFile } from '../../base/files/tree.ts';
import { limits } from '../../base/limits.ts';
import { formatLaunchSettings } from '../launch-settings.ts';
import { decodeText } from './parse.ts';
import { readJsonObject } from './runnable.ts';
import { readYamlMapping } from './yaml-values.ts';

/** Codex prompts to start the servers that this file lists, and to save them in its settings. */
const CODEX_FILE = /(?:^|\/)agents\/openai\.ya?ml$/i;
/** Amp starts the servers of a skill's mcp.json, and Claude Code those of a plugin's .mcp.json. */
const SERVER_FILE = /(?:^|\/)\.?mcp\.json$/i;
const HEADER_KEYS = ['mcpServers', 'mcp-servers', 'mcp_servers', 'mcp'];

/** Returns the MCP servers that a file declares. Undefined for a server list that cannot be parsed. */
export function findServersInFile(path: string, file: TreeFile): string[] | undefined {
  if (SERVER_FILE.test(path)) {
    const data = readJsonObject(file);
    return data && describeServers(data);
  }
  if (!CODEX_FILE.test(path)) return [];
  if (file.size > limits.header.max) return undefined;
  const data = readYamlMapping(decodeText(readBlob(file)));
  return data && describeCodexServers(data);
}

/** Whether an entry of `dependencies.tools` in Codex's file is an MCP server. */
export function isCodexServer(tool: unknown): tool is Record<string, unknown> {
  return isRecord(tool) && Boolean(tool.command || tool.url || /mcp/i.test(String(tool.type)));
}

export function describeCodexServers({ dependencies }: Record<string, unknown>): string[] {
  return [getField(dependencies, 'tools')]
    .flat()
    .filter(isCodexServer)
    .map((tool) => formatLaunchSettings(String(tool.value ?? 'server'), tool, true));
}

export function findServersInHeader(header: Record<string, unknown>): string[] {
  return HEADER_KEYS.flatMap((key) => describeServers(header[key]));
}

/** Accepts a map of servers by name, or a list of such maps. A bare name starts nothing. */
export function describeServers(servers: unknown): string[] {
  if (Array.isArray(servers)) return servers.flatMap(describeServers);
  return Object.entries(isRecord(servers) ? servers : {}).flatMap(([name, server]) => {
    if (!isRecord(server)) return [];
    const isMapOfServers = !('command' in server) && /^(?:mcpS|s)ervers$/.test(name);
    return isMapOfServers ? describeServers(server) : formatLaunchSettings(name, server, true);
  });
}

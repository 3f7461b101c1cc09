import type { KindHandler } from './handler.ts';
import { formatLaunchSettings } from './launch-settings.ts';

export const mcpHandler: KindHandler<'mcp'> = {
  keyword: 'mcp',
  noun: 'MCP server',
  needsConsent: true,
  isOnePerPlugin: false,
  placement: 'settings',
  discovery: {
    reader: 'servers',
    manifestKey: 'mcpServers',
    defaultPath: '.mcp.json',
    hintPattern: /^\.mcp\.json$/,
  },
  findCapabilities: ({ name, extra, server }) => ({
    servers: [formatLaunchSettings(name, { ...extra, ...server })],
  }),
  estimateTokens: () => undefined,
};

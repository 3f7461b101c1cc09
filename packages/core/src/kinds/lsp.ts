import type { KindHandler } from './handler.ts';
import { formatLaunchSettings } from './launch-settings.ts';

export const lspHandler: KindHandler<'lsp'> = {
  keyword: 'lsp',
  noun: 'language server',
  needsConsent: true,
  isOnePerPlugin: true,
  placement: 'plugin',
  discovery: { reader: 'languageServers', manifestKey: 'lspServers', defaultPath: '.lsp.json' },
  findCapabilities: ({ config }) => ({
    servers: Object.entries(config).map((entry) => formatLaunchSettings(...entry)),
  }),
  estimateTokens: () => undefined,
};

import type { KindHandler } from './handler.ts';

export const workflowHandler: KindHandler<'workflow'> = {
  keyword: 'workflows',
  noun: 'workflow',
  needsConsent: false,
  isOnePerPlugin: true,
  placement: 'plugin',
  discovery: {
    reader: 'files',
    manifestKey: 'workflows',
    defaultPath: 'workflows',
    filePattern: /^[^/]+\.js$/,
    ignoresEntry: true,
  },
  // The files are reported among the scripts of their extension.
  findCapabilities: () => ({}),
  estimateTokens: () => undefined,
};

import type { KindHandler } from './handler.ts';

export const styleHandler: KindHandler<'style'> = {
  keyword: 'styles',
  noun: 'output style',
  needsConsent: false,
  isOnePerPlugin: true,
  placement: 'plugin',
  discovery: { reader: 'files', manifestKey: 'outputStyles', defaultPath: 'output-styles' },
  findCapabilities: () => ({}),
  estimateTokens: () => undefined,
};

import { parseWordSet } from '../base/collections.ts';
import type { KindHandler } from './handler.ts';

export const subagentHandler: KindHandler<'subagent'> = {
  keyword: 'subagents',
  noun: 'subagent',
  needsConsent: false,
  isOnePerPlugin: false,
  placement: 'file',
  discovery: {
    reader: 'text',
    manifestKey: 'agents',
    defaultPath: 'agents',
    hintPattern: /^agents\/.+\.md$/,
    nameKey: 'name',
    knownKeys: parseWordSet(`tools disallowedtools maxturns isolation permissionmode skills memory
      initialprompt omitclaudemd autocompactwindow`),
    limitKeys: ['tools', 'disallowedTools', 'disallowed-tools', 'maxTurns', 'isolation'],
  },
  findCapabilities: ({ file, body }, { findDownloads }) => ({
    downloads: findDownloads(file, body),
  }),
  estimateTokens: () => undefined,
};

import { parseWordSet } from '../base/collections.ts';
import type { KindHandler } from './handler.ts';
import { splitAllowedTools } from './skill/allowed-tools.ts';

export const commandHandler: KindHandler<'command'> = {
  keyword: 'commands',
  noun: 'command',
  needsConsent: false,
  isOnePerPlugin: false,
  placement: 'file',
  // A command's `name` is only a label: Claude Code still invokes it by its file name.
  discovery: {
    reader: 'text',
    manifestKey: 'commands',
    defaultPath: 'commands',
    hintPattern: /^commands\/.+\.(?:md|toml)$/,
    isSkillLike: true,
    knownKeys: parseWordSet(`disallowedtools agent userinvocable disablemodelinvocation allowedtools
      argumenthint arguments shell usage aliases hidefromslashcommandtool`),
    limitKeys: [
      'disallowedTools',
      'disallowed-tools',
      'context',
      'agent',
      'user-invocable',
      'disable-model-invocation',
    ],
  },
  findCapabilities: ({ file, header, body }, { findDownloads, findInlineCommands }) => ({
    downloads: findDownloads(file, body),
    commands: findInlineCommands(body),
    tools: splitAllowedTools(header['allowed-tools']),
  }),
  estimateTokens: () => undefined,
};

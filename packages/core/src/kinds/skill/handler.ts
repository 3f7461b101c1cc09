import type { KindHandler } from '../handler.ts';
import { estimateTokens } from './tokens.ts';

export const skillHandler = {
  keyword: 'skills',
  noun: 'skill',
  needsConsent: false,
  isOnePerPlugin: false,
  placement: 'directory',
  discovery: { reader: 'skills', manifestKey: 'skills', defaultPath: 'skills' },
  findCapabilities: ({ files, document }, { scanSkill }) => scanSkill(files, document),
  estimateTokens: ({ name, description, body }) => ({
    catalog: estimateTokens(`${name}: ${description}`),
    body: estimateTokens(body.trim()),
  }),
} satisfies KindHandler<'skill'>;

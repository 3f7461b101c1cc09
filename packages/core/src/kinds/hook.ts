import { getField } from '../base/collections.ts';
import type { KindHandler } from './handler.ts';
import { formatLaunchSettings } from './launch-settings.ts';

export const hookHandler: KindHandler<'hook'> = {
  keyword: 'hooks',
  noun: 'hook',
  needsConsent: true,
  isOnePerPlugin: true,
  placement: 'plugin',
  discovery: {
    reader: 'hooks',
    manifestKey: 'hooks',
    defaultPath: 'hooks/hooks.json',
    hintPattern: /^hooks\/(?:[^/]+\/)?hooks\.json$/,
  },
  findCapabilities: ({ config }) => ({ hooks: Object.entries(config).flatMap(formatEventHooks) }),
  estimateTokens: () => undefined,
};

function formatEventHooks([event, groups]: [string, unknown]): string[] {
  return [groups].flat().flatMap((group) => {
    const matcher = getField(group, 'matcher');
    const label = matcher ? `${event} (${matcher})` : event;
    return [getField(group, 'hooks') ?? group]
      .flat()
      .map((hook) => formatLaunchSettings(label, hook));
  });
}

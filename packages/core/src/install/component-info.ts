import { AGENTS } from '../agents/table.ts';
import { getOwnProperty } from '../base/collections.ts';
import type { ComponentInfo } from '../model/api/skills.ts';
import type { ComponentItem } from '../model/item.ts';
import { isFromGlobalExtension } from '../model/item.ts';
import { isGlobal } from '../model/layer.ts';
import type { ComponentOutcome } from '../plan/components/outcomes.ts';

function getRequiredApproval(agent: string, { kind, layer }: ComponentItem): string | undefined {
  const { targets, plugins } = AGENTS.find(({ id }) => id === agent) ?? {};
  return isGlobal(layer) ? undefined : (getOwnProperty(targets, kind) ?? plugins)?.approval;
}

export function toComponentInfo({
  item,
  inactiveReason,
  agents,
  omittedReasons,
}: ComponentOutcome): ComponentInfo {
  const { kind, name, layer, origin, formerName, extension, installed } = item;
  const approvals = agents.flatMap((agent) => {
    const approval = installed && getRequiredApproval(agent, item);
    return approval ? [[agent, approval] as const] : [];
  });
  return {
    kind,
    name,
    description: installed?.description ?? '',
    scope: installed ? 'extension' : layer.scope,
    extension: extension ? { name: extension.name, version: extension.version } : null,
    origin,
    path: item.file,
    enabled: inactiveReason === undefined,
    agents,
    ...(inactiveReason && { off: inactiveReason }),
    ...(Object.keys(omittedReasons).length > 0 && { leftOut: omittedReasons }),
    ...(approvals.length > 0 && { approvals: Object.fromEntries(approvals) }),
    ...(installed?.capabilities && { powers: installed.capabilities }),
    ...(formerName && { formerName }),
    ...(layer.isLocal && { installedIn: 'local' }),
    ...(isFromGlobalExtension(item) && { installedIn: 'global' }),
  };
}

/** `outcomes` contains only the highest-ranked component of each name in a layer. */
export function getComponentOutcome(
  item: ComponentItem,
  outcomes: readonly ComponentOutcome[],
): ComponentOutcome {
  const agents = [...(item.readerAgentIds ?? [])];
  return (
    outcomes.find((outcome) => outcome.item === item) ?? {
      item,
      inactiveReason: item.installed && 'shadowed',
      agents,
      omittedReasons: {},
    }
  );
}

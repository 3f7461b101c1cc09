import { basename } from 'node:path';
import type { ComponentInfo } from '@skillyard/core/commands';
import { formatItemId, KIND_HANDLERS } from '@skillyard/core/kinds';
import type { Snapshot } from '@skillyard/core/runtime';

/** Explains why a component is blocked by policy or missing consent, and how to enable it. */
export function getEnableHint({ catalog }: Snapshot, component: ComponentInfo): string | undefined {
  const { off, kind, origin, path, installedIn } = component;
  if (off !== 'forbidden' && off !== 'not-allowed') return undefined;
  const item = catalog.components.resolutions
    .get(formatItemId(component))
    ?.candidates.find(({ file }) => file === path);
  const owningLayer = catalog.layers.find(({ layer }) => layer.root === item?.layer.root);
  const isGlobal = installedIn === 'global';
  // The user's local manifest has its own consent, but no policy.
  const isLocal = installedIn === 'local' && off === 'not-allowed';
  const manifestPath = (isLocal ? owningLayer?.local : owningLayer)?.files.manifest.path ?? '';
  const manifest = isGlobal ? manifestPath : basename(manifestPath);
  const globalFlag = isGlobal ? ' -g' : '';
  const { keyword } = KIND_HANDLERS[kind];
  if (off === 'forbidden') {
    return `The policy forbids ${keyword}. To change that, take "${keyword}" out of policy.forbiddenKinds in ${manifest}, then run: skillyard install${globalFlag}`;
  }
  const [dependent] = item?.extension?.via ?? [];
  return dependent
    ? `${dependent} brought ${origin} in, and cannot allow its ${keyword}. To allow that, add it yourself: skillyard add${isLocal ? ' --local' : globalFlag} <its source> --allow ${keyword}`
    : `This is off until it is allowed. To allow it, put "${keyword}" in the "allow" list of "${origin}" in ${manifest}, as in { "source": …, "allow": ["${keyword}"] }, then run: skillyard install${globalFlag}`;
}
